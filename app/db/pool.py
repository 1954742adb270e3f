"""One process's pool of connections."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any

import asyncpg

from app.db import connections
from app.db.connections import BouncedConnection, Connection
from app.errors import DatabaseUnavailable

CONNECT_SECONDS: float = 5
QUEUE_SECONDS: float = 15
OUTAGES = (
    OSError,
    asyncpg.PostgresConnectionError,
    asyncpg.CannotConnectNowError,
    asyncpg.AdminShutdownError,
    asyncpg.CrashShutdownError,
    asyncpg.TooManyConnectionsError,
    # asyncpg's words for a connection that closed, or was told to, between two statements.
    asyncpg.InterfaceError,
    asyncpg.InternalClientError,
)


@dataclass(frozen=True)
class Pooling:
    size: int = 10
    pgbouncer: bool = False
    direct_url: str | None = field(default=None, repr=False)


DEFAULT_POOLING = Pooling()


class Pool:
    def __init__(self, pool: Any, pooling: Pooling) -> None:
        self._pool, self.pooling, self.waiting = pool, pooling, 0

    @property
    def in_use(self) -> int:
        return int(self._pool.get_size() - self._pool.get_idle_size())

    @asynccontextmanager
    async def acquire(self) -> AsyncIterator[Any]:
        connection = await self._take()
        try:
            yield connection
        finally:
            await self._give_back(connection)

    async def fetch(self, sql: str, *arguments: Any) -> Any:
        connection = await self._take()
        try:
            if not self.pooling.pgbouncer:
                return await connection.fetch(sql, *arguments)
            async with transaction(connection):
                return await connection.fetch(sql, *arguments)
        finally:
            await self._give_back(connection)

    async def _take(self) -> Any:
        self.waiting += 1
        try:
            async with asyncio.timeout(QUEUE_SECONDS):
                return await self._pool.acquire()
        finally:
            self.waiting -= 1

    async def _give_back(self, connection: Any) -> None:
        # A connection that cannot be reused is dropped, which is no fault of its last user's.
        with suppress(*OUTAGES):
            await self._pool.release(connection, timeout=connections.SILENCE_SECONDS)


@asynccontextmanager
async def transaction(connection: Any, **mode: Any) -> AsyncIterator[None]:
    """As asyncpg's, but a rollback that finds no connection does not hide what caused it."""
    begun = connection.transaction(**mode)
    await begun.start()
    try:
        yield
    except BaseException:
        with suppress(*OUTAGES):
            await begun.rollback()
        raise
    await begun.commit()


@asynccontextmanager
async def open_pool(url: str, pooling: Pooling) -> AsyncIterator[Pool]:
    pool = await asyncpg.create_pool(
        url,
        min_size=0,
        max_size=pooling.size,
        timeout=CONNECT_SECONDS,
        connection_class=BouncedConnection if pooling.pgbouncer else Connection,
        # With no cache, statements are unnamed, so none is left in a session that others share.
        statement_cache_size=0 if pooling.pgbouncer else 1024,
        max_cacheable_statement_size=0,
        max_cached_statement_lifetime=3600,
        server_settings=connections.CARRIED_SETTINGS if pooling.pgbouncer else _direct_settings(),
        init=_learn_array_types,
        reset=_forget_allowance,
    )
    try:
        yield Pool(pool, pooling)
    finally:
        with suppress(*OUTAGES):
            await asyncio.wait_for(pool.close(), connections.SILENCE_SECONDS)


async def settings_reach_the_database(url: str) -> bool:
    """False behind PgBouncer, which refuses start-up settings or, if told to, drops them."""
    try:
        connection = await asyncpg.connect(
            url,
            timeout=CONNECT_SECONDS,
            statement_cache_size=0,
            server_settings=_direct_settings(),
        )
        try:
            source = "SELECT source FROM pg_settings WHERE name = 'statement_timeout'"
            return bool(await connection.fetchval(source) == "client")
        finally:
            await connection.close()
    except OUTAGES as error:
        if "unsupported startup parameter" in str(error):
            return False
        raise DatabaseUnavailable("The database cannot be reached just now; try again.") from error


def _direct_settings() -> dict[str, str]:
    return (
        connections.CARRIED_SETTINGS | connections.SESSION_SETTINGS | connections.KEEPALIVE_SETTINGS
    )


async def _learn_array_types(connection: Any) -> None:
    # asyncpg decodes a type inside an anonymous row only once it has met it on its own.
    async with transaction(connection):
        await connection.execute("SELECT $1::uuid[]", [])


async def _forget_allowance(connection: Any) -> None:
    """Nothing sets state in the session, so the pool's own reset would be a wasted round trip."""
    connection.expect_answers_in(connections.STATEMENT_SECONDS)
