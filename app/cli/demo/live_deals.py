"""What is left open, so that every role has something to do."""

from datetime import date

from app.cli.demo import fiction
from app.cli.demo.client import Json, Seat
from app.cli.demo.league import League
from app.cli.demo.terms import add_on, contract, fee, instalments, percent_of, sell_on
from app.domain.calendar import DAY, start_of
from app.domain.countries import TIME_ZONES


async def open_live_deals(league: League, today: date) -> None:
    """The buying club and the third club both want one player, who has a seat and an agent."""
    sellers, buyers = (league.members[name].listings for name in (fiction.SELLER, fiction.BUYER))
    await _reach_personal_terms(league, sellers[0], today)
    await _compete(league, buyers[0], today)
    await _haggle(league, sellers[0], today)
    await _post_needs(league, today)


def _terms(listing: Json, today: date, now: int, later: int, *extras: Json) -> Json:
    """`now` and `later` are percentages of the asking price."""
    up_front, rest = (percent_of(listing["asking"], percent) for percent in (now, later))
    return fee(up_front, instalments(rest), *extras) | {"startsOn": today + 14 * DAY}


async def _bid(bidder: Seat, listing: Json, terms: Json) -> Json:
    player = listing["professional"]["id"]
    return dict(await bidder.run("Bid", player=player, listing=listing["id"], terms=terms))


async def _haggle(league: League, listing: Json, today: date) -> None:
    bonus = add_on(250_000, "Each 25 league starts")
    bid = await _bid(league.negotiator, listing, _terms(listing, today, 30, 45, bonus))
    deal = bid["deal"]["id"]
    await league.negotiator.run("Say", deal=deal, text="He would start for us from day one.")
    terms = _terms(listing, today, 50, 45, bonus, sell_on(15))
    await league.seller.run("Counter", offer=bid["offer"]["id"], terms=terms)
    await league.seller.run("Say", deal=deal, text="We need more up front to replace him.")


async def _reach_personal_terms(league: League, listing: Json, today: date) -> None:
    bid = await _bid(league.rival, listing, _terms(listing, today, 45, 50, sell_on(10)))
    await league.seller.run("Accept", offer=bid["offer"]["id"])
    terms = contract(today + 14 * DAY, salary=1_300_000, signing_bonus=400_000)
    offered = await league.rival.run("OfferPersonalTerms", deal=bid["deal"]["id"], terms=terms)
    reasons = "A clear rise, and a long contract. I do not expect a better one this window."
    await league.agent.run("Recommend", offer=offered["offer"]["id"], reasons=reasons)


async def _compete(league: League, listing: Json, today: date) -> None:
    """Two bids that differ in shape, to be seen side by side."""
    await _bid(league.seller, listing, _terms(listing, today, 60, 15, sell_on(10)))
    bonus = add_on(500_000, "Each season in a continental cup")
    await _bid(league.members[fiction.FRENCH].owner, listing, _terms(listing, today, 20, 60, bonus))


async def _post_needs(league: League, today: date) -> None:
    deadline = start_of(today + 21 * DAY, TIME_ZONES["GB-ENG"])

    async def post(club: Seat, name: str, criteria: Json) -> str:
        need = (await club.run("CreateNeed", name=name, criteria=criteria))["need"]["id"]
        await club.run("PublishNeed", need=need, deadline=deadline)
        return str(need)

    await post(league.rival, "A forward for the run-in", {"positions": ["CF", "LW", "RW"]})
    french = league.members[fiction.FRENCH]
    listing = french.listings[0]
    wanted = {"positions": sorted({listing["professional"]["position"], "DM", "AM"}), "maxAge": 34}
    need = await post(league.buyer, "Cover for the second half of the season", wanted)
    player = listing["professional"]["id"]
    await french.owner.run("Apply", need=need, player=player, asking=listing["asking"])
