"""Keyset pages."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Generic
from uuid import UUID

from sqlalchemy import (
    ColumnElement,
    Select,
    Uuid,
    column,
    func,
    null,
    select,
    true,
)

from app.db.selections import ANY, EVERYTHING, Selection, below
from app.db.statements import IDS, Condition, Joins, Lent, Row, Statement, among, as_tuple
from app.domain.limits import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE
from app.domain.refusals import invalid
from app.policies.views import Guarded, View
from app.services.reads import cursors
from app.services.reads.stretches import Stretch
from app.services.sessions import Session

USED_TO_COUNT = ("count", "parent_id")


@dataclass(frozen=True, slots=True)
class PageRequest:
    first: int | None = None
    after: str | None = None
    # What is used of the page.
    selection: Selection = EVERYTHING
    joins: Joins = ()

    @property
    def needs_rows(self) -> bool:
        return not self.selection.issubset(USED_TO_COUNT)

    @property
    def of_rows(self) -> Selection:
        return below(self.selection, "nodes", "edges.node")

    @property
    def size(self) -> int:
        if self.first is None:
            return DEFAULT_PAGE_SIZE
        if not 0 <= self.first <= MAX_PAGE_SIZE:
            raise invalid(f"A page holds from 0 to {MAX_PAGE_SIZE} rows.", "first")
        return self.first

    @property
    def limit(self) -> int:
        """One more row says whether a page follows."""
        return self.size + ("page_info" in self.selection or ANY in self.selection)


@dataclass(frozen=True, slots=True)
class Edge(Generic[Row]):
    cursor: str
    node: Row


@dataclass(slots=True)
class Page(Generic[Row]):
    nodes: list[Row]
    order: str
    keys: list[tuple[Any, ...]]
    has_next_page: bool
    has_previous_page: bool
    # Counts this page's whole list, and those of the pages that were read with it.
    count: Callable[[], Awaitable[dict[UUID | None, int]]]
    parent_id: UUID | None = None
    # Kept, because aliases can ask for it many times over.
    total: int | None = None

    @property
    def edges(self) -> list[Edge[Row]]:
        pairs = zip(self.keys, self.nodes, strict=True)
        return [Edge(cursors.encode(self.order, keys), node) for keys, node in pairs]

    @property
    def page_info(self) -> "Page[Row]":
        return self

    @property
    def start_cursor(self) -> str | None:
        return cursors.encode(self.order, self.keys[0]) if self.keys else None

    @property
    def end_cursor(self) -> str | None:
        return cursors.encode(self.order, self.keys[-1]) if self.keys else None


async def total_counts(session: Session, pages: Sequence[Page[Any]]) -> list[int]:
    uncounted = [page for page in pages if page.total is None]
    counted = {count: await count() for count in {page.count for page in uncounted}}
    for page in uncounted:
        page.total = counted[page.count].get(page.parent_id, 0)
    return [page.total or 0 for page in pages]


class Pager(Generic[Row]):
    """One list in one order. Built once for each shape, it compiles its statements on demand."""

    def __init__(
        self,
        view: View,
        row_class: Callable[..., Row],
        order: str,
        keys: Sequence[Guarded] | Sequence[Stretch],
        *,
        descending: bool = False,
        filters: Sequence[Condition] = (),
        parent: str | None = None,
        counted: Condition | None = None,
        total: ColumnElement[int] | None = None,
        replanned: bool = False,
    ) -> None:
        """`keys` end in a unique one. Stretches follow each other, and `counted` is their union.

        `total` is the length of the whole list, where there is a quicker way than to count it.
        """
        self._view, self.row_class, self._filters = view, row_class, filters
        self._order, self.descending = f"{order}{'-' if descending else '+'}", descending
        plain = [key for key in keys if isinstance(key, Guarded)]
        self._stretches = [each for each in keys if isinstance(each, Stretch)] or [Stretch(plain)]
        self._parent = view[parent] if parent else None
        self._counted = [*filters, *([] if counted is None else [counted])]
        self._total, self._replanned = total, replanned
        first, *later = self._stretches
        # In a list that is planned anew or sorted, they would cost more than their own reads do.
        self._takes_joins = not (parent or replanned or later or first.sieve)
        kinds = (key.sort_key.type.python_type for key in first.keys)
        self._kinds = (*map(type, first.mark), *kinds)

    async def page(self, session: Session, request: PageRequest, **values: Any) -> Page[Row]:
        limit, start = request.limit, self.start(request)
        rows: list[tuple[Any, ...]] = []
        resumed = [start if start and each.holds(start) else None for each in self._stretches]
        for at in range(resumed.index(start), len(resumed)):
            rows += await self._fetch(session, self._stretches[at], resumed[at], request, values)
            if len(rows) >= limit:
                break
        return self.page_of(rows, request, self._counter(session, values))

    async def page_each(
        self, session: Session, parent_ids: Sequence[UUID], request: PageRequest
    ) -> list[Page[Row]]:
        """The same page of each parent's list, in one statement."""
        values = {"ids": set(parent_ids)}
        rows: dict[UUID, list[tuple[Any, ...]]] = {id: [] for id in parent_ids}
        (stretch,) = self._stretches
        found = await self._fetch(session, stretch, self.start(request), request, values)
        for row, keys in found:
            rows[keys[-1]].append((row, keys[:-1]))
        count = self._counter(session, values)
        return [self.page_of(rows[id], request, count, id) for id in parent_ids]

    async def page_across(
        self, session: Session, parent_ids: Sequence[UUID], request: PageRequest, **values: Any
    ) -> Page[Row]:
        """A page of a few parents' lists together, which reads at most a page of each."""
        values["ids"] = set(parent_ids)
        (stretch,) = self._stretches
        found = await self._fetch(session, stretch, self.start(request), request, values)

        async def count() -> dict[UUID | None, int]:
            return {None: sum((await self._counter(session, values)()).values())}

        return self.page_of([(row, keys[:-1]) for row, keys in found], request, count)

    def start(self, request: PageRequest) -> tuple[Any, ...] | None:
        if request.after is None:
            return None
        start = cursors.decode(request.after, self._order, self._kinds)
        if not any(stretch.holds(start) for stretch in self._stretches):
            raise cursors.bad_cursor()
        return start

    def page_of(
        self,
        rows: list[tuple[Any, ...]],
        request: PageRequest,
        count: Any,
        parent_id: UUID | None = None,
    ) -> Page[Row]:
        kept = rows[: request.size]
        return Page(
            nodes=[row[0] for row in kept],
            order=self._order,
            keys=[row[1] for row in kept],
            has_next_page=len(rows) > len(kept),
            has_previous_page=request.after is not None,
            count=count,
            parent_id=parent_id,
        )

    def _counter(self, session: Session, values: dict[str, Any]) -> Callable[[], Any]:
        async def count() -> dict[UUID | None, int]:
            return dict(await session.fetch(self._counting, **values))

        return count

    @cached_property
    def _counting(self) -> Statement[Any]:
        if self._total is not None:
            return Statement(select(null(), self._total), as_tuple)
        if self._parent is None:
            counting = self._view.select(null(), func.count()).where(*self._counted)
            return Statement(counting, as_tuple, replanned=self._replanned)
        parent = self._parent.value
        counts = self._view.select(parent, func.count()).where(among(parent), *self._filters)
        return Statement(counts.group_by(parent), as_tuple)

    async def _fetch(
        self,
        session: Session,
        stretch: Stretch,
        start: tuple[Any, ...] | None,
        request: PageRequest,
        values: dict[str, Any],
    ) -> list[tuple[Any, ...]]:
        if not request.needs_rows:
            return []
        joins = request.joins if self._takes_joins else ()
        lent = tuple([each for join in joins for each in join.lent])
        compiled = _compiled(self, stretch, start is not None, request.limit, lent)
        has_cursors = "edges" in request.selection or "page_info" in request.selection
        bare = not (has_cursors or self._parent)
        compiled = compiled.narrowed(request.of_rows, bare=bare, joins=joins)
        if not stretch.sieve and not compiled.replanned:
            compiled = compiled.piped
        after = {f"after_{at}": key for at, key in enumerate(start or ())}
        rows = await session.fetch(compiled, **values, **after)
        return [(row, stretch.mark + keys) for row, keys in rows] if stretch.mark else rows

    def compile(
        self, stretch: Stretch, resumed: bool, limit: int, lent: Lent = ()
    ) -> Statement[Any]:
        rows = self._view.rows(self.row_class).where(*self._filters)
        rows, keys = stretch.order(rows, self.descending, resumed)
        labelled = [key.label(f"key_{at}") for at, key in enumerate(keys)]
        # A constant limit lets a generic plan see that walking an index will do.
        rows = rows.add_columns(*labelled, *lent).limit(limit)
        # A sieve leaves the planner no choice that depends on the values.
        replanned = self._replanned and not stretch.sieve
        clause, beside = self._for_each_parent(rows, len(keys)), len(keys) + bool(self._parent)
        return Statement(clause, self.row_class, replanned=replanned, beside=beside, lent=len(lent))

    def _for_each_parent(self, rows: Select[*tuple[Any, ...]], key_count: int) -> Any:
        if self._parent is None:
            return rows
        parent = func.unnest(IDS).table_valued(column("id", Uuid)).render_derived("parent")
        each = rows.where(self._parent.value == parent.c.id).correlate(parent).lateral()
        keys: list[ColumnElement[Any]] = [each.c[f"key_{at}"] for at in range(key_count)]
        ordered = (key.desc() if self.descending else key for key in keys)
        return select(each, parent.c.id).join_from(parent, each, true()).order_by(*ordered)


# One bound for all lists together, since callers choose the shapes.
_compiled = lru_cache(512)(Pager.compile)
