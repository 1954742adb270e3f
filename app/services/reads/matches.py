"""Suggestions both ways, from no more than the viewer sees."""

from dataclasses import dataclass
from uuid import UUID

from app.domain.criteria import Criteria, evaluate
from app.domain.limits import MAX_MATCH_CANDIDATES
from app.domain.matching import Match, Squad, with_percentiles
from app.policies.listings import listings
from app.services.reads import exchange, facts, needs, own_people, searching
from app.services.reads.facts import ListingFacts, facts_of
from app.services.reads.paging import Page, PageRequest
from app.services.reads.ranking import page_of
from app.services.reads.searching import Search
from app.services.sessions import Session


@dataclass(frozen=True, slots=True)
class _Candidates(PageRequest):
    @property
    def size(self) -> int:
        return MAX_MATCH_CANDIDATES


def _best_first(match: Match) -> tuple[int, UUID, UUID]:
    return -match.score, match.need_id, match.listing_id or match.professional_id


def _page(matches: list[Match], order: str, request: PageRequest) -> Page[Match]:
    return page_of(with_percentiles(matches), _best_first, (int, UUID, UUID), order, request)


async def for_need(session: Session, need_id: UUID, request: PageRequest) -> Page[Match] | None:
    (need,) = await needs.by_ids(session, [need_id])
    if need is None:
        return None
    wanted = Search(criteria=need.criteria)
    found = await searching.run(session, listings, ListingFacts, wanted, _Candidates())
    tests = list(need.criteria.tests(await exchange.rates_for(session, need.criteria)))
    matches = [
        Match(need.id, row.professional_id, row.id, evaluate(tests, facts_of(row)))
        for row in found.nodes
        if not row.is_on_roster_of(need.club_id)
    ]
    return _page(matches, "FOR_NEED", request)


async def for_squad(
    session: Session, professional_id: UUID | None, request: PageRequest
) -> Page[Match]:
    ids = [professional_id] if professional_id else await own_people.held_or_represented(session)
    people = await facts.of_people(session, ids)
    board = (await needs.board(session, None, Criteria(), _Candidates())).nodes if people else []
    rates = await exchange.rates_for(session, *(need.criteria for need in board))
    squad = Squad([facts_of(row) for row in people])
    matches = [
        Match(need.id, people[at].id, None, results)
        for need in board
        for at, results in squad.fitting(list(need.criteria.tests(rates)))
        if not people[at].is_on_roster_of(need.club_id)
    ]
    return _page(matches, "FOR_SQUAD", request)
