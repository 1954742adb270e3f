"""What the index found. It only names a page's rows: the policy's own SQL then reads them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache
from operator import itemgetter
from typing import Any
from uuid import UUID

from sqlalchemy import ClauseElement, select

from app.db.search_changes import packed
from app.db.selections import below
from app.db.statements import Row, Statement, only, statement
from app.domain.criteria import Test
from app.policies import names
from app.policies.search import SORT_FIELDS
from app.policies.views import Viewer, ViewOf
from app.services.reads import cursors
from app.services.reads.batches import rows_among
from app.services.reads.index.rows import Rows
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session

# More rows than this tie only where names begin with the same 16 bytes.
_MOST_TIES = 1_000
_KEYS = (*(name for fields in SORT_FIELDS.values() for name in fields), "moved_on", "id")


@statement(only)
def _named(view_of: ViewOf, viewer: Viewer) -> ClauseElement:
    view = view_of(viewer)
    return select(packed(select(view["sort_name"].table.c.id).where(names.matching(view))))


@lru_cache(128)
def _with_keys(view_of: ViewOf, viewer: Viewer, row_class: Any) -> tuple[list[str], Statement[Any]]:
    """With the keys of every order, so that one statement serves them all."""
    view = view_of(viewer)
    keys = [name for name in _KEYS if name in view.fields]
    rows = rows_among(view, row_class).add_columns(*(view.value(k).label(f"key_{k}") for k in keys))
    return keys, Statement(rows, row_class, beside=len(keys))


@dataclass(frozen=True, slots=True)
class Found:
    view_of: ViewOf
    rows: Rows
    # In the snapshot that the rows belong to.
    session: Session

    async def matching(self, tests: Iterable[Test], text: dict[str, str]) -> "Found":
        rows = self.rows
        if text:
            (people,) = await self.session.fetch(_named(self.view_of, self.session.viewer), **text)
            rows = rows.about(people)
        for test in tests:
            rows = rows.passing(test)
        return replace(self, rows=rows)

    async def page(
        self, pager: Pager[Row], fields: tuple[str, ...], request: PageRequest
    ) -> Page[Row] | None:
        """The page that the pager would give, whose order is by those fields and then by id."""
        fields, start, total = (*fields, "id"), pager.start(request), len(self.rows)
        try:
            leading = self.rows.leading(request.size + 1, fields, pager.descending, start)
        except (ValueError, OverflowError):
            raise cursors.bad_cursor() from None
        if len(leading) > request.size + _MOST_TIES:
            return None
        keys, reading = _with_keys(self.view_of, self.session.viewer, pager.row_class)
        reading = reading.narrowed(below(request.selection, "nodes", "edges.node"))
        read = await self.session.fetch(reading, ids=leading.ids()) if len(leading) else []
        in_order = itemgetter(*map(keys.index, fields))

        def rank(values: tuple[Any, ...]) -> tuple[Any, ...]:
            """Empty values come last either way."""
            is_empty = values[0] is None
            return is_empty != pager.descending, values[-1:] if is_empty else values

        rows = [(row, in_order(values)) for row, values in read]
        if start:
            passed = rank(start).__gt__ if pager.descending else rank(start).__lt__
            rows = [each for each in rows if passed(rank(each[1]))]
        rows.sort(key=lambda each: rank(each[1]), reverse=pager.descending)

        async def count() -> dict[UUID | None, int]:
            return {None: total}

        return pager.page_of(rows, request, count)
