"""Reading clubs and competitions."""

from collections.abc import Collection, Sequence
from dataclasses import dataclass
from functools import partial
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.selections import EVERYTHING, Selection
from app.db.statements import statement
from app.domain.criteria import Criteria
from app.domain.names import CLUB_WORDS
from app.domain.refusals import not_found
from app.policies.market import COMPETITIONS, clubs, unmerged_clubs
from app.policies.search import MarketSort
from app.policies.views import Viewer
from app.services.reads import searching
from app.services.reads.batches import Ids, one_each, rows_among
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.reads.searching import Search
from app.services.sessions import Session


@dataclass(slots=True)
class ClubRow:
    id: UUID
    name: str
    arabic_name: str | None
    country: str
    is_member: bool
    approval_required: bool | None
    merged_into: UUID | None
    competition_id: UUID | None


@statement(ClubRow)
def _by_ids(viewer: Viewer) -> ClauseElement:
    return rows_among(clubs(viewer), ClubRow)


async def by_ids(
    session: Session, ids: Ids, selection: Selection = EVERYTHING
) -> list[ClubRow | None]:
    return await one_each(session, _by_ids(session.viewer), ids, selection)


async def unmerged(session: Session, ids: Ids) -> list[ClubRow | None]:
    return [row if row and not row.merged_into else None for row in await by_ids(session, ids)]


async def each_of(session: Session, groups: Sequence[Collection[UUID]]) -> list[list[ClubRow]]:
    rows = filter(None, await by_ids(session, list({id for group in groups for id in group})))
    by_name = sorted(rows, key=lambda row: row.name)
    return [[row for row in by_name if row.id in group] for group in groups]


_BY_MEMBERSHIP = {each: partial(unmerged_clubs, is_member=each) for each in (None, True, False)}


async def search(
    session: Session, wanted: Search, request: PageRequest, is_member: bool | None = None
) -> Page[ClubRow]:
    given = wanted.criteria
    of_clubs = Criteria(
        club_countries=given.club_countries,
        competition_ids=given.competition_ids,
        preferred=given.preferred,
    )
    view_of, wanted = _BY_MEMBERSHIP[is_member], Search(wanted.text, of_clubs, optional=CLUB_WORDS)
    return await searching.run(session, view_of, ClubRow, wanted, request, MarketSort.NAME)


@dataclass(slots=True)
class Competition:
    id: UUID
    name: str
    country: str | None


@statement(Competition)
def _competitions_by_ids() -> ClauseElement:
    return rows_among(COMPETITIONS, Competition)


async def competitions_by_ids(session: Session, ids: Ids) -> list[Competition | None]:
    return await one_each(session, _competitions_by_ids(), ids)


_BY_NAME = Pager(
    COMPETITIONS, Competition, "COMPETITIONS", [COMPETITIONS["name"], COMPETITIONS["id"]]
)


async def competitions(session: Session, request: PageRequest) -> Page[Competition]:
    return await _BY_NAME.page(session, request)


async def check_competitions(session: Session, criteria: Criteria | None) -> None:
    """For criteria that are stored, where a mistyped id would go unnoticed."""
    if criteria and not all(await competitions_by_ids(session, criteria.competition_ids)):
        raise not_found("competition", "criteria", "competitionIds")
