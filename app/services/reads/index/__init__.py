"""The searchable columns of the whole market, as arrays in this process."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from importlib import import_module
from typing import TYPE_CHECKING
from weakref import WeakKeyDictionary

from app.db.database import Database
from app.policies.indexed import onlookers_like
from app.policies.views import ViewOf
from app.services.platform import Platform
from app.services.sessions import Session

if TYPE_CHECKING:
    from app.services.reads.index.found import Found
    from app.services.reads.index.keeping import Index

_indexes: WeakKeyDictionary[Database, dict[ViewOf, "Index"]] = WeakKeyDictionary()


def indexes_of(db: Database) -> dict[ViewOf, "Index"]:
    return _indexes.setdefault(db, {})


async def catch_up(platform: Platform) -> None:
    """So that a search after a busy spell need not wait for it, or do without the index."""
    for each in list(indexes_of(platform.db).values()):
        if each.edition:
            await each.start_catching_up(platform.db, platform.clock())


@asynccontextmanager
async def consult(session: Session, view_of: ViewOf) -> AsyncIterator["Found | None"]:
    """Every row of the view that the viewer sees. None where SQL must answer instead."""
    onlookers = onlookers_like(session.actor)
    if not (onlookers and view_of(session.viewer).indexing) or session.transaction:
        yield None
        return
    indexes = indexes_of(session.platform.db)
    if view_of not in indexes:
        # A process that never needs an index is spared NumPy's memory.
        keeping = await asyncio.to_thread(import_module, f"{__name__}.keeping")
        indexes.setdefault(view_of, keeping.Index(view_of, next(iter(indexes.values()), None)))
    async with indexes[view_of].seen_by(session, onlookers) as found:
        yield found
