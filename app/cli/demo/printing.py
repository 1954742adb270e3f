"""Writes the API's answers for a reader. Each line is flushed, and plain when piped."""

import io
import sys
from decimal import Decimal

import typer

from app.cli.demo.client import Json


def tolerate_any_encoding() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")


def say(text: str) -> None:
    typer.echo(text)


def heading(text: str) -> None:
    typer.secho(f"\n{text}", bold=True)


def detail(text: str) -> None:
    typer.echo(f"    {text}")


def aside(text: str) -> None:
    typer.secho(f"    {text}", fg="cyan")


def money(value: Json | None) -> str:
    return f"{value['currency']} {Decimal(value['amount']):,.0f}" if value else "withheld"


def spoken(word: str) -> str:
    return word.lower().replace("_", " ")


def name_of(viewer: Json) -> str:
    party = viewer["club"] or viewer["professional"] or viewer["agent"]
    return str(party["name"]) if party else ""


def show_offer(offer: Json) -> None:
    terms, worth = offer["terms"], offer["valuation"]
    if terms["endsOn"]:
        detail(f"From {terms['startsOn']} to {terms['endsOn']}")
    for line in terms["lines"]:
        detail(f"+ {line['summary']}")
    parts = [f"{money(worth[part])} {part}" for part in ("guaranteed", "contingent", "maximum")]
    detail(f"= {', '.join(parts)}")
    for result in offer["policyResults"]:
        detail(f"The listing's {spoken(result['criterion'])} rule is {spoken(result['verdict'])}.")


def show_progress(deal: Json) -> None:
    missing = ", ".join(spoken(each["requirement"]) for each in deal["missing"])
    detail(f"The deal is {deal['stage']}." + (f" Still missing: {missing}." if missing else ""))


def show_consents(deal: Json) -> None:
    club, player = (spoken(deal[gate]["state"]) for gate in ("owningClubGate", "professionalGate"))
    detail(f"His club's consent is {club}; his own is {player}.")
