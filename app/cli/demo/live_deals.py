"""Two deals that are left open, each waiting for the club that GraphiQL opens as."""

from app.cli.demo import fiction
from app.cli.demo.client import Json, Seat
from app.cli.demo.league import League
from app.cli.demo.terms import fee, percent_of


async def open_live_deals(league: League) -> None:
    wanted = league.members[fiction.SELLER].listings[0]
    offer = await _bid_low(league.negotiator, wanted)
    await league.seller.run("Counter", offer=offer, terms=fee(percent_of(wanted["asking"], 95)))
    await _bid_low(league.seller, league.members[fiction.BUYER].listings[0])


async def _bid_low(bidder: Seat, listing: Json) -> str:
    terms = fee(percent_of(listing["asking"], 75), {"sellOn": {"percent": "10", "basis": "FEE"}})
    player = listing["professional"]["id"]
    bid = await bidder.run("Bid", player=player, listing=listing["id"], terms=terms)
    return str(bid["offer"]["id"])
