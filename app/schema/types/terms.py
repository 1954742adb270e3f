"""Terms and their valuation."""

from dataclasses import fields, is_dataclass
from datetime import date
from decimal import Decimal
from typing import Any

import orjson
from strawberry.utils.str_converters import to_camel_case

from app.domain import line_base, terms
from app.domain.terms import Solidarity
from app.domain.words import DealType, Leg, Side
from app.schema.fields import Info, batch_field, computed, input_type, optional, output, plain
from app.schema.types.common import Money, Payload
from app.schema.types.finance import NetStatement, SolidarityEstimate
from app.schema.types.line_kinds import Line, LineRow, read_line
from app.schema.types.lines import LineInput
from app.schema.types.listings import CriterionResult


@input_type
class TermsInput:
    """A proposal. Personal and loan offers need both dates by the time that they are sent."""

    deal_type: DealType = plain("The kind of move.")
    currency: str = plain("An ISO 4217 code, for every amount in the lines.")
    starts_on: date | None = optional("The first day of the new contract, or of the loan.")
    ends_on: date | None = optional("The last day of the new contract, or of the loan.")
    lines: list[LineInput] = plain("Up to 100. None is a move for no fee.")  # type: ignore[valid-type]
    conditions: list[str] | None = optional('Up to 20, such as "subject to medical".')
    solidarity: Solidarity = optional("On the club leg: who bears it.", Solidarity.INCLUDED)

    def read(self) -> terms.Terms:
        lines = tuple(map(read_line, self.lines))
        conditions = tuple(self.conditions or ())
        return terms.Terms(
            self.deal_type,
            self.currency,
            self.starts_on,
            self.ends_on,
            lines,
            conditions,
            self.solidarity,
        )


def _as_input(value: Any) -> Any:
    """The inputs have the fields of the domain's own classes."""
    if isinstance(value, tuple):
        return [_as_input(item) for item in value]
    if not is_dataclass(value):
        return f"{value:f}" if isinstance(value, Decimal) else value
    parts = ((field.name, getattr(value, field.name)) for field in fields(value))
    given = {to_camel_case(name): _as_input(part) for name, part in parts if part is not None}
    return {value.key: given} if isinstance(value, line_base.Line) else given


def _as_json(given: terms.Terms) -> str:
    return orjson.dumps(_as_input(given)).decode()


@output
class Terms:
    """What an offer proposes. Once sent, terms never change."""

    deal_type: DealType = plain("The kind of move.")
    currency: str = plain("Of every amount in the lines.")
    starts_on: date | None = plain("The first day of the new contract, or of the loan.")
    ends_on: date | None = plain("The last day of the new contract, or of the loan.")
    lines: list[Line] = computed("Its value.", lambda row: [LineRow(x, row) for x in row.lines])
    conditions: list[str] = plain("What it is subject to.")
    solidarity: Solidarity = plain("On the club leg: whether it is in the fee or on top.")
    json: str = computed("The same as a `TermsInput` in JSON, to start a counter from.", _as_json)


def _kind_names(root: Any, info: Info) -> Any:
    return [kind.label.text(info.context.language) for kind in root]


@output
class LineKind:
    """A kind of line, and where it belongs."""

    key: str = plain("Its field in `LineInput`.")
    name: str = batch_field("In words, by `Accept-Language`.", _kind_names)
    legs: list[Leg] = computed("The legs that take it.", lambda kind: sorted(kind.legs))
    deal_types: list[DealType] = computed(
        "The types of deal that take it.", lambda kind: sorted(kind.deal_types)
    )
    only_once: bool = plain("Whether an offer holds one at most.")


@output
class ScheduledPayment:
    """One guaranteed payment. Pay is shown as one payment at the end of each season."""

    due_on: date | None = plain("Null while the terms have no start date.")
    amount: Money = plain("The sum.")
    payer: Side = plain("Who pays.")
    payee: Side | None = plain("Who is paid. Null for the agent.")


@output
class SeasonTotal:
    """The guaranteed payments of one season, from 1 July to 30 June."""

    season: str | None = plain("Null for payments that have no date yet.")
    amount: Money = plain("Their sum.")


def _present_value(root: Any, info: Info, rate_percent: Decimal, on: date | None = None) -> Any:
    return [each.present_value(rate_percent, on or info.context.now.date()) for each in root]


@output
class Valuation:
    """What terms are worth."""

    guaranteed: Money = plain("Owed whatever happens.")
    contingent: Money = plain("Owed if every trigger is met.")
    in_kind: Money = plain("Players in exchange.")
    maximum: Money = plain("The sum of the three.")
    not_valued: list[Line] = computed(
        "Lines that are recorded and left out of the sums.",
        lambda row: [LineRow(line, row.terms) for line in row.not_valued],
    )
    schedule: list[ScheduledPayment] = plain("By date. It adds up to the guaranteed value.")
    seasons: list[SeasonTotal] = plain("The schedule by season.")
    agent_fees: list[ScheduledPayment] = plain("Shown apart: they are in none of the sums.")
    present_value: Money = batch_field(
        "The guaranteed payments discounted to a day, by default today: actual/365, compounded "
        "yearly. A bid with no start date is taken to start on that day.",
        _present_value,
    )


@output
class ValuationPayload(Payload):
    """Unsent terms, as they would be judged."""

    terms: Terms | None = computed(
        "As an offer would hold them, to be read over before they are sent.",
        lambda outcome: outcome.result and outcome.result.valuation.terms,
    )
    valuation: Valuation | None = computed(
        "What they are worth.", lambda outcome: outcome.result and outcome.result.valuation
    )
    net_statement: NetStatement | None = computed(
        "The guaranteed value less the given deductions.",
        lambda outcome: outcome.result and outcome.result.net_statement,
    )
    solidarity: SolidarityEstimate | None = computed(
        "For a player's move between countries, on the club leg.",
        lambda outcome: outcome.result and outcome.result.solidarity,
    )
    policy_results: list[CriterionResult] = computed(
        "How they fare against the named listing's policy.",
        lambda outcome: outcome.result.policy_results if outcome.result else (),
    )


@output
class TermsChange:
    """One difference between an offer and the one that it replaces."""

    field: str = plain("A field of the terms, or a kind of line.")
    before: str | None = plain("In words; null if it is new.")
    after: str | None = plain("In words; null if it was dropped.")
