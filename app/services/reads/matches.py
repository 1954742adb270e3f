"""Suggestions both ways, from no more than the viewer sees."""

from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.statements import statement
from app.domain.criteria import Criteria, evaluate
from app.domain.limits import MAX_MATCH_CANDIDATES
from app.domain.matching import Match, Squad, with_percentiles
from app.policies.listings import listings
from app.policies.search import MarketSort
from app.policies.views import Viewer
from app.services.reads import exchange, facts, needs, own_people, professionals
from app.services.reads.batches import rows_among
from app.services.reads.facts import ListingFacts, facts_of
from app.services.reads.need_ranking import rank
from app.services.reads.paging import Page, PageRequest
from app.services.reads.professionals import ProfessionalRow
from app.services.reads.ranking import page_of, start_of
from app.services.reads.searching import Search
from app.services.sessions import Session

_KINDS = int, UUID, UUID


@dataclass(frozen=True, slots=True)
class _Candidates(PageRequest):
    @property
    def size(self) -> int:
        return MAX_MATCH_CANDIDATES


def _best_first(match: Match) -> tuple[int, UUID, UUID]:
    return -match.score, match.need_id, match.listing_id or match.professional_id


@statement(ListingFacts)
def _listing_facts(viewer: Viewer) -> ClauseElement:
    return rows_among(listings(viewer), ListingFacts)


async def people_for(
    session: Session,
    need_id: UUID,
    sort: MarketSort | None,
    descending: bool | None,
    request: PageRequest,
) -> Page[ProfessionalRow] | None:
    (need,) = await needs.by_ids(session, [need_id])
    if need is None:
        return None
    wanted = Search(None, need.criteria, sort, descending)
    return await professionals.search(session, wanted, request)


async def for_need(session: Session, need_id: UUID, request: PageRequest) -> Page[Match] | None:
    (need,) = await needs.by_ids(session, [need_id])
    if need is None:
        return None
    start = start_of(request, "FOR_NEED", _KINDS)
    after = (-start[0], start[2]) if start else None
    tests = list(need.criteria.tests(await exchange.rates_for(session, need.criteria)))
    async with rank(session, need.criteria, tests, need.club_id, request.size + 1, after) as ranked:
        rows = await ranked.session.fetch(_listing_facts(session.viewer), ids=ranked.ids)
    matches = [
        Match(need.id, row.professional_id, row.id, evaluate(tests, facts_of(row))) for row in rows
    ]
    with_percentiles(matches, ranked.scores)
    return page_of(matches, _best_first, _KINDS, "FOR_NEED", request, ranked.scores.total())


async def for_squad(
    session: Session, professional_id: UUID | None, request: PageRequest
) -> Page[Match]:
    ids = [professional_id] if professional_id else await own_people.held_or_represented(session)
    board = (await needs.board(session, None, Criteria(), _Candidates())).nodes if ids else []
    rates = await exchange.rates_for(session, *(need.criteria for need in board))
    asked = [list(need.criteria.tests(rates)) for need in board]
    people = await facts.of_people(session, ids, {t.criterion for tests in asked for t in tests})
    squad = Squad([facts_of(row) for row in people])
    matches = [
        Match(need.id, people[at].id, None, results)
        for need, tests in zip(board, asked, strict=True)
        for at, results in squad.fitting(tests)
        if not people[at].is_on_roster_of(need.club_id)
    ]
    return page_of(with_percentiles(matches), _best_first, _KINDS, "FOR_SQUAD", request)
