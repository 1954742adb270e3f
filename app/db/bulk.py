"""Writing many rows, a batch to a statement."""

from collections.abc import Collection, Sequence
from uuid import UUID

from sqlalchemy import ClauseElement, Table, delete, update

from app.db.database import Database, Transaction, Values
from app.db.rows import given_rows, inserting_given
from app.db.statements import among, as_tuple, statement

# After a write of no more rows than this, reads can wait for autovacuum and the job that tidies.
FEW_ROWS = 500
# Until its pending list is merged, every search by name would read that list through.
_MERGING_NAMES = """
    SELECT gin_clean_pending_list('professional_by_search_keys');
    SELECT gin_clean_pending_list('club_by_search_keys')"""
_PREPARING_FOR_READS = (
    f"{_MERGING_NAMES}; ANALYZE competition, club, professional, tenure, past_transfer"
)


@statement(as_tuple)
def _updating(table: Table, names: tuple[str, ...]) -> ClauseElement:
    given = given_rows(table, names).subquery()
    values = {name: given.c[name] for name in names if name != "id"}
    return update(table).values(values).where(table.c.id == given.c.id)


@statement(as_tuple)
def _deleting(table: Table) -> ClauseElement:
    return delete(table).where(among(table.c.id))


async def insert_rows(tx: Transaction, table: Table, rows: Sequence[Values]) -> None:
    await tx.fetch(inserting_given(table, tuple(rows[0])), {"rows": rows})


async def update_rows(tx: Transaction, table: Table, rows: Sequence[Values]) -> None:
    """Each row names its `id`."""
    await tx.fetch(_updating(table, tuple(rows[0])), {"rows": rows})


async def delete_rows(tx: Transaction, table: Table, ids: Collection[UUID]) -> None:
    await tx.fetch(_deleting(table), {"ids": ids})


async def prepare_for_reads(db: Database) -> None:
    async def work(tx: Transaction) -> None:
        await tx.allow(seconds=None)
        await tx.connection.execute(_PREPARING_FOR_READS)

    await db.transact(work)


async def merge_new_names(db: Database) -> None:
    """PostgreSQL would wait for thousands of edits, by when a search takes ten times as long."""
    await db.transact(lambda tx: tx.connection.execute(_MERGING_NAMES))
