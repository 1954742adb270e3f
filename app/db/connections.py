"""Connections to PostgreSQL, direct or through PgBouncer, that never wait for ever."""

import asyncio
from collections.abc import Awaitable
from math import inf
from time import monotonic
from typing import Any, TypeVar

import asyncpg

Result = TypeVar("Result")

STATEMENT_SECONDS = 10
# A database that overruns its own time limit by this much has hung, or the way to it has.
SILENCE_SECONDS: float = 5
# PgBouncer carries these from one transaction to the next, and refuses any other at start-up.
CARRIED_SETTINGS = {"application_name": "mercato", "timezone": "UTC", "datestyle": "ISO, MDY"}
SESSION_SETTINGS = {
    "statement_timeout": f"{STATEMENT_SECONDS}s",
    "jit": "off",
    # Planning a policy's joins again for every request would cost more than running them.
    "plan_cache_mode": "force_generic_plan",
    # A merge join reads its second table from the start, however far on the page begins.
    "enable_mergejoin": "off",
    # Starting a worker takes longer than most reads, and it reads on past a full page.
    "max_parallel_workers_per_gather": "0",
    "random_page_cost": "1.1",
}
# Without these, a server whose machine vanished would keep its locks for two hours.
KEEPALIVE_SETTINGS = {
    "tcp_keepalives_idle": "15",
    "tcp_keepalives_interval": "5",
    "tcp_user_timeout": "30s",
}


class Connection(asyncpg.Connection):
    """Cuts itself off when an answer is overdue, which fails the call as a lost connection does.

    asyncpg's own timeout would go on to wait for the silent server to confirm the cancellation.
    """

    _statement_seconds: float | None = STATEMENT_SECONDS
    _due = _alarm_at = inf

    def expect_answers_in(self, seconds: float | None) -> None:
        self._statement_seconds = seconds

    def execute(self, query: str, *arguments: Any, **options: Any) -> Any:
        return self._in_time(super().execute(query, *arguments, **options))

    def executemany(self, command: str, args: Any, **options: Any) -> Any:
        return self._in_time(super().executemany(command, args, **options))

    def fetch(self, query: str, *arguments: Any, **options: Any) -> Any:
        return self._in_time(super().fetch(query, *arguments, **options))

    def fetchmany(self, query: str, args: Any, **options: Any) -> Any:
        return self._in_time(super().fetchmany(query, args, **options))

    async def _in_time(self, answer: Awaitable[Result]) -> Result:
        if self._statement_seconds is not None:
            self._due = monotonic() + self._statement_seconds + SILENCE_SECONDS
            # One alarm serves many statements: setting it for each would cost more than some do.
            if self._due < self._alarm_at:
                self._set_alarm()
        try:
            return await answer
        finally:
            self._due = inf

    def _set_alarm(self) -> None:
        self._alarm_at = self._due
        if self._due < inf:
            asyncio.get_running_loop().call_later(self._due - monotonic(), self._ring, self._due)

    def _ring(self, set_for: float) -> None:
        if self._due == set_for:
            self.terminate()
        elif self._alarm_at == set_for:
            self._set_alarm()


class BouncedConnection(Connection):
    """Each transaction may get another of PgBouncer's sessions, so each brings its settings."""

    async def execute(self, query: str, *arguments: Any, **options: Any) -> Any:
        if query.startswith("BEGIN"):
            query += "".join(f"SET LOCAL {k} = '{v}';" for k, v in SESSION_SETTINGS.items())
        return await super().execute(query, *arguments, **options)
