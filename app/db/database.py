"""The connection pool, and the one place where statements are run."""

from collections.abc import AsyncIterator, Awaitable, Callable, Mapping, Sequence
from contextlib import asynccontextmanager
from typing import Any, TypeVar

import asyncpg

from app.db.statements import Row, Statement
from app.errors import DatabaseUnavailable

Result = TypeVar("Result")
Values = Mapping[str, Any]

_POOL_SIZE = 10
_CONNECT_SECONDS = 5
_DEADLOCK_ATTEMPTS = 3
_STATEMENT_SECONDS = 10
_SESSION_SETTINGS = {
    "application_name": "mercato",
    "timezone": "UTC",
    "statement_timeout": f"{_STATEMENT_SECONDS}s",
    "jit": "off",
    # Planning a policy's joins again for every request would cost more than running them.
    "plan_cache_mode": "force_generic_plan",
    # A merge join reads its second table from the start, however far on the page begins.
    "enable_mergejoin": "off",
    # Starting a worker takes longer than most reads, and it reads on past a full page.
    "max_parallel_workers_per_gather": "0",
    "random_page_cost": "1.1",
}
# The costs are those of pages in memory, where a search's are.
_REPLANNING = """SET LOCAL plan_cache_mode = force_custom_plan;
    SET LOCAL seq_page_cost = 0.1; SET LOCAL random_page_cost = 0.1"""
_OUTAGES = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.CannotConnectNowError,
    asyncpg.AdminShutdownError,
    asyncpg.CrashShutdownError,
    asyncpg.TooManyConnectionsError,
)
_UNAVAILABLE = "The database cannot be reached just now; try again."
_LOST = "The database was lost during this change; check whether it was made."


class StatementTimedOut(Exception):
    def __init__(self) -> None:
        super().__init__(
            f"The database took more than {_STATEMENT_SECONDS} s over one step. "
            "Ask for less, or try again later."
        )


class Transaction:
    def __init__(self, connection: Any) -> None:
        self.connection = connection

    async def fetch(self, statement: Statement[Row], values: Values) -> list[Row]:
        records = await self.connection.fetch(statement.sql, *statement.arguments(values))
        return list(map(statement.make_row, records))

    async def first(self, statement: Statement[Row], values: Values) -> Row | None:
        return next(iter(await self.fetch(statement, values)), None)

    async def run_many(self, statement: Statement[Any], rows: Sequence[Values]) -> None:
        if rows:
            await self.connection.executemany(statement.sql, map(statement.arguments, rows))


class Database:
    def __init__(self, pool: "asyncpg.Pool[asyncpg.Record]") -> None:
        self._pool = pool

    async def fetch(self, statement: Statement[Row], values: Values) -> list[Row]:
        """Borrows a connection for this one statement."""
        fetch = self._fetch_replanned if statement.replanned else self._pool.fetch
        try:
            records = await fetch(statement.sql, *statement.arguments(values))
        except asyncpg.QueryCanceledError as error:
            raise StatementTimedOut from error
        except _OUTAGES as error:
            raise DatabaseUnavailable(_UNAVAILABLE) from error
        return list(map(statement.make_row, records))

    async def _fetch_replanned(self, sql: str, *arguments: Any) -> list[asyncpg.Record]:
        async with self._pool.acquire() as connection, connection.transaction():
            await connection.execute(_REPLANNING)
            return await connection.fetch(sql, *arguments)

    async def transact(self, work: Callable[[Transaction], Awaitable[Result]]) -> Result:
        """Commits the work, or rolls it back if it raises. A deadlock runs it again."""
        attempts_left = _DEADLOCK_ATTEMPTS
        while True:
            attempts_left -= 1
            outage = _UNAVAILABLE
            try:
                async with self._pool.acquire() as connection, connection.transaction():
                    outage = _LOST
                    return await work(Transaction(connection))
            except asyncpg.QueryCanceledError as error:
                raise StatementTimedOut from error
            except asyncpg.DeadlockDetectedError:
                if not attempts_left:
                    raise
            except (*_OUTAGES, asyncpg.InterfaceError) as error:
                if isinstance(error, asyncpg.DataError):
                    raise
                raise DatabaseUnavailable(outage) from error

    async def ping(self) -> None:
        try:
            await self._pool.execute("SELECT 1")
        except _OUTAGES as error:
            raise DatabaseUnavailable(_UNAVAILABLE) from error


async def _learn_array_types(connection: Any) -> None:
    # asyncpg decodes a type inside an anonymous row only once it has met it on its own.
    await connection.execute("SELECT $1::uuid[]", [])


async def _keep_session(connection: Any) -> None:
    """Nothing here sets session state, so the pool's reset would be a wasted round trip."""


@asynccontextmanager
async def open_database(url: str) -> AsyncIterator[Database]:
    async with asyncpg.create_pool(
        url,
        min_size=0,
        max_size=_POOL_SIZE,
        timeout=_CONNECT_SECONDS,
        statement_cache_size=1024,
        max_cacheable_statement_size=0,
        max_cached_statement_lifetime=3600,
        server_settings=_SESSION_SETTINGS,
        init=_learn_array_types,
        reset=_keep_session,
    ) as pool:
        yield Database(pool)
