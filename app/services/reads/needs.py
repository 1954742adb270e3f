"""Reading needs."""

from dataclasses import replace
from functools import cache, lru_cache
from uuid import UUID

from sqlalchemy import ClauseElement, and_

from app.db.statements import Statement, only, statement
from app.domain.criteria import Criteria
from app.domain.needs import Need, NeedState
from app.domain.refusals import not_found
from app.policies import names, need_search
from app.policies.names import TextQuery
from app.policies.need_search import UNSEARCHED
from app.policies.needs import is_open, needs, own_needs
from app.policies.search import TestShape
from app.policies.views import Viewer
from app.services.reads.batches import Ids, one_each, rows_among
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.reads.searching import Search
from app.services.reads.stretches import Sieve, Stretch
from app.services.sessions import Session


@statement(Need)
def _by_ids(viewer: Viewer) -> ClauseElement:
    return rows_among(needs(viewer), Need)


async def by_ids(session: Session, ids: Ids) -> list[Need | None]:
    return await one_each(session, _by_ids(session.viewer), ids)


async def find(session: Session, id: UUID, argument: str = "needId") -> Need:
    if need := (await by_ids(session, [id]))[0]:
        return need
    raise not_found("need", argument)


@lru_cache(256)
def _board(viewer: Viewer, by_text: bool, shapes: tuple[TestShape, ...]) -> Pager[Need]:
    view = need_search.searched(viewer, shapes)
    filters = [is_open(view), *need_search.wanting(view, shapes)]
    if by_text:
        filters.append(names.matching(view))
    keys = [view["published_at"], view["id"]]
    return Pager(view, Need, "BOARD", keys, descending=True, filters=filters)


async def board(
    session: Session, text: str | None, criteria: Criteria, request: PageRequest
) -> Page[Need]:
    words = TextQuery.parse(text)
    tests = [test for test in criteria.checked().tests() if test.required]
    values = need_search.operands(tests) | (words.values() if words else {})
    shapes = tuple(test.shape for test in tests)
    return await _board(session.viewer, words is not None, shapes).page(session, request, **values)


async def search(session: Session, wanted: Search, request: PageRequest) -> Page[Need]:
    """As one kind among others, so criteria that do not apply to needs are passed over."""
    criteria = replace(wanted.criteria, preferred=(*wanted.criteria.preferred, *UNSEARCHED))
    return await board(session, wanted.text, criteria, request)


@lru_cache(256)
def _open(viewer: Viewer, shapes: tuple[TestShape, ...]) -> Statement[int]:
    view = need_search.searched(viewer, shapes)
    wanted = *need_search.wanting(view, shapes), *need_search.indexed_by_position(view, shapes)
    # With no criteria, the usual plan reads one index and not the table.
    return Statement(view.count().where(is_open(view), *wanted), only, replanned=bool(shapes))


async def count_open(session: Session, criteria: Criteria) -> int:
    tests = list(criteria.checked().tests())
    counting = _open(session.viewer, tuple(test.shape for test in tests))
    return int(*await session.fetch(counting, **need_search.operands(tests)))


@cache
def _own(viewer: Viewer, state: NeedState | None) -> Pager[Need]:
    view = own_needs(viewer)
    keys = [view["created_at"], view["id"]]
    if state is None:
        return Pager(view, Need, "OWN_NEEDS", keys, descending=True)
    in_state = view.value("state") == state.value
    sifted = Stretch(keys, sieve=Sieve(view["id"].table, and_(view.allowed, in_state)))
    return Pager(view, Need, "OWN_NEEDS", [sifted], descending=True, counted=in_state)


async def own(session: Session, state: NeedState | None, request: PageRequest) -> Page[Need]:
    return await _own(session.viewer, state).page(session, request)
