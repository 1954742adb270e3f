"""One request at a time, for each kind of viewer in turn."""

import asyncio
from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass
from math import ceil
from time import perf_counter

from benchmarks.search.cases import Case
from benchmarks.search.draws import Draws
from benchmarks.search.market import Keys
from benchmarks.speed.load import HOST, ask
from benchmarks.speed.processes import Server
from benchmarks.speed.rounds import markdown

TARGET_MS = 50


def _percentile(seconds: list[float], percent: int) -> float:
    return 1000 * sorted(seconds)[ceil(len(seconds) * percent / 100) - 1]


@dataclass(frozen=True)
class Timing:
    seconds_by_viewer: dict[str, list[float]]
    server_cpu: float
    postgres_cpu: float

    def cells(self) -> list[str]:
        every = [each for seconds in self.seconds_by_viewer.values() for each in seconds]
        p95, viewer = max(
            (_percentile(its, 95), who) for who, its in self.seconds_by_viewer.items()
        )
        return [
            f"{len(every)}",
            f"{_percentile(every, 50):.0f}",
            f"{_percentile(every, 95):.0f}",
            f"{p95:.0f} ({viewer})",
            *(f"{1000 * cpu / len(every):.1f}" for cpu in (self.server_cpu, self.postgres_cpu)),
            "yes" if p95 < TARGET_MS else "no",
        ]


async def measure(
    server: Server, case: Case, keys: Keys, draws: Draws, requests: int, patience: float
) -> Timing:
    """Each viewer warms up with a quarter as many other requests. Slow cases stop early."""
    reader, writer = await asyncio.open_connection(HOST, server.port)

    async def series(key: str | None, count: int, allowed: float) -> list[float]:
        seconds: list[float] = []
        deadline = perf_counter() + allowed
        while not seconds or (len(seconds) < count and perf_counter() < deadline):
            seconds.append(await ask(reader, writer, case.call(key, draws)))
        return seconds

    with closing(writer):
        for key in keys.values():
            await series(key, requests // 4, patience / 4)
        own, postgres = server.cpu_seconds(), server.postgres_cpu_seconds()
        timed = {viewer: await series(key, requests, patience) for viewer, key in keys.items()}
    return Timing(timed, server.cpu_seconds() - own, server.postgres_cpu_seconds() - postgres)


def as_table(timings: Mapping[str, Timing]) -> str:
    heads = ["Case", "Requests", "p50 ms", "p95 ms", "Worst viewer's p95", "Server CPU ms"]
    heads += ["PostgreSQL CPU ms", f"Under {TARGET_MS} ms"]
    return markdown(heads, [[name, *timing.cells()] for name, timing in timings.items()])
