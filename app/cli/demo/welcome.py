"""The demo's last words: what is left to explore, and the keys to do it with."""

from app.cli.demo.league import League
from app.cli.demo.printing import detail, heading, name_of, say


async def hand_over(league: League, url: str) -> None:
    club = name_of(await league.buyer.run("Viewer"))
    heading(f"Your turn. The inbox of {club}:")
    for deal in (await league.buyer.run("Deals"))["nodes"]:
        detail(deal["headline"])

    heading('API keys, made at random for this run. Send one as "Authorization: Bearer KEY".')
    for role, seat in league.roles.items():
        detail(f"{role:<14} {seat.token}  {name_of(await seat.run('Viewer'))}".rstrip())

    heading(f"Open the console at {url}/")
    say(f"One click there changes role. GraphiQL has examples to run as {club}:")
    say(f"Serving {url}/graphql")
    say("Ctrl-C stops.")
