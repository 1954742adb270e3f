"""One statement for the children of many parents."""

from collections import defaultdict
from collections.abc import Callable, Sequence
from typing import Any
from uuid import UUID

from sqlalchemy import Select

from app.db.selections import EVERYTHING, Selection
from app.db.statements import Row, Statement, among
from app.policies.views import View
from app.services.sessions import Session

Ids = Sequence[UUID | None]


def rows_among(view: View, row_class: Any, field: str = "id") -> Select[*tuple[Any, ...]]:
    return view.rows(row_class).where(view[field].where(among))


async def _fetch(session: Session, statement: Statement[Row], ids: Ids, values: Any) -> list[Row]:
    if not (wanted := frozenset(ids) - {None}):
        return []
    if values or session.batches is None:
        return await session.fetch(statement.piped, ids=wanted, **values)
    if (rows := session.batches.get(key := (statement, wanted))) is None:
        rows = session.batches[key] = await session.fetch(statement.piped, ids=wanted)
    return rows


async def one_each(
    session: Session, statement: Statement[Row], ids: Ids, selection: Selection = EVERYTHING
) -> list[Row | None]:
    rows: list[Any] = await _fetch(session, statement.narrowed(selection, "id"), ids, {})
    return list(map({row.id: row for row in rows}.get, ids))


async def many_each(
    session: Session,
    statement: Statement[Row],
    ids: Ids,
    parent_of: Callable[[Row], UUID],
    **values: Any,
) -> list[list[Row]]:
    by_parent: defaultdict[UUID | None, list[Row]] = defaultdict(list)
    for row in await _fetch(session, statement, ids, values):
        by_parent[parent_of(row)].append(row)
    return [by_parent[id] for id in ids]
