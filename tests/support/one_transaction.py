"""The database for a market that lives inside one transaction, and is never committed."""

from contextlib import asynccontextmanager

from app.db import search_changes
from app.db.database import Database, Transaction
from app.services.reads.index import indexes_of

_WRITES = "SELECT count(*), sum(hashtext(xmin::text || ' ' || cmin::text)) FROM search_change"


class InOneTransaction(Database):
    """The search index follows commits, so here it is loaded again after each write or undo."""

    _writes = None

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
