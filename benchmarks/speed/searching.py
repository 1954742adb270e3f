"""The server's memory once it has also loaded its search indexes, and answered every search."""

from collections.abc import Iterator
from dataclasses import replace
from uuid import UUID

from benchmarks.processes import Server
from benchmarks.search.cases import CASES
from benchmarks.search.draws import Draws
from benchmarks.search.timing import load_indexes
from benchmarks.speed.load import Call, judge, send_all
from benchmarks.speed.market import Keys

_CALLS_OF_EACH = 10


async def memory_after_searches(url: str, server: Server, keys: Keys) -> str:
    draws, owners = await Draws.read(url), list(keys.values())
    # This market has no competitions, and no needs.
    people = [dict(each, competition_id=str(UUID(int=1))) for each in draws.people]
    draws = replace(draws, people=people)
    await load_indexes(server, {"owner": owners[0]}, draws)

    def calls() -> Iterator[Call]:
        for case in (each for each in CASES.values() if each.operation != "needMatches"):
            for _ in range(_CALLS_OF_EACH):
                yield case.call(draws.rng.choice(owners), draws)

    await send_all(server.port, calls(), judge, connections=1)
    return f"After searches too, Mercato's RSS was {server.resident_bytes() / 1e6:.0f} MB."
