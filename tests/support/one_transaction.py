"""The database for a market that lives inside one transaction, and is never committed."""

import asyncio
from contextlib import AsyncExitStack, asynccontextmanager
from functools import partial
from unittest.mock import patch

from app.db import search_changes
from app.db.database import Database, Transaction, open_database
from app.services.reads.index import indexes_of

_WRITES = "SELECT count(*), sum(hashtext(xmin::text || ' ' || cmin::text)) FROM search_change"


@asynccontextmanager
async def one_connection(url):
    """As the server's, but with room for the plan of every statement that it has."""
    async with AsyncExitStack() as stack:
        with patch("app.db.pool._PLANS_KEPT", 2_000):
            db = await stack.enter_async_context(open_database(url))
        yield await stack.enter_async_context(db._pool.acquire())


class _OneConnection:
    """Stands in for the pool. The server's transactions become savepoints."""

    in_use = 0

    def __init__(self, connection):
        self._connection, self._turn = connection, asyncio.Lock()

    @asynccontextmanager
    async def acquire(self):
        async with self._turn:
            yield self._connection

    async def fetch(self, *query):
        async with self._turn:
            return await self._connection.fetch(*query)


class InOneTransaction(Database):
    """The search index follows commits, so here it is loaded again after each write or undo."""

    def __init__(self, connection):
        super().__init__(_OneConnection(connection))
        self._writes = None

    async def _forget_if_written(self):
        before, self._writes = self._writes, await self._pool.fetch(_WRITES)
        if before != self._writes:
            for index in indexes_of(self).values():
                index.edition = None

    async def fetch(self, statement, values):
        if statement is search_changes._marking():
            await self._forget_if_written()
        return await super().fetch(statement, values)

    @asynccontextmanager
    async def snapshot(self):
        await self._forget_if_written()
        async with self._pool.acquire() as connection:
            yield Transaction(connection)


@asynccontextmanager
async def undone(sql):
    """Nothing that happens inside is kept."""
    if sql.is_in_transaction():
        # asyncpg keeps a savepoint after rolling back, and thousands fill the lock table.
        await sql.execute("SAVEPOINT undone")
        undo = partial(sql.execute, "ROLLBACK TO undone; RELEASE undone")
    else:
        transaction = sql.transaction()
        await transaction.start()
        undo = transaction.rollback
    try:
        yield
    finally:
        await undo()
