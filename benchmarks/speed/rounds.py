"""Interleaved rounds, so that a noisy minute falls on every server and workload alike."""

from collections.abc import Awaitable, Callable, Iterator, Sequence
from dataclasses import dataclass
from statistics import quantiles
from time import perf_counter, process_time
from typing import NamedTuple

from benchmarks.processes import Server
from benchmarks.speed.load import Call, Judge, Workload, for_seconds, judge, send_all
from benchmarks.speed.workloads import READS

# The calls of a round of about so many seconds. What it does before it returns is not timed.
Prepare = Callable[[float], Awaitable[Iterator[Call]]]
# V8 takes some thousands of requests to compile the peer, and that saves it a third of its time.
_WARM_UP_ROUNDS = 3


@dataclass(frozen=True)
class Entrant:
    """One server on one workload."""

    workload: str
    name: str
    server: Server
    prepare: Prepare
    judge: Judge = judge


class Figures(NamedTuple):
    per_second: float
    p50_ms: float
    p99_ms: float
    server_cpu_ms: float
    postgres_cpu_ms: float
    load_cpu_ms: float
    resident_mb: float


# The rounds, by workload and server.
Measured = dict[tuple[str, str], list[Figures]]


def timed(workload: Workload) -> Prepare:
    async def prepare(seconds: float) -> Iterator[Call]:
        return for_seconds(workload, seconds)

    return prepare


async def one_round(entrant: Entrant, seconds: float) -> Figures:
    server, calls = entrant.server, await entrant.prepare(seconds)
    # A read is judged once the clock has stopped. A counter-offer's answer leads to the next.
    answers: list[tuple[Call, bytes]] = []
    on_answer: Judge = entrant.judge
    if entrant.workload in READS:
        on_answer = lambda call, answer: answers.append((call, answer))  # noqa: E731
    postgres_cpu, server_cpu = server.postgres_cpu_seconds(), server.cpu_seconds()
    started, load_cpu = perf_counter(), process_time()
    latencies = await send_all(server.port, calls, on_answer)
    elapsed, load_cpu, count = perf_counter() - started, process_time() - load_cpu, len(latencies)
    percentiles = quantiles(latencies, n=100, method="inclusive")
    figures = Figures(
        per_second=count / elapsed,
        p50_ms=1000 * percentiles[49],
        p99_ms=1000 * percentiles[98],
        server_cpu_ms=1000 * (server.cpu_seconds() - server_cpu) / count,
        postgres_cpu_ms=1000 * (server.postgres_cpu_seconds() - postgres_cpu) / count,
        load_cpu_ms=1000 * load_cpu / count,
        resident_mb=server.resident_bytes() / 1e6,
    )
    for call, answer in answers:
        entrant.judge(call, answer)
    return figures


async def measure(entrants: Sequence[Entrant], seconds: float, rounds: int) -> Measured:
    measured: Measured = {(each.workload, each.name): [] for each in entrants}
    for number in range(_WARM_UP_ROUNDS + rounds):
        # Nobody always follows the same neighbour, whose writes may still be settling.
        for each in entrants[:: -1 if number % 2 else 1]:
            measured[each.workload, each.name].append(await one_round(each, seconds))
    return {entrant: figures[_WARM_UP_ROUNDS:] for entrant, figures in measured.items()}
