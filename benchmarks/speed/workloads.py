"""The four workloads: what each asks next, and what the tables say that the answer must be."""

from collections import deque
from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from typing import Any
from uuid import UUID

import asyncpg
from graphql import parse, print_ast, separate_operations

from benchmarks.answers import expect
from benchmarks.speed.load import Call, Workload
from benchmarks.speed.market import Keys
from benchmarks.speed.stories import OFFER_LIFETIME

_MARKET_PAGE_ROWS, _INBOX_ROWS, _LINES = 50, 25, 3


def operations_in(folder: Path) -> dict[str, str]:
    document = parse((folder / "operations.graphql").read_text())
    return {name: print_ast(each) for name, each in separate_operations(document).items()}


OPERATIONS = operations_in(Path(__file__).parent)
READS = ("market page", "inbox", "look-up")
COUNTER_OFFER = "counter-offer"

_LISTED = """
    SELECT p.position, count(*) FROM listing JOIN professional p ON p.id = professional_id
    GROUP BY 1 ORDER BY 1"""
_PEOPLE = """
    SELECT professional_id::text, club_id, valuation_audience
    FROM tenure JOIN club ON club.id = club_id ORDER BY professional_id"""
_OPEN_OFFERS = """
    SELECT o.id::text, number,
        CASE sent_by WHEN 'OWNING_CLUB' THEN owning_club_id ELSE acquiring_club_id END,
        CASE sent_by WHEN 'OWNING_CLUB' THEN acquiring_club_id ELSE owning_club_id END
    FROM offer o JOIN deal ON deal.id = deal_id
    WHERE leg = 'CLUB' AND state = 'SENT' ORDER BY number, o.id"""


@dataclass
class Workloads:
    keys: Keys
    listed_by_position: list[Any]
    people: list[Any]
    # Id, number, sender and receiver. An offer is out of the queue while it is being countered.
    open_offers: deque[Any]

    def __post_init__(self) -> None:
        self._rng, self._clubs = Random(1), list(self.keys)

    @staticmethod
    async def read(url: str, keys: Keys) -> "Workloads":
        sql = await asyncpg.connect(url)
        try:
            listed, people = await sql.fetch(_LISTED), await sql.fetch(_PEOPLE)
            return Workloads(keys, listed, people, deque(await sql.fetch(_OPEN_OFFERS)))
        finally:
            await sql.close()

    def by_name(self) -> dict[str, Workload]:
        reads = zip(READS, (self.market_page, self.inbox, self.look_up), strict=True)
        return {**dict(reads), COUNTER_OFFER: self.counter_offer}

    def market_page(self) -> Call:
        position, listed = self._rng.choice(self.listed_by_position)

        def check(data: Any) -> None:
            rows = data["listings"]["nodes"]
            expect("listings", len(rows), min(listed, _MARKET_PAGE_ROWS))
            expect("positions", {row["professional"]["position"] for row in rows}, {position})
            expect("clubs and prices", all(row["club"] and row["asking"] for row in rows), True)

        return self._call(self._rng.choice(self._clubs), "MarketPage", check, position=position)

    def inbox(self) -> Call:
        viewer = self._rng.choice(self._clubs)
        viewer_id = str(viewer)

        def check(data: Any) -> None:
            rows = data["deals"]["nodes"]
            expect("deals", len(rows), _INBOX_ROWS)
            for row in rows:
                clubs = row["owningClub"]["id"], row["acquiringClub"]["id"]
                expect("the viewer's own deal", viewer_id in clubs, True)
                expect("lines", len(row["clubLeg"]["latestOffer"]["terms"]["lines"]), _LINES)

        return self._call(viewer, "Inbox", check)

    def look_up(self) -> Call:
        viewer = self._rng.choice(self._clubs)
        id, club, audience = self._rng.choice(self.people)

        def check(data: Any) -> None:
            person, is_own = data["professional"], viewer == club
            expect("person", person["id"], id)
            expect("salary shown", bool(person["yearlySalary"]), is_own)
            if audience != "COUNTERPARTY":
                expect("value shown", bool(person["marketValue"]), is_own or audience == "CLUBS")

        return self._call(viewer, "LookUp", check, id=id)

    def counter_offer(self) -> Call:
        id, number, sender, receiver = self.open_offers.popleft()
        lines = [
            {"fixedFee": {"amount": str(self._rng.randint(1, 2_000) * 25_000)}},
            {"addOn": {"amount": "500000", "trigger": "50 appearances"}},
            {"sellOn": {"percent": "10", "basis": "PROFIT"}},
        ]
        terms = {"dealType": "PERMANENT", "currency": "EUR", "lines": lines}

        def check(data: Any) -> None:
            expect("refusals", data["offerCounter"]["errors"], [])
            offer = data["offerCounter"]["offer"]
            expect("offer", (offer["number"], offer["state"]), (number + 1, "SENT"))
            self.open_offers.append((offer["id"], number + 1, receiver, sender))

        expiry = datetime.now(UTC) + OFFER_LIFETIME
        return self._call(
            receiver, "CounterOffer", check, offerId=id, terms=terms, expiresAt=expiry
        )

    def _call(
        self, viewer: UUID, operation: str, check: Callable[[Any], None], **variables: Any
    ) -> Call:
        return Call(self.keys[viewer], OPERATIONS[operation], variables, check)
