"""Reading all of a view's rows, a batch at a time."""

from collections.abc import AsyncIterator, Callable
from dataclasses import dataclass
from functools import cache
from typing import Any

from app.db.statements import Statement, only
from app.policies.views import PARTY, View, Viewer
from app.services.reads.batches import rows_among
from app.services.sessions import Session

_BATCH = 500


@dataclass(frozen=True)
class Rows:
    """`own` names the field that must be the club's id, where the view also shows others' rows."""

    view: Callable[[Viewer], View]
    row_class: Any
    order: tuple[str, ...] = ()
    own: str | None = None

    async def __call__(self, session: Session) -> AsyncIterator[list[Any]]:
        listing, reading = _statements(self, session.viewer)
        ids = await session.fetch(listing)
        for start in range(0, len(ids), _BATCH):
            batch = ids[start : start + _BATCH]
            found = {row.id: row for row in await session.fetch(reading, ids=batch)}
            yield [found[id] for id in batch if id in found]


@cache
def _statements(rows: Rows, viewer: Viewer) -> tuple[Statement[Any], Statement[Any]]:
    view = rows.view(viewer)
    own = [view.value(rows.own) == PARTY] if rows.own else []
    ids = view.select(view.value("id")).where(*own).order_by(*map(view.value, (*rows.order, "id")))
    return Statement(ids, only), Statement(
        rows_among(view, rows.row_class).where(*own), rows.row_class
    )
