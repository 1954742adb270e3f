"""Keyset pages: rows with a visible sort value first, then the empty and withheld ones by id."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Any, Generic
from uuid import UUID

from sqlalchemy import (
    ColumnElement,
    Select,
    Uuid,
    and_,
    bindparam,
    column,
    func,
    null,
    select,
    true,
    tuple_,
)

from app.db.statements import IDS, Condition, Row, Statement, among, as_tuple, row_builder
from app.domain.limits import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE
from app.domain.refusals import invalid
from app.policies.views import Guarded, View
from app.services.reads import cursors
from app.services.sessions import Session


@dataclass(frozen=True, slots=True)
class PageRequest:
    first: int | None = None
    after: str | None = None

    @property
    def size(self) -> int:
        if self.first is None:
            return DEFAULT_PAGE_SIZE
        if not 0 <= self.first <= MAX_PAGE_SIZE:
            raise invalid(f"A page holds from 0 to {MAX_PAGE_SIZE} rows.", "first")
        return self.first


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
    counted = {count: await count() for count in {page.count for page in pages}}
    return [counted[page.count].get(page.parent_id, 0) for page in pages]


class Pager(Generic[Row]):
    """One list in one order. Built once for each shape, it compiles its statements on demand."""

    def __init__(
        self,
        view: View,
        row_class: Callable[..., Row],
        order: str,
        keys: Sequence[Guarded],
        *,
        descending: bool = False,
        sparse: Sequence[Guarded] = (),
        filters: Sequence[Condition] = (),
        parent: str | None = None,
    ) -> None:
        """`keys` end in a unique one. `sparse` keys come before them and may be empty."""
        self._view, self._row_class, self._filters = view, row_class, filters
        self._order = f"{order}{'-' if descending else '+'}"
        self._keys, self._sparse, self._descending = keys, sparse, descending
        self._parent = view[parent] if parent else None
        self._kinds = tuple(key.sort_key.type.python_type for key in (*sparse, *keys))

    async def page(self, session: Session, request: PageRequest, **values: Any) -> Page[Row]:
        size, start = request.size, self._start(request)
        rows: list[tuple[Any, ...]] = []
        in_empties = start is not None and None in start
        if not in_empties:
            rows = await self._fetch(session, False, start, size, values)
        if self._sparse and len(rows) <= size:
            rows += await self._fetch(session, True, start if in_empties else None, size, values)
        return self._page(rows, request, self._counter(session, values), None)

    async def page_each(
        self, session: Session, parent_ids: Sequence[UUID], request: PageRequest
    ) -> list[Page[Row]]:
        """The same page of each parent's list, in one statement."""
        values = {"ids": set(parent_ids)}
        rows: dict[UUID, list[tuple[Any, ...]]] = {id: [] for id in parent_ids}
        for row in await self._fetch(session, False, self._start(request), request.size, values):
            rows[row[2]].append(row)
        count = self._counter(session, values)
        return [self._page(rows[id], request, count, id) for id in parent_ids]

    def _start(self, request: PageRequest) -> tuple[Any, ...] | None:
        after = request.after
        return None if after is None else cursors.decode(after, self._order, self._kinds)

    def _page(
        self, rows: list[tuple[Any, ...]], request: PageRequest, count: Any, parent_id: UUID | None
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
        if self._parent is None:
            return Statement(
                self._view.select(null(), func.count()).where(*self._filters), as_tuple
            )
        parent = self._parent.value
        counts = self._view.select(parent, func.count()).where(among(parent), *self._filters)
        return Statement(counts.group_by(parent), as_tuple)

    async def _fetch(
        self,
        session: Session,
        empties: bool,
        start: tuple[Any, ...] | None,
        size: int,
        values: dict[str, Any],
    ) -> list[tuple[Any, ...]]:
        compiled = _compiled(self, empties, start is not None, size)
        after = {f"after_{at}": key for at, key in enumerate(start or ())}
        return await session.fetch(compiled, **values, **after)

    def compile(self, empties: bool, resumed: bool, size: int) -> Statement[tuple[Any, ...]]:
        every_key = [key.sort_key for key in (*self._sparse, *self._keys)]
        skipped = len(self._sparse) if empties else 0
        keys = every_key[skipped:]
        known = and_(true(), *(key.is_known for key in self._sparse))
        rows = self._view.rows(self._row_class).where(*self._filters)
        rows = rows.where(known.is_not(True) if empties else known)
        if resumed:
            bounds = [bindparam(f"after_{at}", type_=key.type) for at, key in enumerate(every_key)]
            here, there = tuple_(*keys), tuple_(*bounds[skipped:])
            rows = rows.where(here < there if self._descending else here > there)
        width = len(rows.selected_columns)
        labelled = [key.label(f"key_{at}") for at, key in enumerate(keys)]
        # A constant limit lets a generic plan see that walking an index will do.
        rows = rows.add_columns(*labelled).limit(size + 1)
        rows = rows.order_by(*(key.desc() if self._descending else key for key in keys))
        row_class, padding, end = self._row_class, (None,) * skipped, width + len(keys)
        build = row_builder(row_class)

        def make(*columns: Any) -> tuple[Any, ...]:
            return build(*columns[:width]), padding + columns[width:end], *columns[end:]

        return Statement(self._for_each_parent(rows, len(keys)), make)

    def _for_each_parent(self, rows: Select[*tuple[Any, ...]], key_count: int) -> Any:
        if self._parent is None:
            return rows
        parent = func.unnest(IDS).table_valued(column("id", Uuid)).render_derived("parent")
        each = rows.where(self._parent.value == parent.c.id).correlate(parent).lateral()
        keys: list[ColumnElement[Any]] = [each.c[f"key_{at}"] for at in range(key_count)]
        ordered = (key.desc() if self._descending else key for key in keys)
        return select(each, parent.c.id).join_from(parent, each, true()).order_by(*ordered)


# One bound for all lists together, since callers choose the shapes.
_compiled = lru_cache(512)(Pager.compile)
