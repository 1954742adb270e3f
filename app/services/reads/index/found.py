"""What the index found. It only names a page's rows: the policy's own SQL then reads them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import lru_cache, reduce
from operator import itemgetter
from typing import Any
from uuid import UUID

from sqlalchemy import ClauseElement, and_, false, select

from app.db.search_changes import packed
from app.db.statements import Row, Statement, among, as_tuple, statement
from app.domain.criteria import Test
from app.policies import names
from app.policies.names import TextQuery
from app.policies.search import SORT_FIELDS
from app.policies.views import Viewer, ViewOf, opaque
from app.services.reads import cursors
from app.services.reads.batches import rows_among
from app.services.reads.index.rows import Rows
from app.services.reads.orders import BEGUN
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session

# More rows than this tie only where names begin with the same 16 bytes.
_MOST_TIES = 1_000
_KEYS = (*(name for fields in SORT_FIELDS.values() for name in fields), "moved_on", "id")


@statement(as_tuple)
def _named(view_of: ViewOf, viewer: Viewer, is_short: bool, is_one_word: bool) -> ClauseElement:
    """Those whose names are ranked, and those with a short beginning that the index cannot find."""
    view = view_of(viewer)
    id = view["sort_name"].table.c.id
    ranked, begun = names.matching(view, "ranked"), names.matching(view, "begun")
    if not is_short:
        ranked, begun = names.matching(view), false()
    elif is_one_word:
        begun = and_(among(id), opaque(begun))
    return select(packed(select(id).where(ranked)), packed(select(id).where(begun)))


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
    # In a search by text: all but those that only begin with a short one.
    ranked: Rows | None = None

    async def matching(self, tests: Iterable[Test], text: TextQuery | None) -> "Found":
        found = await self._with_name(text) if text else self
        return replace(found, rows=reduce(Rows.passing, tests, found.rows))

    async def _with_name(self, text: TextQuery) -> "Found":
        rows, letters = self.rows, text.beginning
        naming = _named(self.view_of, self.session.viewer, text.is_short, bool(letters))
        ids = rows.of_unknown_beginnings().ids("person") if letters else []
        ((people, begun),) = await self.session.fetch(naming, ids=ids, **text.values())
        ranked = rows.about(people)
        if not text.is_short:
            return replace(self, rows=ranked, ranked=ranked)
        by_letters = [rows.beginning(letters)] if letters else []
        return replace(
            self, rows=rows.within(ranked, rows.about(begun), *by_letters), ranked=ranked
        )

    async def count(self) -> dict[UUID | None, int]:
        return {None: len(self.rows)}

    async def best(self, pager: Pager[Row], text: TextQuery, request: PageRequest) -> Page[Row]:
        """The pager's stretches are `orders.best_of_found`."""
        assert self.ranked is not None
        ranked, begun = (
            self.rows.within(self.ranked),
            self.rows.within(self.ranked, is_wanted=False),
        )
        start = pager.start(request)
        after = start[-1:] if start and start[: len(BEGUN)] == BEGUN else None
        ids = begun.leading(request.size + 1, ["id"], False, after).ids()
        found = {"ids": ids, "rows": ranked.ids(), "people": ranked.ids("person")}
        page = await pager.page(self.session, request, **found, **text.values())
        return replace(page, count=self.count)

    async def page(
        self, pager: Pager[Row], fields: tuple[str, ...], request: PageRequest
    ) -> Page[Row] | None:
        """The page that the pager would give, whose order is by those fields and then by id."""
        fields, start = (*fields, "id"), pager.start(request)
        try:
            leading = self.rows.leading(request.size + 1, fields, pager.descending, start)
        except (ValueError, OverflowError):
            raise cursors.bad_cursor() from None
        if not request.needs_rows:
            return pager.page_of([], request, self.count)
        if len(leading) > request.size + _MOST_TIES:
            return None
        keys, reading = _with_keys(self.view_of, self.session.viewer, pager.row_class)
        reading = reading.narrowed(request.of_rows)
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
        return pager.page_of(rows, request, self.count)
