"""The demo's market, with what the manual's examples take for granted."""

from dataclasses import dataclass
from datetime import UTC, datetime, timedelta
from pathlib import Path

import xlsxwriter

from tests.imports.samples import write_market
from tests.support.client import Client
from tests.support.market import PASSWORD, Market, agree, bid, eur, fee, wages


@dataclass
class Scene:
    url: str
    seats: dict[str, Client]
    # The values of GraphQL variables, and in capitals of the shell's.
    values: dict[str, str]
    folder: Path
    receiver: object

    @property
    def buyer(self):
        return self.seats["the buying owner"]

    async def cursor(self):
        return (await self.buyer.query("{ viewer { eventCursor } }")).viewer.event_cursor

    async def cause_event(self):
        deal = await self.buyer.deal(self.values["deal"])
        await self.buyer.offer_revise(offer_id=deal.club_leg.latest_offer, terms=fee())


async def set_scene(http, keys, folder, receiver):
    seats = {f"the {role}": Client(http, key) for role, key in keys.items()}
    seats["a visitor"] = Client(http)
    seller, buyer = seats["the selling owner"], seats["the buying owner"]
    for owner in (seller, buyer):
        owner.id = (await owner.query("{ viewer { club { id } } }")).viewer.club.id
    market, today = Market(http, keys["admin"]), datetime.now(UTC).date()
    later = today + timedelta(days=900)
    young = {"bornOn": today - timedelta(days=24 * 365), "position": "AM"}

    listed = await market.record("Martin Ødegaard", seller, later, **young)
    listing = (await seller.listing_publish(professional_id=listed, asking=eur(30_000_000))).listing
    wanted = await market.record("Teo Marin", seller, later, **young)
    mover = await market.person("Iker Solana", seller, later, **young)
    terms = fee(conditions=["A medical"]), wages(startsOn=today, endsOn=later)
    agreed = await agree(seller, buyer, mover, *terms)
    await buyer.template_create(name="Our usual bid", terms=fee())
    values = {
        "agreed": agreed.id,
        "club": buyer.id,
        "deal": (await bid(buyer, wanted)).deal.id,
        "email": (await mover.query("{ viewer { email } }")).viewer.email,
        "league": (await market.admin.competition_create(name="Liga Alta")).competition.id,
        "listing": listing.id,
        "medical": (await buyer.deal(agreed, "milestones { id }")).milestones[0].id,
        "password": PASSWORD,
        "player": wanted.id,
        "registered": (await buyer.inbox("FINISHED"))[0],
        "terms": fee(),
        "url": receiver.url,
    }
    _write_files(folder)
    return Scene(str(http.base_url).rstrip("/"), seats, values, folder, receiver)


def _write_files(folder):
    (folder / "market").mkdir()
    write_market(folder / "market")
    with xlsxwriter.Workbook(folder / "squad.xlsx") as book:
        sheet = book.add_worksheet()
        sheet.write_row(0, 0, ["Name", "Position", "Market value"])
        sheet.write_row(1, 0, ["Rui Valadão", "CB", 1_500_000])
