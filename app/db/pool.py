"""One process's pool of connections."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, field
from typing import Any
from uuid import uuid4

import asyncpg

from app.db import connections
from app.db.connections import BouncedConnection, Connection
from app.db.plans import keep_plans_by_weight
from app.errors import DatabaseUnavailable

CONNECT_SECONDS: float = 5
QUEUE_SECONDS: float = 15
_AT_HAND_SECONDS = 1
# In each session. Fewer if they are long, so that they take about 200 MB at most.
_PLANS_KEPT = 256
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


class Overdue(Exception):
    """The statements were cancelled. The wait for a connection does not count towards this."""


class Pool:
    """A connection that comes back sound stays at hand for a moment, because a turn through
    asyncpg's pool costs more than a small statement. Any other goes back there to be cleaned.
    """

    def __init__(self, pool: Any, pooling: Pooling) -> None:
        self._pool, self.pooling, self.waiting, self.in_use = pool, pooling, 0, 0
        self._places = asyncio.Semaphore(pooling.size)
        self._at_hand: list[Any] = []
        self._tidying: asyncio.Task[None] | None = None

    @asynccontextmanager
    async def acquire(self) -> AsyncIterator[Any]:
        connection, is_sound = await self._take(), False
        try:
            yield connection
            is_sound = True
        finally:
            await self._give_back(connection, is_sound)

    def fetch(self, sql: str, *arguments: Any) -> Awaitable[Any]:
        return self._ask(lambda connection: connection.fetch(sql, *arguments))

    def fetch_many(self, sql: str, arguments: list[Any], seconds: float | None) -> Awaitable[Any]:
        async def ask(connection: Any) -> Any:
            try:
                return await connection.fetchmany(sql, arguments, timeout=seconds)
            except TimeoutError as error:
                raise Overdue from error

        return self._ask(ask)

    async def _ask(self, ask: Callable[[Any], Awaitable[Any]]) -> Any:
        if self.pooling.pgbouncer:
            async with self.acquire() as connection, transaction(connection):
                return await ask(connection)
        connection, records = await self._take(), None
        try:
            records = await ask(connection)
            return records
        finally:
            await self._give_back(connection, records is not None)

    async def close(self) -> None:
        if self._tidying:
            self._tidying.cancel()
        await self._put_away()
        await self._pool.close()

    async def _take(self) -> Any:
        if self._places.locked():
            await self._wait_for(self._places.acquire())
        else:
            await self._places.acquire()
        try:
            while self._at_hand and not _is_ready(self._at_hand[-1]):
                await self._release(self._at_hand.pop())
            connection = (
                self._at_hand.pop() if self._at_hand else await self._wait_for(self._pool.acquire())
            )
        except BaseException:
            self._places.release()
            raise
        self.in_use += 1
        return connection

    async def _wait_for(self, turn: Awaitable[Any]) -> Any:
        self.waiting += 1
        try:
            async with asyncio.timeout(QUEUE_SECONDS):
                return await turn
        finally:
            self.waiting -= 1

    async def _give_back(self, connection: Any, is_sound: bool) -> None:
        try:
            if is_sound and _is_ready(connection):
                connection.expect_answers_in(connections.STATEMENT_SECONDS)
                self._at_hand.append(connection)
                self._tidying = self._tidying or asyncio.create_task(self._tidy())
            else:
                await self._release(connection)
        finally:
            self.in_use -= 1
            self._places.release()

    async def _tidy(self) -> None:
        """So that asyncpg still closes connections that are idle, and renews those that are old."""
        await asyncio.sleep(_AT_HAND_SECONDS)
        self._tidying = None
        await self._put_away()

    async def _put_away(self) -> None:
        spare, self._at_hand = self._at_hand, []
        await asyncio.shield(asyncio.gather(*map(self._release, spare)))

    async def _release(self, connection: Any) -> None:
        # A connection that cannot be reused is dropped, which is no fault of its last user's.
        with suppress(*OUTAGES):
            await self._pool.release(connection, timeout=connections.SILENCE_SECONDS)


def _is_ready(connection: Any) -> bool:
    try:
        return not (connection.is_closed() or connection.is_in_transaction())
    except asyncpg.InterfaceError:  # It closed, and asyncpg has taken it back.
        return False


@asynccontextmanager
async def transaction(connection: Any, **mode: Any) -> AsyncIterator[None]:
    """As asyncpg's, but a rollback that finds no connection does not hide what caused it."""
    begun = connection.transaction(**mode)
    try:
        await begun.start()
    except BaseException:
        # It may or may not have begun, and asyncpg would log an error over the connection.
        with suppress(*OUTAGES):
            connection.terminate()
        raise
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
        connect=_connect_to_pgbouncer if pooling.pgbouncer else None,
        statement_cache_size=_PLANS_KEPT,
        max_cacheable_statement_size=0,
        max_cached_statement_lifetime=3600,
        server_settings=connections.CARRIED_SETTINGS if pooling.pgbouncer else _direct_settings(),
        init=_set_up,
        reset=_forget_allowance,
    )
    opened = Pool(pool, pooling)
    try:
        yield opened
    finally:
        with suppress(*OUTAGES):
            await asyncio.wait_for(opened.close(), connections.SILENCE_SECONDS)


async def _connect_to_pgbouncer(dsn: str | None = None, **options: Any) -> Any:
    """With no cache, statements are unnamed, so none is left in a session that others share."""
    uncached: dict[str, Any] = options | {"statement_cache_size": 0}
    connection = await asyncpg.connect(dsn, **uncached)
    try:
        if not await _keeps_statements(connection):
            return connection
    except BaseException:
        connection.terminate()
        raise
    await connection.close()
    return await asyncpg.connect(dsn, **options)


async def _keeps_statements(connection: Any) -> bool:
    """A PgBouncer that takes prepared statements from session to session renames them."""
    name = f"mercato_{uuid4().hex}"
    async with transaction(connection):
        probe = await connection.prepare("SELECT name FROM pg_prepared_statements", name=name)
        if is_as_named := (name,) in map(tuple, await probe.fetch()):
            await connection.execute(f"DEALLOCATE {name}")
    return not is_as_named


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


async def _set_up(connection: Any) -> None:
    keep_plans_by_weight(connection)
    # asyncpg decodes a type inside an anonymous row only once it has met it on its own.
    async with transaction(connection):
        await connection.execute("SELECT $1::uuid[]", [])


async def _forget_allowance(connection: Any) -> None:
    """Nothing sets state in the session, so the pool's own reset would be a wasted round trip."""
    connection.expect_answers_in(connections.STATEMENT_SECONDS)
