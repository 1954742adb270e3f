"""Scores every listing for a need, and names the few that come next."""

from collections import Counter
from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from dataclasses import dataclass
from heapq import nsmallest
from itertools import chain, groupby, islice
from operator import attrgetter
from typing import Any
from uuid import UUID

from sqlalchemy import ClauseElement, and_, case, literal

from app.db.statements import ID, among, as_tuple, only, statement
from app.domain.criteria import Criteria, Test
from app.domain.matching import score_of
from app.policies import search
from app.policies.listings import listings
from app.policies.people import squads
from app.policies.search import TestShape
from app.policies.views import Viewer
from app.services.reads.searching import Search, Shape, prepare
from app.services.sessions import Session


@dataclass(frozen=True, slots=True)
class Ranking:
    # How many listings have each score.
    scores: Counter[int]
    # Among them are the next so many, by score from the highest and then by id.
    ids: list[UUID]
    # In which to read them.
    session: Session


@statement(only)
def _roster(viewer: Viewer) -> ClauseElement:
    view = squads(viewer)
    return view.select(view.value("id")).where(view.value("squad_id") == ID)


@statement(as_tuple, replanned=True)
def _criteria_met(shape: Shape, criteria: tuple[tuple[TestShape, ...], ...]) -> ClauseElement:
    """Its operands are those of the required tests, and then those of each criterion."""
    view = shape.view
    passed = iter(search.passing(view, [*shape.tests, *chain(*criteria)]))
    required = list(islice(passed, len(shape.tests)))
    each = (case((and_(*islice(passed, len(tests))), 1), else_=0) for tests in criteria)
    met: Any = sum(each, literal(0))
    outside = ~among(view.value("professional_id")).self_group()
    return view.select(met, view.value("id")).where(*required, outside)


@asynccontextmanager
async def rank(
    session: Session,
    wanted: Criteria,
    tests: Sequence[Test],
    club_id: UUID | None,
    count: int,
    after: tuple[int, UUID] | None,
) -> AsyncIterator[Ranking]:
    """Of those that meet the required criteria, outside the club's roster."""
    criteria = [list(its) for _, its in groupby(tests, attrgetter("criterion"))]
    required = await prepare(session, listings, Search(criteria=wanted))
    roster = await session.fetch(_roster(session.viewer), id=club_id) if club_id else []
    last_score, last_id = after or (101, UUID(int=0))
    scores: Counter[int] = Counter()
    async with required.in_index(session) as found:
        if found:
            outside = found.rows.about(b"".join(id.bytes for id in roster), False)
            ids: list[UUID] = []
            for met, rows in reversed(list(enumerate(outside.by_criteria_met(criteria)))):
                scores[score := score_of(met, len(criteria))] = len(rows)
                if score <= last_score and len(ids) <= count:
                    start = [last_id] if score == last_score else None
                    ids += rows.leading(count, ["id"], False, start).ids()
            yield Ranking(scores, ids, found.session)
            return
    shapes = tuple(tuple(test.shape for test in its) for its in criteria)
    values = search.operands([*required.tests, *tests])
    met_by = await session.fetch(_criteria_met(required.shape, shapes), ids=roster, **values)
    ranked = [(-score_of(met, len(criteria)), id) for met, id in met_by]
    scores.update(-negated for negated, _ in ranked)
    following = (each for each in ranked if each > (-last_score, last_id))
    yield Ranking(scores, [id for _, id in nsmallest(count, following)], session)
