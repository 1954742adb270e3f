"""The one place where statements are run."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import asyncpg

from app.db.connections import STATEMENT_SECONDS
from app.db.pipelines import Pipelines
from app.db.pool import DEFAULT_POOLING, OUTAGES, Pool, Pooling, open_pool, transaction
from app.db.statements import Row, Statement
from app.db.writes import Write, together
from app.errors import DatabaseUnavailable

Result = TypeVar("Result")
Values = Mapping[str, Any]

_DEADLOCK_ATTEMPTS = 3
# The costs are those of pages in memory, where a search's are.
_REPLANNING = """SET LOCAL plan_cache_mode = force_custom_plan;
    SET LOCAL seq_page_cost = 0.1; SET LOCAL random_page_cost = 0.1; SET LOCAL work_mem = '32MB'"""
_SNAPSHOT = {"isolation": "repeatable_read", "readonly": True}
_UNAVAILABLE = "The database cannot be reached just now; try again."
_LOST = "The database was lost during this change; check whether it was made."


class StatementTimedOut(Exception):
    def __init__(self) -> None:
        super().__init__(
            f"The database took more than {STATEMENT_SECONDS} s over one step. "
            "Ask for less, or try again later."
        )


class Transaction:
    def __init__(self, connection: Any) -> None:
        self.connection = connection

    async def allow(self, seconds: int | None) -> None:
        """Until this transaction ends, a statement may take so long. None is no limit."""
        await self.connection.execute(f"SET LOCAL statement_timeout = '{seconds or 0}s'")
        self.connection.expect_answers_in(seconds)

    async def fetch(self, statement: Statement[Row], values: Values) -> list[Row]:
        records = await self.connection.fetch(statement.sql, *statement.arguments(values))
        return list(map(statement.make_row, records))

    @asynccontextmanager
    async def replanning(self) -> AsyncIterator[None]:
        """Reads within are planned for their values. Anything that is written there is undone."""
        await self.connection.execute(f"SAVEPOINT replanning; {_REPLANNING}")
        yield
        await self.connection.execute("ROLLBACK TO replanning; RELEASE replanning")

    async def first(self, statement: Statement[Row], values: Values) -> Row | None:
        return next(iter(await self.fetch(statement, values)), None)

    async def write(self, *writes: Write) -> None:
        for sql, arguments in together(writes):
            await self.connection.fetch(sql, *arguments)

    async def run_many(self, statement: Statement[Any], rows: Sequence[Values]) -> None:
        if rows:
            await self.connection.executemany(statement.sql, map(statement.arguments, rows))


class Database:
    def __init__(self, pool: Pool, direct_url: str | None = None) -> None:
        """`direct_url` gives a session of one's own, as LISTEN needs. PgBouncer has none."""
        self._pool, self.direct_url = pool, direct_url
        self._pipelines = Pipelines(pool)

    @property
    def connections(self) -> tuple[int, int, int]:
        """How many are allowed, how many are in use, and how many callers wait for one."""
        return self._pool.pooling.size, self._pool.in_use, self._pool.waiting

    async def fetch(self, statement: Statement[Row], values: Values) -> list[Row]:
        """Borrows a connection for this one statement."""
        fetch = self._pipelines.fetch if statement.is_piped else self._pool.fetch
        if statement.replanned:
            fetch = self._fetch_replanned
        try:
            records = await fetch(statement.sql, *statement.arguments(values))
        except asyncpg.QueryCanceledError as error:
            raise StatementTimedOut from error
        except OUTAGES as error:
            raise DatabaseUnavailable(_UNAVAILABLE) from error
        return list(map(statement.make_row, records))

    async def _fetch_replanned(self, sql: str, *arguments: Any) -> Any:
        async with self._pool.acquire() as connection, transaction(connection):
            await connection.execute(_REPLANNING)
            return await connection.fetch(sql, *arguments)

    @asynccontextmanager
    async def snapshot(self) -> AsyncIterator[Transaction]:
        """For reads that must all see the database as the first of them does."""
        try:
            async with self._pool.acquire() as connection, transaction(connection, **_SNAPSHOT):
                yield Transaction(connection)
        except asyncpg.QueryCanceledError as error:
            raise StatementTimedOut from error
        except OUTAGES as error:
            raise DatabaseUnavailable(_UNAVAILABLE) from error

    async def transact(self, work: Callable[[Transaction], Awaitable[Result]]) -> Result:
        """Commits the work, or rolls it back if it raises. A deadlock runs it again."""
        attempts_left = _DEADLOCK_ATTEMPTS
        while True:
            attempts_left -= 1
            outage = _UNAVAILABLE
            try:
                async with self._pool.acquire() as connection, transaction(connection):
                    outage = _LOST
                    return await work(Transaction(connection))
            except asyncpg.QueryCanceledError as error:
                raise StatementTimedOut from error
            except asyncpg.DeadlockDetectedError:
                if not attempts_left:
                    raise
            except OUTAGES as error:
                if isinstance(error, asyncpg.DataError):
                    raise
                raise DatabaseUnavailable(outage) from error

    async def notify(self, channel: str, payloads: Sequence[str]) -> None:
        await self._send(
            "SELECT pg_notify($1, each) FROM unnest($2::text[]) each", channel, payloads
        )

    async def ping(self) -> None:
        await self._send("SELECT 1")

    async def _send(self, sql: str, *arguments: Any) -> None:
        try:
            await self._pool.fetch(sql, *arguments)
        except OUTAGES as error:
            raise DatabaseUnavailable(_UNAVAILABLE) from error


@asynccontextmanager
async def open_database(url: str, pooling: Pooling = DEFAULT_POOLING) -> AsyncIterator[Database]:
    async with open_pool(url, pooling) as pool:
        yield Database(pool, pooling.direct_url if pooling.pgbouncer else url)
