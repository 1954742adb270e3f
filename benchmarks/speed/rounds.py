"""Interleaved rounds, so that a noisy minute falls on every workload alike, and their medians."""

from collections.abc import Mapping
from statistics import median, quantiles
from time import perf_counter
from typing import NamedTuple

from benchmarks.speed.load import Workload, drive
from benchmarks.speed.processes import Server


class Figures(NamedTuple):
    per_second: float
    p50_ms: float
    p99_ms: float
    server_cpu_ms: float
    postgres_cpu_ms: float
    resident_mb: float


async def one_round(server: Server, workload: Workload, seconds: float) -> Figures:
    postgres_cpu, server_cpu = server.postgres_cpu_seconds(), server.cpu_seconds()
    started = perf_counter()
    latencies = await drive(server.port, workload, seconds)
    elapsed, count = perf_counter() - started, len(latencies)
    percentiles = quantiles(latencies, n=100, method="inclusive")
    return Figures(
        per_second=count / elapsed,
        p50_ms=1000 * percentiles[49],
        p99_ms=1000 * percentiles[98],
        server_cpu_ms=1000 * (server.cpu_seconds() - server_cpu) / count,
        postgres_cpu_ms=1000 * (server.postgres_cpu_seconds() - postgres_cpu) / count,
        resident_mb=server.resident_bytes() / 1e6,
    )


async def measure(
    server: Server, workloads: Mapping[str, Workload], seconds: float, rounds: int
) -> dict[str, list[Figures]]:
    for workload in workloads.values():
        await drive(server.port, workload, seconds)
    measured: dict[str, list[Figures]] = {name: [] for name in workloads}
    for _ in range(rounds):
        for name, workload in workloads.items():
            measured[name].append(await one_round(server, workload, seconds))
    return measured


def as_table(measured: Mapping[str, list[Figures]]) -> str:
    heads = ["Workload", "Requests/s", "Range", "p50 ms", "p99 ms"]
    heads += ["Server CPU ms", "PostgreSQL CPU ms", "RSS MB"]
    return markdown(heads, [_row(*each) for each in measured.items()])


def markdown(heads: list[str], body: list[list[str]]) -> str:
    rows = [heads, ["---"] * len(heads), *body]
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join(f"| {' | '.join(map(str.ljust, row, widths))} |" for row in rows)


def _row(name: str, rounds: list[Figures]) -> list[str]:
    middle = Figures(*map(median, zip(*rounds, strict=True)))
    rates = [each.per_second for each in rounds]
    return [
        name,
        f"{middle.per_second:,.0f}",
        f"{min(rates):,.0f}–{max(rates):,.0f}",
        f"{middle.p50_ms:.1f}",
        f"{middle.p99_ms:.1f}",
        f"{middle.server_cpu_ms:.2f}",
        f"{middle.postgres_cpu_ms:.2f}",
        f"{middle.resident_mb:.0f}",
    ]
