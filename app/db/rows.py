"""Writing and fetching single rows, for the tables that need nothing more."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from sqlalchemy import (
    ClauseElement,
    ColumnElement,
    Table,
    bindparam,
    delete,
    func,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import TSVECTOR, insert

from app.db.columns import Texts
from app.db.database import Transaction, Values
from app.db.statements import ID, as_tuple, only, statement
from app.domain.names import search_keys, words_of


def name_columns(name: str) -> dict[str, Any]:
    """A name, with the forms by which it is sorted and found."""
    return {"name": name, "sort_name": " ".join(words_of(name)), "search_keys": search_keys(name)}


def arabic_name_columns(name: str | None) -> dict[str, Any]:
    return {"arabic_name": name, "arabic_keys": search_keys(name) if name else None}


def parameters(table: Table, names: tuple[str, ...]) -> dict[str, ColumnElement[Any]]:
    return {
        name: func.array_to_tsvector(bindparam(name, type_=Texts))
        if isinstance(table.c[name].type, TSVECTOR)
        else bindparam(name, type_=table.c[name].type)
        for name in names
    }


@statement(as_tuple)
def inserting(table: Table, names: tuple[str, ...]) -> ClauseElement:
    return insert(table).values(parameters(table, names)).inline()


@statement(as_tuple)
def updating(table: Table, names: tuple[str, ...]) -> ClauseElement:
    return update(table).values(parameters(table, names)).where(table.c.id == bindparam("row_id"))


@statement(as_tuple)
def _upserting(table: Table, unique: tuple[str, ...], names: tuple[str, ...]) -> ClauseElement:
    adding = insert(table).values(parameters(table, names)).inline()
    changes = {name: adding.excluded[name] for name in names if name not in unique}
    return adding.on_conflict_do_update(index_elements=unique, set_=changes)


@statement(only)
def _deleting(table: Table) -> ClauseElement:
    return delete(table).where(table.c.id == ID).returning(table.c.id)


@statement(only)
def _finding(table: Table, lock: bool) -> ClauseElement:
    found = select(table.c.id).where(table.c.id == ID)
    return found.with_for_update(key_share=True) if lock else found


async def insert_row(tx: Transaction, table: Table, values: Values) -> None:
    await tx.fetch(inserting(table, tuple(values)), values)


async def update_row(tx: Transaction, table: Table, id: UUID, values: Values) -> None:
    await tx.fetch(updating(table, tuple(values)), {**values, "row_id": id})


async def upsert_rows(
    tx: Transaction, table: Table, unique: tuple[str, ...], rows: Sequence[Values]
) -> None:
    if rows:
        await tx.run_many(_upserting(table, unique, tuple(rows[0])), rows)


async def delete_row(tx: Transaction, table: Table, id: UUID) -> bool:
    return bool(await tx.fetch(_deleting(table), {"id": id}))


async def row_exists(tx: Transaction, table: Table, id: UUID, *, lock: bool = False) -> bool:
    return bool(await tx.fetch(_finding(table, lock), {"id": id}))
