"""Negotiates and subscribes on two servers through faults, then checks against the database."""

import argparse
import asyncio
from collections import Counter
from collections.abc import Sequence
from contextlib import ExitStack, closing
from itertools import cycle, islice
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import monotonic

import uvloop

from app.cli.server import allow_open_files
from app.db.embedded import embedded_database
from app.db.embedded.cluster import Cluster
from app.db.migrate import migrate
from app.services.platform import open_platform
from benchmarks.answers import WrongAnswer, expect
from benchmarks.command import run_command
from benchmarks.drill.faults import Faults
from benchmarks.drill.parties import Parties
from benchmarks.drill.record import Stored, find_faults
from benchmarks.drill.servers import Fleet
from benchmarks.pgbouncer import pgbouncer
from benchmarks.processes import require_linux
from benchmarks.subscribers.client import TRANSPORTS, open_http
from benchmarks.subscribers.clubs import add_clubs, add_player

_SERVERS = 2
_PATIENCE_SECONDS = 90
_SILENCE_SECONDS = 15


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.drill", description=__doc__)
    add = parser.add_argument
    add("--parties", type=int, default=200, help="clubs, each in two deals (default 200)")
    add("--subscribers-each", type=int, default=5, help="for each party (default 5)")
    add("--faults", type=int, default=50, help="of four kinds in turn (default 50)")
    add("--pgbouncer", action="store_true", help="put PgBouncer in front of the database")
    add("--seed", type=int, default=1)
    arguments = parser.parse_args(argv)
    if arguments.parties < 2 or arguments.subscribers_each < 1 or arguments.faults < 1:
        parser.error("it needs 2 parties, 1 subscriber each and 1 fault at least")
    return arguments


async def _set_going(
    url: str, parties: Parties, tasks: asyncio.TaskGroup, arguments: argparse.Namespace
) -> None:
    """Each club bids for the next one's player."""
    rng, transports = Random(arguments.seed), cycle(TRANSPORTS)
    async with open_platform(url) as platform:
        clubs = await add_clubs(platform, arguments.parties, arguments.subscribers_each)
        players = [await add_player(platform, club, rng) for club in clubs]
    for number, club in enumerate(clubs):
        tasks.create_task(parties.negotiate(clubs[number - 1], club, players[number]))
        for key in club.keys:
            tasks.create_task(parties.follow(club, key, next(transports)))


async def _catch_up(parties: Parties, stored: Stored) -> None:
    """Waits for as long as events keep coming. The checks report whoever is still behind."""
    due = sum(len(stored.events[each.party]) for each in parties.subscribers)
    delivered, moved_at = 0, monotonic()
    while delivered < due and monotonic() < moved_at + _SILENCE_SECONDS:
        await asyncio.sleep(0.05)
        if delivered < (delivered := sum(len(each.events) for each in parties.subscribers)):
            moved_at = monotonic()


async def _drill(
    url: str, fleet: Fleet, faults: Faults, arguments: argparse.Namespace
) -> dict[str, object]:
    done: Counter[str] = Counter()
    await fleet.grow_to(_SERVERS)
    began = monotonic()
    async with open_http() as http, asyncio.TaskGroup() as tasks:
        parties = Parties(http, fleet, Random(arguments.seed))
        await _set_going(url, parties, tasks, arguments)
        await asyncio.sleep(0)
        for name, fault in islice(cycle(faults.by_name().items()), arguments.faults):
            async with asyncio.timeout(_PATIENCE_SECONDS):
                await fleet.grow_to(_SERVERS)
                await parties.recover()
                await parties.rush()
                await fault()
            done[name] += 1
        async with asyncio.timeout(_PATIENCE_SECONDS):
            await parties.finish()
        stored, ended = await Stored.read(url), monotonic()
        await _catch_up(parties, stored)
        caught_up = monotonic()
        async with asyncio.timeout(_PATIENCE_SECONDS):
            statuses = await asyncio.gather(*(server.stop() for server in fleet.up))

    mutations, subscribers = parties.mutations, parties.subscribers
    logs = "".join(server.log.read_text() for server in fleet.started)
    if found := find_faults(mutations, subscribers, stored, logs):
        raise WrongAnswer(f"{len(found)} in all:\n" + "\n".join(found[:20]))
    expect("the servers' exit statuses", set(statuses), {0})
    return {
        "parties": arguments.parties,
        "subscribers": len(subscribers),
        **done,
        "mutations acknowledged, each there once": len(mutations),
        "of those, retried": sum(each.tries > 1 for each in mutations),
        "of those, made by a try whose answer was lost": sum(
            each.was_replayed for each in mutations
        ),
        "events delivered, each once and in order": sum(len(each.events) for each in subscribers),
        "subscriptions resumed": sum(each.connections - 1 for each in subscribers),
        "seconds of faults": round(ended - began),
        "seconds more until every subscriber had caught up": round(caught_up - ended),
    }


def main(argv: Sequence[str] | None = None) -> None:
    arguments = _arguments(argv)
    require_linux()
    allow_open_files()
    with ExitStack() as stack:
        folder = Path(stack.enter_context(TemporaryDirectory())).resolve()
        url = stack.enter_context(embedded_database(folder))
        migrate(url)
        settings = {"MERCATO_DATA_DIR": str(folder), "MERCATO_DATABASE_URL": url}
        if arguments.pgbouncer:
            settings |= {
                "MERCATO_DATABASE_URL": stack.enter_context(pgbouncer(url, default_pool_size=10)),
                "MERCATO_PGBOUNCER": "on",
                "MERCATO_DIRECT_DATABASE_URL": url,
            }
        fleet = stack.enter_context(closing(Fleet(folder, settings, Random(arguments.seed))))
        try:
            figures = uvloop.run(_drill(url, fleet, Faults(fleet, Cluster(folder), url), arguments))
        except* TimeoutError:
            raise WrongAnswer(f"no recovery within {_PATIENCE_SECONDS} s of a fault") from None
        except* WrongAnswer as failures:
            raise failures.exceptions[0] from None
    print(f"| Drill | {'behind PgBouncer' if arguments.pgbouncer else 'direct'} |\n| --- | --- |")
    for name, figure in figures.items():
        print(f"| {name} | {figure:,} |")


if __name__ == "__main__":
    run_command(main, if_wrong="The drill failed")
