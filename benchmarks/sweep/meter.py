"""Repeats one operation, and reads what it cost from the clock, Linux and PostgreSQL."""

import re
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from statistics import fmean, median
from time import perf_counter
from typing import Any, NamedTuple

from benchmarks.answers import WrongAnswer
from benchmarks.figures import nearest_rank
from benchmarks.sweep.undo import undone

_WARM_UPS = 2
# A slow operation is repeated no further once it has taken this long.
_PATIENCE_SECONDS = 2
_STATEMENTS = """
    SELECT query, calls, shared_blks_hit + shared_blks_read, total_exec_time
    FROM pg_stat_statements ORDER BY 3 DESC"""
_CHANGED = "SELECT count(*) FROM sweep.change WHERE number > $1"
_NOT_A_STATEMENT = re.compile(r"\s*(BEGIN|COMMIT|ROLLBACK|SET)\b")


class Sample(NamedTuple):
    seconds: float
    # In bytes, or for a count the number counted.
    answer_size: int
    # Of a job or a command, which the server does not run.
    cpu_seconds: float = 0


Operation = Callable[[], Awaitable[Sample]]


@dataclass(frozen=True)
class Figures:
    """Of one run of an operation."""

    samples: int
    p50_ms: float
    p95_ms: float
    server_cpu_ms: float
    postgres_cpu_ms: float
    statements: float
    buffers: float
    answer_size: float
    rows_changed: float
    # Whether the limit on its time applies.
    is_limited: bool


@dataclass
class Meter:
    world: Any
    samples: int
    only: re.Pattern[str]
    shows_statements: bool
    measured: dict[str, Figures] = field(default_factory=dict)
    failures: dict[str, str] = field(default_factory=dict)

    def wants(self, name: str) -> bool:
        return bool(self.only.search(name))

    def answered(self, size: int | None = None) -> Sample:
        """The request that was sent last."""
        response = self.world.market.http.last
        seconds = response.elapsed.total_seconds()
        return Sample(seconds, len(response.content) if size is None else size)

    async def time(self, name: str, operation: Operation, *, is_limited: bool = True) -> None:
        if self.wants(name):
            try:
                self.measured[name] = await self._figures(name, operation, is_limited)
            except (WrongAnswer, AssertionError) as wrong:
                self.failures[name] = str(wrong)

    async def _figures(self, name: str, operation: Operation, is_limited: bool) -> Figures:
        sql = self.world.sql
        if is_limited:
            await self._series(operation, _WARM_UPS, _PATIENCE_SECONDS / 4)
        await sql.execute("SELECT pg_stat_statements_reset()")
        runs = await self._series(operation, self.samples, _PATIENCE_SECONDS)
        rows = [row for row in await sql.fetch(_STATEMENTS) if not _NOT_A_STATEMENT.match(row[0])]
        count = len(runs)
        if self.shows_statements:
            print(f"\n{name}")
            for text, calls, buffers, ms in rows:
                cost = f"{calls / count:.1f} calls, {buffers / count:,.0f} buffers"
                print(f"  {cost}, {ms / count:.2f} ms: {' '.join(text.split())}")
        seconds, sizes, changed, server_cpu, postgres_cpu = zip(*runs, strict=True)
        return Figures(
            samples=count,
            p50_ms=1000 * median(seconds),
            p95_ms=1000 * nearest_rank(seconds, 95),
            server_cpu_ms=1000 * median(server_cpu),
            postgres_cpu_ms=1000 * median(postgres_cpu),
            statements=sum(row[1] for row in rows) / count,
            buffers=sum(row[2] for row in rows) / count,
            answer_size=fmean(sizes),
            rows_changed=fmean(changed),
            is_limited=is_limited,
        )

    async def _series(
        self, operation: Operation, count: int, patience: float
    ) -> list[tuple[float, ...]]:
        deadline, runs = perf_counter() + patience, [await self._run(operation)]
        while len(runs) < count and perf_counter() < deadline:
            runs.append(await self._run(operation))
        return runs

    async def _run(self, operation: Operation) -> tuple[float, ...]:
        server = self.world.server
        async with undone(self.world.sql) as mark:
            own, before = server.threads_cpu_seconds(), server.backends_cpu_seconds()
            sample = await operation()
            after = server.backends_cpu_seconds()
            postgres = sum(used - before.get(pid, 0) for pid, used in after.items())
            own = sample.cpu_seconds or server.threads_cpu_seconds() - own
            changed = await self.world.sql.fetchval(_CHANGED, mark)
            return sample.seconds, sample.answer_size, changed, own, postgres
