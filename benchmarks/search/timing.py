"""One request at a time, for each kind of viewer in turn."""

import asyncio
from collections.abc import Callable, Mapping
from contextlib import closing
from statistics import fmean
from time import perf_counter
from typing import NamedTuple

from benchmarks.figures import markdown, nearest_rank
from benchmarks.processes import HOST, Server
from benchmarks.search.cases import CASES, Case
from benchmarks.search.draws import Draws
from benchmarks.search.market import Keys
from benchmarks.speed.load import ask

TARGET_MS = 50
_QUIET_SECONDS = 0.4


class Sample(NamedTuple):
    """Of one request, in milliseconds."""

    elapsed: float
    server_cpu: float
    postgres_cpu: float


# By kind of viewer.
Samples = dict[str, list[Sample]]


async def measure(
    server: Server, case: Case, keys: Keys, draws: Draws, requests: int, patience: float
) -> Samples:
    """Each viewer warms up with a quarter as many other requests. Slow cases stop early."""
    reader, writer = await asyncio.open_connection(HOST, server.port)

    async def sample(key: str | None) -> Sample:
        own, before = server.loop_cpu_seconds(), server.backends_cpu_seconds()
        elapsed = await ask(reader, writer, case.call(key, draws))
        after = server.backends_cpu_seconds()
        postgres = sum(used - before.get(pid, 0) for pid, used in after.items())
        return Sample(1000 * elapsed, 1000 * (server.loop_cpu_seconds() - own), 1000 * postgres)

    async def series(key: str | None, count: int, allowed: float) -> list[Sample]:
        deadline, samples = perf_counter() + allowed, [await sample(key)]
        while len(samples) < count and perf_counter() < deadline:
            samples.append(await sample(key))
        return samples

    with closing(writer):
        for key in keys.values():
            await series(key, requests // 4, patience / 4)
        return {viewer: await series(key, requests, patience) for viewer, key in keys.items()}


async def until_quiet(server: Server) -> None:
    used = -1.0
    while server.loop_cpu_seconds() - used > _QUIET_SECONDS / 20:
        used = server.loop_cpu_seconds()
        await asyncio.sleep(_QUIET_SECONDS)


async def load_indexes(server: Server, keys: Keys, draws: Draws) -> str:
    """Asks what needs each of the server's indexes, and waits until it has gone quiet."""
    began, resident = perf_counter(), server.resident_bytes()
    reader, writer = await asyncio.open_connection(HOST, server.port)
    with closing(writer):
        for name in ("totalCount of everyone", "figures"):
            await ask(reader, writer, CASES[name].call(keys["owner"], draws))
    await until_quiet(server)
    return (
        f"Loading the indexes took {perf_counter() - began:.0f} s, and the server from "
        f"{resident / 1e6:.0f} to {server.resident_bytes() / 1e6:.0f} MB."
    )


def _worst(by_viewer: Samples, figure: Callable[[Sample], float]) -> tuple[float, str]:
    return max((nearest_rank(map(figure, its), 95), who) for who, its in by_viewer.items())


def _cells(by_viewer: Samples) -> list[str]:
    every = [sample for samples in by_viewer.values() for sample in samples]
    elapsed = _worst(by_viewer, lambda sample: sample.elapsed)
    cpu = _worst(by_viewer, lambda sample: sample.server_cpu + sample.postgres_cpu)
    return [
        f"{len(every)}",
        f"{nearest_rank((sample.elapsed for sample in every), 50):.0f}",
        *(f"{p95:.0f} ({viewer})" for p95, viewer in (elapsed, cpu)),
        f"{fmean(sample.server_cpu for sample in every):.1f}",
        f"{fmean(sample.postgres_cpu for sample in every):.1f}",
        "yes" if elapsed[0] < TARGET_MS else "no",
    ]


def as_table(measured: Mapping[str, Samples]) -> str:
    heads = ["Case", "Requests", "p50 ms", "Worst p95 ms", "Worst CPU p95 ms", "Server CPU ms"]
    heads += ["PostgreSQL CPU ms", f"Under {TARGET_MS} ms"]
    return markdown(heads, [[name, *_cells(samples)] for name, samples in measured.items()])
