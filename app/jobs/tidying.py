"""Deleting what has expired, and keeping the tables behind searches and totals quick."""

from sqlalchemy import ClauseElement, Table, delete, select, tuple_

from app.db import tables
from app.db.bulk import merge_new_names
from app.db.search_changes import prune_changes
from app.db.statements import NOW, as_tuple, statement
from app.db.tallies import fold_tallies
from app.services.platform import Platform
from app.services.reads import index

_TABLES = (
    tables.idempotency_key,
    tables.rate_counter,
    tables.password_reset,
    # Only an unconfirmed claim has an expiry.
    tables.claim,
    tables.invitation,
    tables.credential,
    tables.delivery,
)
_BATCH = 5_000


@statement(as_tuple)
def _deleting_expired(table: Table) -> ClauseElement:
    expired = select(*table.primary_key).where(table.c.expires_at <= NOW).limit(_BATCH)
    batch = expired.with_for_update(skip_locked=True).correlate(None)
    return delete(table).where(tuple_(*table.primary_key).in_(batch)).returning(table.c.expires_at)


async def tidy(platform: Platform) -> None:
    for table in _TABLES:
        while await platform.db.fetch(_deleting_expired(table), {"now": platform.clock()}):
            pass
    await prune_changes(platform.db)
    await platform.db.transact(fold_tallies)
    await merge_new_names(platform.db)
    await index.catch_up(platform)
