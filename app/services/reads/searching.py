"""A search by text and criteria, over any view of people."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache
from typing import Any

from app.db.statements import Row
from app.domain.criteria import Criteria
from app.policies import search
from app.policies.search import SORT_FIELDS, MarketSort, TestShape, TextQuery
from app.policies.views import View, Viewer
from app.services.reads.exchange import rates_for
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session

_ALWAYS_KNOWN = (MarketSort.NEWEST, MarketSort.NAME)


@dataclass(frozen=True, slots=True)
class Search:
    text: str | None = None
    criteria: Criteria = field(default_factory=Criteria)
    sort: MarketSort | None = None
    descending: bool | None = None

    @property
    def needs_asking(self) -> bool:
        return self.sort is MarketSort.ASKING or self.criteria.max_asking is not None


@lru_cache(256)
def _pager(
    view_of: Callable[[Viewer], View],
    viewer: Viewer,
    row_class: Any,
    word_count: int | None,
    tests: tuple[TestShape, ...],
    sort: MarketSort | None,
    descending: bool,
) -> Pager[Any]:
    view = view_of(viewer)
    filters = search.passing(view, tests)
    if word_count is not None:
        filters.append(search.matching_text(view))
    if sort is None:
        keys = [search.remoteness(view, word_count or 0), view["id"]]
        return Pager(view, row_class, "BEST", keys, filters=filters)
    sorted_by = [view[name] for name in SORT_FIELDS[sort]]
    keys, sparse = (sorted_by, []) if sort in _ALWAYS_KNOWN else ([], sorted_by)
    return Pager(
        view,
        row_class,
        sort,
        [*keys, view["id"]],
        sparse=sparse,
        # The youngest were born last.
        descending=descending != (sort is MarketSort.AGE),
        filters=filters,
    )


async def run(
    session: Session,
    view_of: Callable[[Viewer], View],
    row_class: Callable[..., Row],
    wanted: Search,
    request: PageRequest,
    usual_sort: MarketSort = MarketSort.NEWEST,
) -> Page[Row]:
    text = TextQuery.parse(wanted.text)
    criteria = wanted.criteria.checked()
    tests = [test for test in criteria.tests(await rates_for(session, criteria)) if test.required]
    sort = wanted.sort or (None if text else usual_sort)
    pager = _pager(
        view_of,
        session.viewer,
        row_class,
        len(text.words) if text else None,
        tuple((test.criterion, test.operator) for test in tests),
        sort,
        sort is MarketSort.NEWEST if wanted.descending is None else wanted.descending,
    )
    values = search.operands(tests) | (text.values() if text else {})
    return await pager.page(session, request, **values)
