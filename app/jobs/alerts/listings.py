"""A new listing tells the clubs whose needs it meets, and those that watch him."""

from collections.abc import AsyncIterator
from dataclasses import dataclass
from typing import Any
from uuid import UUID

from sqlalchemy import ClauseElement, bindparam, select

from app.db import tables
from app.db.columns import Texts
from app.db.log import taking_announcements
from app.db.statements import among, as_tuple, only, statement
from app.db.tables.needs import admitted_by_need
from app.domain.criteria import Criteria, Criterion
from app.domain.events import Announced, Event, EventType
from app.domain.matching import alert_tests, meets_all
from app.policies.audiences import ANY_CLUB
from app.policies.listings import listings
from app.policies.needs import alerting_needs
from app.services.reads import exchange
from app.services.reads.batches import rows_among
from app.services.reads.facts import ListingFacts, facts_of
from app.services.sessions import Session

# Requests wait while one batch of needs is tried on one of listings.
_LISTINGS_AT_ONCE = 50
_NEEDS_AT_ONCE = 200
_entry = tables.shortlist_entry


@dataclass(slots=True)
class _Wish:
    id: UUID
    club_id: UUID
    criteria: Criteria


@statement(only)
def _worth_trying() -> ClauseElement:
    """Every need that such people could meet, and some more. It only spares reading the rest."""
    need = tables.need
    admits = (
        admitted_by_need(criterion).bool_op("?|")(bindparam(criterion.lower(), type_=Texts))
        for criterion in (Criterion.POSITION, Criterion.NATIONALITY)
    )
    return select(need.c.id).where(need.c.alerts, need.c.closed_as.is_(None), *admits)


@statement(_Wish)
def _wishes() -> ClauseElement:
    view = alerting_needs()
    return rows_among(view, _Wish).order_by(view.value("id"))


async def _wishes_for(session: Session, rows: list[Any]) -> AsyncIterator[list[_Wish]]:
    position = {"*", *(row.position for row in rows if row.position)}
    nationality = {"*", *(country for row in rows for country in row.nationalities)}
    ids = sorted(await session.fetch(_worth_trying(), position=position, nationality=nationality))
    for start in range(0, len(ids), _NEEDS_AT_ONCE):
        yield await session.fetch(_wishes(), ids=ids[start : start + _NEEDS_AT_ONCE])


@statement(ListingFacts)
def _listed() -> ClauseElement:
    view = listings(ANY_CLUB.role)
    return rows_among(view, ListingFacts).order_by(view.value("published_at"))


@statement(as_tuple)
def _watchers() -> ClauseElement:
    return select(_entry.c.professional_id, _entry.c.club_id).where(among(_entry.c.professional_id))


def _of_listing(what: EventType, club_id: UUID, row: Any, need_id: UUID | None = None) -> Event:
    return Event(
        what, (club_id,), professional_id=row.professional_id, listing_id=row.id, need_id=need_id
    )


async def of_new_listings(session: Session) -> list[Event] | None:
    ids = await session.fetch(taking_announcements(Announced.LISTING, _LISTINGS_AT_ONCE))
    if not ids:
        return None
    rows = await session.fetch(_listed(), ids=ids)
    if not rows:
        return []
    watchers = await session.fetch(_watchers(), ids=[row.professional_id for row in rows])
    events = [
        _of_listing(EventType.SHORTLISTED_PERSON_LISTED, club_id, row)
        for row in rows
        for person_id, club_id in watchers
        if person_id == row.professional_id and club_id != row.owner_id
    ]
    known = [(row, facts_of(row)) for row in rows]
    async for wishes in _wishes_for(session, rows):
        rates = await exchange.rates_for(session, *(wish.criteria for wish in wishes))
        for wish in wishes:
            tests = alert_tests(wish.criteria, rates)
            events += [
                _of_listing(EventType.LISTING_MATCHED, wish.club_id, row, wish.id)
                for row, facts in known
                if not row.is_on_roster_of(wish.club_id) and meets_all(tests, facts)
            ]
    return events
