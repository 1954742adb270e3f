"""Writing many rows, a batch to a statement."""

from collections.abc import Collection, Sequence
from typing import Any
from uuid import UUID

import orjson
from sqlalchemy import ClauseElement, Table, bindparam, column, delete, func, insert, select, update
from sqlalchemy.dialects.postgresql import JSON, TSVECTOR
from sqlalchemy.sql.selectable import TableValuedAlias

from app.db.columns import Texts
from app.db.database import Database, Transaction, Values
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


def _sent(table: Table, names: tuple[str, ...]) -> tuple[TableValuedAlias, dict[str, Any]]:
    """The batch as a table, and each column's value in it. JSON carries lists of any length."""
    keys = [name for name in names if isinstance(table.c[name].type, TSVECTOR)]
    typed = [column(name, Texts if name in keys else table.c[name].type) for name in names]
    records = func.json_to_recordset(bindparam("rows").cast(JSON))
    sent = records.table_valued(*typed).render_derived("sent", with_types=True)
    values: dict[str, Any] = dict(sent.c.items())
    return sent, values | {name: func.array_to_tsvector(values[name]) for name in keys}


@statement(as_tuple)
def _inserting(table: Table, names: tuple[str, ...]) -> ClauseElement:
    _, values = _sent(table, names)
    return insert(table).from_select(names, select(*values.values()))


@statement(as_tuple)
def _updating(table: Table, names: tuple[str, ...]) -> ClauseElement:
    sent, values = _sent(table, names)
    del values["id"]
    return update(table).values(values).where(table.c.id == sent.c.id)


@statement(as_tuple)
def _deleting(table: Table) -> ClauseElement:
    return delete(table).where(among(table.c.id))


def _as_json(rows: Sequence[Values]) -> Values:
    return {"rows": orjson.dumps(rows, default=str).decode()}


async def insert_rows(tx: Transaction, table: Table, rows: Sequence[Values]) -> None:
    await tx.fetch(_inserting(table, tuple(rows[0])), _as_json(rows))


async def update_rows(tx: Transaction, table: Table, rows: Sequence[Values]) -> None:
    """Each row names its `id`."""
    await tx.fetch(_updating(table, tuple(rows[0])), _as_json(rows))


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
