"""One transfer, from listing to registration, told as the API answers."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import date

from app.cli.demo.client import Feed, Json
from app.cli.demo.league import League
from app.cli.demo.printing import (
    aside,
    detail,
    heading,
    money,
    name_of,
    say,
    show_consents,
    show_offer,
    show_progress,
)
from app.cli.demo.terms import add_on, contract, euros, fee, instalments, sell_on

# No accents, the words the other way round, and a wrong letter.
_TYPED_NAME = "valderen inaki"


async def play_transfer(league: League, today: date) -> None:
    await _introduce(league)
    cast = (league.seller, league.buyer, league.rival, league.player, league.agent)
    viewers = [await seat.run("Viewer") for seat in cast]
    async with league.agent.follow() as feed:
        await _Story(league, today, feed, *viewers).tell()


async def _introduce(league: League) -> None:
    clubs, listings = await league.scout.run("Clubs"), await league.scout.run("Listings")
    heading(f"A fictional league: {clubs['totalCount']} clubs, {listings['totalCount']} listings")
    for club in clubs["nodes"]:
        # Names come last in every row, where a right-to-left one cannot disturb the columns.
        detail(f"{club['country']:<7} {club['squad']['totalCount']} players  {club['name']}")


def _bid(today: date, up_front: int, later: int, sell_on_percent: int) -> Json:
    bonus = add_on(1_000_000, "Each 20 league goals")
    return fee(up_front, instalments(later), bonus, sell_on(sell_on_percent)) | {"startsOn": today}


@dataclass
class _Story:
    league: League
    today: date
    feed: Feed
    # Each party, as the API introduces it.
    seller: Json
    buyer: Json
    rival: Json
    player: Json
    agent: Json
    steps_told: int = 0

    async def tell(self) -> None:
        say(f"\nOne transfer, played through the API. The player's agent, {name_of(self.agent)},")
        say("keeps an offerUpdates subscription open; lines marked >> are what it receives.")
        await self._list()
        deal, club_offer = await self._agree_fee(await self._search())
        await self._agree_personal_terms(deal)
        await self._sign_and_register(deal)
        await self._show_squad()
        await self._ask_as_outsider(deal, club_offer)

    @asynccontextmanager
    async def _step(self, title: str) -> AsyncIterator[None]:
        self.steps_told += 1
        heading(f"{self.steps_told:>2}. {title}")
        yield
        for event in await self.feed.news():
            aside(f">> {event['headline']}")

    async def _list(self) -> None:
        async with self._step(f"{name_of(self.seller)} list {name_of(self.player)}"):
            listed = await self.league.seller.run(
                "List",
                player=self.player["professional"]["id"],
                asking=euros(28_000_000),
                policy={"criteria": {"minValue": euros(20_000_000)}},
            )
            detail(f"Asking {money(listed['listing']['asking'])}.")
            detail(listed["listing"]["policy"]["summary"])

    async def _search(self) -> Json:
        async with self._step(f'A scout of {name_of(self.buyer)} searches for "{_TYPED_NAME}"'):
            found: Json = (await self.league.scout.run("Search", text=_TYPED_NAME))["nodes"][0]
            detail(f"Found {found['name']}, {found['position']} at {found['club']['name']}.")
            detail(
                f"Valued at {money(found['marketValue'])}, under contract to "
                f"{found['contractEndsOn']}, salary {money(found['yearlySalary'])}."
            )
        return found

    async def _agree_fee(self, target: Json) -> tuple[str, str]:
        league = self.league
        async with self._step(f"The negotiator of {name_of(self.buyer)} bids"):
            bid = await league.negotiator.run(
                "Bid",
                player=target["id"],
                listing=target["listings"][0]["id"],
                terms=_bid(self.today, 12_000_000, 9_000_000, 10),
            )
            show_offer(bid["offer"])
        async with self._step(f"{name_of(self.seller)} counter"):
            terms = _bid(self.today, 16_000_000, 9_000_000, 15)
            counter = await league.seller.run("Counter", offer=bid["offer"]["id"], terms=terms)
            show_offer(counter["offer"])
        async with self._step(f"The owner of {name_of(self.buyer)} accepts the counter"):
            deal = (await league.buyer.run("Accept", offer=counter["offer"]["id"]))["deal"]
            show_consents(deal)
            show_progress(deal)
        return deal["id"], counter["offer"]["id"]

    async def _agree_personal_terms(self, deal: str) -> None:
        league = self.league
        async with self._step(f"{name_of(self.buyer)} offer personal terms"):
            terms = contract(self.today, salary=2_400_000, signing_bonus=500_000)
            offer = (await league.buyer.run("OfferPersonalTerms", deal=deal, terms=terms))["offer"]
            show_offer(offer)
        async with self._step(f"{name_of(self.agent)} asks for more"):
            terms = contract(self.today, salary=2_800_000, signing_bonus=750_000)
            demand = (await league.agent.run("Counter", offer=offer["id"], terms=terms))["offer"]
            show_offer(demand)
        async with self._step(f"{name_of(self.buyer)} accept"):
            show_progress((await league.buyer.run("Accept", offer=demand["id"]))["deal"])
        async with self._step(f"{name_of(self.player)} consents, and the deal is agreed"):
            agreed = await league.player.run(
                "Consent", deal=deal, gate="PROFESSIONAL", offer=demand["id"]
            )
            show_consents(agreed["deal"])
            show_progress(agreed["deal"])

    async def _sign_and_register(self, deal: str) -> None:
        async with self._step("The club and the player sign"):
            await self.league.buyer.run("Sign", deal=deal)
            show_progress((await self.league.player.run("Sign", deal=deal))["deal"])
        async with self._step(f"{name_of(self.buyer)} register him, inside their window"):
            show_progress((await self.league.buyer.run("Register", deal=deal))["deal"])

    async def _show_squad(self) -> None:
        async with self._step(f"The new squad of {name_of(self.buyer)}"):
            club = await self.league.buyer.run("Squad", club=self.buyer["club"]["id"])
            for each in club["squad"]["nodes"]:
                mark = "NEW" if each["id"] == self.player["professional"]["id"] else ""
                detail(
                    f"{mark:<4}{each['position']}  to {each['contractEndsOn']}"
                    f"{money(each['yearlySalary']):>15} a year  {each['name']}"
                )

    async def _ask_as_outsider(self, deal: str, offer: str) -> None:
        rival = self.league.rival
        async with self._step(f"A third club, {name_of(self.rival)}, tries to find out"):
            detail(f"The deal, by its id: {await rival.run('Deal', id=deal) or 'nothing'}.")
            detail(
                f"The fee, by its offer's id: {await rival.run('Offer', id=offer) or 'nothing'}."
            )
            deals, events = await rival.run("Deals"), await rival.run("Events")
            detail(f"Its inbox: {deals['totalCount']} deals, {events['totalCount']} events.")
            him = await rival.run("Player", id=self.player["professional"]["id"])
            detail(f"His profile: at {him['club']['name']}, salary {money(him['yearlySalary'])}.")
