"""A search by text and criteria, over any view of people or clubs."""

from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import TYPE_CHECKING, Any
from uuid import UUID

from sqlalchemy import ClauseElement, select

from app.db.statements import Condition, Row, only, statement
from app.domain.criteria import Criteria, Criterion, Operator, Test
from app.domain.parties import CLUB_ROLES
from app.policies import names, search
from app.policies.listings import listings
from app.policies.names import TextQuery
from app.policies.search import SORT_FIELDS, MarketSort, TestShape
from app.policies.views import View, Viewer, ViewOf
from app.services.reads import index, orders
from app.services.reads.exchange import rates_for
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.reads.stretches import Sieve
from app.services.sessions import Session

if TYPE_CHECKING:
    from app.services.reads.index.found import Found

_ONE_POSITION = Criterion.POSITION, Operator.IS
# Sorting so many takes as long as walking a large market until a page of them is met.
_FEW_NAMES = 3_000


@dataclass(frozen=True, slots=True)
class Search:
    text: str | None = None
    criteria: Criteria = field(default_factory=Criteria)
    sort: MarketSort | None = None
    descending: bool | None = None
    # Words of the text that a name need not have.
    optional: frozenset[str] = frozenset()


@dataclass(frozen=True, slots=True)
class Shape:
    """What a search's statements depend on. It holds none of the caller's values."""

    view_of: ViewOf
    viewer: Viewer
    tests: tuple[TestShape, ...] = ()
    word_count: int | None = None
    is_short: bool = False

    @property
    def view(self) -> View:
        return self.view_of(self.viewer)

    def walks_one_index(self, sort: MarketSort | None) -> bool:
        """Whatever the values are, one index has the rows in order, and most of them pass."""
        if self.word_count is not None:
            return False
        if self.view_of is not listings:
            return not self.tests and sort in orders.ALWAYS_KNOWN
        sees_most = self.viewer in CLUB_ROLES
        return sees_most and self.tests in ((), (_ONE_POSITION,)) and sort is MarketSort.NEWEST

    def needs_index(self, sort: MarketSort | None) -> bool:
        """SQL is as quick where it can stop at a full page. Names it finds by its own index."""
        if self.word_count is None:
            return not self.walks_one_index(sort)
        if sort is None:
            return bool(self.tests) or (self.is_short and self.view_of is listings)
        return bool(self.tests) or sort not in orders.ALWAYS_KNOWN

    @property
    def sieve(self) -> Sieve | None:
        is_narrow = self.word_count is not None and not self.is_short
        return orders.by_name(self.view) if is_narrow else None

    @property
    def filters(self) -> list[Condition]:
        """Those beside the sieve."""
        by_text = [names.matching(self.view)] if self.is_short else []
        return [*search.passing(self.view, self.tests), *by_text]


@dataclass(frozen=True, slots=True)
class Prepared:
    shape: Shape
    tests: list[Test]
    text: TextQuery | None

    @property
    def values(self) -> dict[str, Any]:
        """For the shape's statements."""
        return search.operands(self.tests) | (self.text.values() if self.text else {})

    @asynccontextmanager
    async def in_index(self, session: Session) -> AsyncIterator["Found | None"]:
        async with index.consult(session, self.shape.view_of) as seen:
            yield seen and await seen.matching(self.tests, self.text)


def _simplest(test: Test) -> Test:
    """An index gives the rows of one position in order, but not those of a list of one."""
    if test.criterion is Criterion.POSITION and len(test.operand) == 1:
        return replace(test, operator=Operator.IS, operand=test.operand[0])
    return test


async def prepare(session: Session, view_of: ViewOf, wanted: Search) -> Prepared:
    text = TextQuery.parse(wanted.text, wanted.optional)
    criteria = wanted.criteria.checked()
    every = criteria.tests(await rates_for(session, criteria))
    tests = [_simplest(test) for test in every if test.required]
    shape = Shape(
        view_of,
        session.viewer,
        tuple(test.shape for test in tests),
        len(text.words) if text else None,
        bool(text and text.is_short),
    )
    return Prepared(shape, tests, text)


@statement(only)
def _begins_few(view_of: ViewOf, viewer: Viewer) -> ClauseElement:
    """The planner cannot tell. It only chooses between two ways to the same rows."""
    sieve = orders.by_name(view_of(viewer), "begun")
    begun = select(sieve.table.c.id).where(sieve.condition).offset(0).subquery()
    return select(~select(begun).offset(_FEW_NAMES).exists())


@lru_cache(256)
def _pager(
    shape: Shape, row_class: Any, sort: MarketSort | None, descending: bool, is_rare: bool = False
) -> Pager[Any]:
    view, order = shape.view, sort or "BEST"
    # The youngest were born last.
    descending = descending != (sort is MarketSort.AGE)
    if sort is None:
        stretches = orders.best_first(view, shape.word_count or 0, shape.is_short, is_rare)
        filters = search.passing(view, shape.tests)
    else:
        stretches = orders.sorted_by(view, sort, shape.sieve)
        filters = shape.filters
    return Pager(
        view,
        row_class,
        order,
        stretches,
        descending=descending,
        filters=filters,
        counted=None if shape.word_count is None else names.matching(view),
        replanned=not shape.walks_one_index(sort),
    )


@lru_cache(256)
def _pager_of_found(shape: Shape, row_class: Any) -> Pager[Any]:
    stretches = orders.best_of_found(shape.view, shape.word_count or 0, shape.is_short)
    return Pager(shape.view, row_class, "BEST", stretches)


async def run(
    session: Session,
    view_of: ViewOf,
    row_class: Callable[..., Row],
    wanted: Search,
    request: PageRequest,
    usual_sort: MarketSort = MarketSort.NEWEST,
) -> Page[Row]:
    prepared = await prepare(session, view_of, wanted)
    shape = prepared.shape
    sort = wanted.sort or (usual_sort if shape.word_count is None else None)
    descending = sort is MarketSort.NEWEST if wanted.descending is None else wanted.descending
    # The best matches always come first.
    descending = descending and sort is not None
    if shape.needs_index(sort):
        async with prepared.in_index(session) as found:
            if found and sort is None and prepared.text:
                best = _pager_of_found(replace(shape, tests=()), row_class)
                return await found.best(best, prepared.text, request)
            if found and sort:
                order = _pager(Shape(view_of, shape.viewer), row_class, sort, descending)
                if page := await found.page(order, SORT_FIELDS[sort], request):
                    return page
    values, is_rare = prepared.values, False
    if shape.is_short and sort is None:
        (is_rare,) = await session.fetch(_begins_few(view_of, shape.viewer), **values)
    pager = _pager(shape, row_class, sort, descending, is_rare)
    page = await pager.page(session, request, **values)
    count_in_sql = page.count

    async def count() -> dict[UUID | None, int]:
        async with prepared.in_index(session) as found:
            if found:
                return await found.count()
        return await count_in_sql()

    return replace(page, count=count)
