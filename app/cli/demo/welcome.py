"""The demo's last words: what is left to explore, and the keys to do it with."""

from app.cli.demo.league import League
from app.cli.demo.printing import detail, heading, name_of, say


async def hand_over(league: League, url: str) -> None:
    club = name_of(await league.buyer.run("Viewer"))
    heading(f"Your turn. The inbox of {club}:")
    for deal in (await league.buyer.run("Deals"))["nodes"]:
        detail(deal["headline"])

    heading('API keys, made at random for this run. Send one as "Authorization: Bearer KEY".')
    seats = {
        "admin": league.admin,
        "selling owner": league.seller,
        "buying owner": league.buyer,
        "negotiator": league.negotiator,
        "scout": league.scout,
        "player": league.player,
        "agent": league.agent,
        "third club": league.rival,
    }
    for role, seat in seats.items():
        detail(f"{role:<14} {seat.token}  {name_of(await seat.run('Viewer'))}".rstrip())

    heading(f"Serving {url}")
    say(f"Open it in a browser: GraphiQL has examples to run as {club}. Ctrl-C stops.")
