"""Writing and fetching single rows, for the tables that need nothing more."""

from collections.abc import Sequence
from typing import Any
from uuid import UUID

from sqlalchemy import (
    ClauseElement,
    ColumnElement,
    Select,
    Table,
    bindparam,
    column,
    delete,
    func,
    select,
    update,
)
from sqlalchemy.dialects.postgresql import TSVECTOR, Insert, insert

from app.db.columns import Records, Texts
from app.db.database import Transaction, Values
from app.db.statements import ID, as_tuple, only, statement
from app.db.writes import Write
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


def given_rows(table: Table, names: tuple[str, ...]) -> Select[*tuple[Any, ...]]:
    """The parameter `rows`, whose values are for these columns."""
    keys = [name for name in names if isinstance(table.c[name].type, TSVECTOR)]
    typed = [column(name, Texts if name in keys else table.c[name].type) for name in names]
    records = func.json_to_recordset(bindparam("rows", type_=Records(table.c[names])))
    given = records.table_valued(*typed).render_derived("given", with_types=True)
    return select(
        *(func.array_to_tsvector(c).label(c.name) if c.name in keys else c for c in given.c)
    )


def insert_given(table: Table, names: tuple[str, ...]) -> Insert:
    return insert(table).from_select(names, given_rows(table, names))


@statement(as_tuple)
def inserting_given(table: Table, names: tuple[str, ...]) -> ClauseElement:
    return insert_given(table, names)


@statement(as_tuple)
def _inserting(table: Table, names: tuple[str, ...]) -> ClauseElement:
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


def new_row(table: Table, values: Values) -> Write:
    return Write(table, _inserting(table, tuple(values)), values)


def new_rows(table: Table, names: tuple[str, ...], items: Sequence[object]) -> list[Write]:
    """Each item has the columns as attributes."""
    rows = [{name: getattr(item, name) for name in names} for item in items]
    return [Write(table, inserting_given(table, names), {"rows": rows})] if rows else []


def changed_row(table: Table, id: UUID, values: Values) -> Write:
    return Write(table, updating(table, tuple(values)), {**values, "row_id": id})


def deleted_row(table: Table, id: UUID) -> Write:
    return Write(table, _deleting(table), {"id": id})


async def insert_row(tx: Transaction, table: Table, values: Values) -> None:
    await tx.write(new_row(table, values))


async def update_row(tx: Transaction, table: Table, id: UUID, values: Values) -> None:
    await tx.write(changed_row(table, id, values))


async def upsert_rows(
    tx: Transaction, table: Table, unique: tuple[str, ...], rows: Sequence[Values]
) -> None:
    if rows:
        await tx.run_many(_upserting(table, unique, tuple(rows[0])), rows)


async def delete_row(tx: Transaction, table: Table, id: UUID) -> bool:
    return bool(await tx.fetch(_deleting(table), {"id": id}))


async def row_exists(tx: Transaction, table: Table, id: UUID, *, lock: bool = False) -> bool:
    return bool(await tx.fetch(_finding(table, lock), {"id": id}))
