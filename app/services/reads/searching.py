"""A search by text and criteria, over any view of people or clubs."""

from collections.abc import Callable
from dataclasses import dataclass, field, replace
from functools import lru_cache
from typing import Any

from app.db.statements import Condition, Row
from app.domain.criteria import Criteria, Criterion, Operator, Test
from app.policies import names, search
from app.policies.listings import listings
from app.policies.names import TextQuery
from app.policies.search import MarketSort, TestShape
from app.policies.views import View, Viewer
from app.services.reads import orders
from app.services.reads.exchange import rates_for
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.reads.stretches import Sieve
from app.services.sessions import Session

ViewOf = Callable[[Viewer], View]
_ONE_POSITION = Criterion.POSITION, Operator.IS


@dataclass(frozen=True, slots=True)
class Search:
    text: str | None = None
    criteria: Criteria = field(default_factory=Criteria)
    sort: MarketSort | None = None
    descending: bool | None = None

    @property
    def needs_asking(self) -> bool:
        return self.sort is MarketSort.ASKING or self.criteria.max_asking is not None


@dataclass(frozen=True, slots=True)
class Shape:
    """What a search's statements depend on. It holds none of the caller's values."""

    view_of: ViewOf
    viewer: Viewer
    tests: tuple[TestShape, ...]
    word_count: int | None
    is_short: bool

    @property
    def view(self) -> View:
        return self.view_of(self.viewer)

    def walks_one_index(self, sort: MarketSort | None) -> bool:
        """Whatever the values are, so that one plan serves them all."""
        by_position = self.view_of is listings and self.tests == (_ONE_POSITION,)
        is_plain = self.word_count is None and (by_position or not self.tests)
        return is_plain and sort is MarketSort.NEWEST

    @property
    def sieve(self) -> Sieve | None:
        is_narrow = self.word_count is not None and not self.is_short
        return orders.by_name(self.view) if is_narrow else None

    @property
    def filters(self) -> list[Condition]:
        """Those beside the sieve."""
        by_text = [names.matching(self.view)] if self.is_short else []
        return [*search.passing(self.view, self.tests), *by_text]


def _simplest(test: Test) -> Test:
    """An index gives the rows of one position in order, but not those of a list of one."""
    if test.criterion is Criterion.POSITION and len(test.operand) == 1:
        return replace(test, operator=Operator.IS, operand=test.operand[0])
    return test


async def prepare(
    session: Session, view_of: ViewOf, wanted: Search
) -> tuple[Shape, dict[str, Any]]:
    text = TextQuery.parse(wanted.text)
    criteria = wanted.criteria.checked()
    every = criteria.tests(await rates_for(session, criteria))
    tests = [_simplest(test) for test in every if test.required]
    shape = Shape(
        view_of,
        session.viewer,
        tuple((test.criterion, test.operator) for test in tests),
        len(text.words) if text else None,
        bool(text and text.is_short),
    )
    return shape, search.operands(tests) | (text.values() if text else {})


@lru_cache(256)
def _pager(shape: Shape, row_class: Any, sort: MarketSort | None, descending: bool) -> Pager[Any]:
    view, order = shape.view, sort or "BEST"
    # The youngest were born last.
    descending = descending != (sort is MarketSort.AGE)
    if sort is None:
        stretches = orders.best_first(view, shape.word_count or 0, shape.is_short)
        filters = search.passing(view, shape.tests)
    else:
        stretches = orders.sorted_by(view, sort, shape.sieve, shape.viewer, descending)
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


async def run(
    session: Session,
    view_of: ViewOf,
    row_class: Callable[..., Row],
    wanted: Search,
    request: PageRequest,
    usual_sort: MarketSort = MarketSort.NEWEST,
) -> Page[Row]:
    shape, values = await prepare(session, view_of, wanted)
    sort = wanted.sort or (usual_sort if shape.word_count is None else None)
    descending = sort is MarketSort.NEWEST if wanted.descending is None else wanted.descending
    # The best matches always come first.
    pager = _pager(shape, row_class, sort, descending and sort is not None)
    return await pager.page(session, request, **values)
