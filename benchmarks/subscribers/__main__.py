"""Holds idle subscribers on one server, and times offers on their way to some of them."""

import argparse
import asyncio
import gc
import resource
from collections import deque
from collections.abc import Sequence
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter

import asyncpg
import uvloop

from app.cli.server import allow_open_files
from app.db.embedded import embedded_database
from app.db.migrate import migrate
from app.errors import OperatorError
from app.services.platform import open_platform
from benchmarks.command import run_command
from benchmarks.figures import spread
from benchmarks.processes import Server, mercato_serve, require_linux
from benchmarks.subscribers.client import TRANSPORTS, open_http
from benchmarks.subscribers.clubs import add_clubs, add_player
from benchmarks.subscribers.crowd import Crowd

_MOST_DEALS = 100
_REVOKED_ALONE = 5
_PATIENCE_SECONDS = 600
_REVOKING = "UPDATE credential SET revoked_at = now() WHERE seat_id = ANY($1)"


def _arguments(argv: Sequence[str] | None) -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.subscribers", description=__doc__)
    add = parser.add_argument
    add("--subscribers", type=int, default=10_000, help="default 10,000")
    add("--offers", type=int, default=1_000, help="through each of two servers (default 1,000)")
    add("--idle-seconds", type=float, default=5, help="over which CPU is read (default 5)")
    add("--transport", choices=TRANSPORTS, help="default: each in turn")
    arguments = parser.parse_args(argv)
    if arguments.subscribers < 20 or arguments.offers < 2 or not arguments.idle_seconds > 0:
        parser.error("it needs 20 subscribers, 2 offers and some idle time at least")
    return arguments


async def _measure(
    url: str, server: Server, other: Server, transport: str, arguments: argparse.Namespace
) -> dict[str, str]:
    rng, deals = Random(1), min(_MOST_DEALS, arguments.subscribers // 10)
    async with open_platform(url) as platform:
        clubs = await add_clubs(platform, arguments.subscribers, keys_each=1)
        buyers, sellers, idle = clubs[:deals], clubs[deals : 2 * deals], clubs[2 * deals :]
        players = [await add_player(platform, seller, rng) for seller in sellers]
    async with (
        asyncio.timeout(_PATIENCE_SECONDS),
        open_http() as http,
        asyncio.TaskGroup() as tasks,
    ):
        crowd = Crowd(http, server.port, transport)
        await crowd.join(buyers + sellers, tasks)
        offers = deque(
            [await crowd.bid(*each) for each in zip(buyers, sellers, players, strict=True)]
        )
        for port in [server.port, other.port] * deals:
            await crowd.counter(offers, port)

        before, began = server.resident_bytes(), perf_counter()
        await crowd.join(idle, tasks)
        figures = {"connecting them all": f"{perf_counter() - began:.1f} s"}
        figures |= await _idle_cost(server, arguments.idle_seconds)
        seconds: dict[int, list[float]] = {server.port: [], other.port: []}
        for port in list(seconds) * arguments.offers:
            seconds[port].append(await crowd.counter(offers, port))
        peak = server.peak_resident_bytes()
        figures |= {
            "the server's peak memory": f"{peak / 1e6:.0f} MB",
            "for each subscriber": f"{(peak - before) / len(idle) / 1e3:.1f} KB",
            "offer, same server: median, p99, worst": spread(seconds[server.port]),
            "offer, other server: median, p99, worst": spread(seconds[other.port]),
        }

        sql, waits = await asyncpg.connect(url), []
        for batch in [*([club] for club in idle[-_REVOKED_ALONE:]), clubs]:
            began = perf_counter()
            await sql.execute(_REVOKING, [club.id for club in batch])
            await crowd.expect_to_end(batch)
            waits.append(perf_counter() - began)
        await sql.close()
    return figures | {
        f"ending one by revoking its key, worst of {_REVOKED_ALONE}": f"{max(waits[:-1]):.2f} s",
        "ending them all": f"{waits[-1]:.1f} s",
    }


async def _idle_cost(server: Server, seconds: float) -> dict[str, str]:
    await asyncio.sleep(seconds / 5)
    own, database = server.cpu_seconds(), server.postgres_cpu_seconds()
    await asyncio.sleep(seconds)
    return {
        "idle, the server's share of a core": f"{(server.cpu_seconds() - own) / seconds:.1%}",
        "idle, PostgreSQL's": f"{(server.postgres_cpu_seconds() - database) / seconds:.1%}",
    }


def main(argv: Sequence[str] | None = None) -> None:
    arguments = _arguments(argv)
    require_linux()
    allow_open_files()
    if resource.getrlimit(resource.RLIMIT_NOFILE)[0] < (needed := arguments.subscribers + 200):
        raise OperatorError(f"The benchmark needs {needed:,} open files: raise `ulimit -Hn`.")
    columns = {}
    with TemporaryDirectory() as folder, embedded_database(Path(folder)) as url:
        migrate(url)
        with mercato_serve(Path(folder), "on") as other:
            for transport in [arguments.transport] if arguments.transport else TRANSPORTS:
                with mercato_serve(Path(folder), "on") as server:
                    # The client's own collections would be timed as the server's.
                    gc.disable()
                    try:
                        columns[transport] = uvloop.run(
                            _measure(url, server, other, transport, arguments)
                        )
                    except* Exception as failures:
                        raise failures.exceptions[0] from None
                    finally:
                        gc.enable()
    print(f"| {arguments.subscribers:,} subscribers | {' | '.join(columns)} |")
    print("| --- " * (1 + len(columns)) + "|")
    for row in next(iter(columns.values())):
        print(f"| {row} | {' | '.join(each[row] for each in columns.values())} |")


if __name__ == "__main__":
    run_command(main)
