"""Who reads an event: the party that it is addressed to, while it sees what the event is about."""

from functools import cache
from typing import Any

from sqlalchemy import (
    CTE,
    ColumnElement,
    FromClause,
    and_,
    case,
    false,
    func,
    or_,
    select,
    true,
    tuple_,
)

from app.db import tables
from app.db.statements import Condition, among
from app.domain.events import TOLD_BY_TIER, Stream
from app.domain.parties import Role, Tier
from app.policies.audiences import is_himself
from app.policies.deals import deals, follows_deals, tier_reads
from app.policies.listings import listings
from app.policies.needs import applications, needs
from app.policies.people import people
from app.policies.views import PARTY, View, Viewer, shown, tier_reaches

_event = tables.event


def _follows(viewer: Viewer, stream: Stream) -> Condition:
    if stream is Stream.MARKET:
        return tier_reaches(viewer, Tier.SPORTING)
    return tier_reaches(viewer, Tier.BASIC) if follows_deals(viewer) else false()


def _sees(view: View, id: ColumnElement[Any], at_once: bool = False) -> Condition:
    found = view.select(view.value("id")).where(view.value("id") == id).correlate(id.table)
    # For EXISTS, the planner first hashes every row that the viewer sees.
    return or_(id.is_(None), found.exists() if at_once else found.scalar_subquery().is_not(None))


def _sees_each(view: View, id: ColumnElement[Any], *asked_of: Condition) -> Condition:
    """The same, of a column of a CTE. It asks once of each id, and in the order of their index."""
    named = select(id).where(*asked_of).correlate(None).scalar_subquery()
    seen = view.select(view.value("id")).where(among(view.value("id"), func.array(named)))
    return or_(id.is_(None), id.in_(seen.correlate(None)))


def _sees_subject_of_deal_event(viewer: Viewer, event: FromClause, in_bulk: bool) -> Condition:
    return and_(
        # News of a contract has no deal, which would end with the mandate.
        is_himself(viewer, event.c.professional_id) if viewer is Role.AGENT else true(),
        or_(
            tier_reads(viewer, event.c.leg),
            event.c.type.not_in([each.value for each in TOLD_BY_TIER]),
        ),
        # A party hears of each of its deals, but the admins of few.
        _sees(deals(viewer), event.c.deal_id, in_bulk and viewer is not Role.ADMIN),
        _sees(applications(viewer), event.c.application_id),
    )


def _sees_subject_of_alert(viewer: Viewer, event: FromClause) -> Condition:
    def sees(view: View, id: ColumnElement[Any], *asked_of: Condition) -> Condition:
        return _sees_each(view, id, *asked_of) if isinstance(event, CTE) else _sees(view, id)

    # Whoever sees a listing sees its person.
    is_unlisted = event.c.listing_id.is_(None)
    sees_person = case(
        (is_unlisted, sees(people(viewer), event.c.professional_id, is_unlisted)),
        else_=sees(listings(viewer), event.c.listing_id),
    )
    # Most old alerts are of listings that are gone, which one look-up shows. So that comes first.
    return case((sees_person, sees(needs(viewer), event.c.need_id)), else_=false())


def reads_event(viewer: Viewer, stream: Stream, event: FromClause, in_bulk: bool) -> Condition:
    """Of one that is addressed to the viewer's party, or of a copy of it.

    `in_bulk` passes the same, and is quicker for a statement that reads most of a party's.
    """
    if stream is Stream.MARKET:
        return and_(_follows(viewer, stream), _sees_subject_of_alert(viewer, event))
    return and_(_follows(viewer, stream), _sees_subject_of_deal_event(viewer, event, in_bulk))


def _is_own(stream: Stream) -> Condition:
    return and_(_event.c.party_id == PARTY, _event.c.stream == stream.value)


@cache
def events(viewer: Viewer, stream: Stream = Stream.DEALS) -> View:
    allowed = and_(_is_own(stream), reads_event(viewer, stream, _event, in_bulk=False))
    return View(_event, shown(_event, *_event.c.keys()), allowed)


def events_between(viewer: Viewer, stream: Stream, low: Any, high: Any) -> View:
    """Those of `events` with such numbers, for a statement that reads them all."""
    # The planner takes a plain range for a handful of rows.
    up_to_high = tuple_(*_event.c["stream", "number"]) <= tuple_(stream.value, high)
    in_span = and_(_is_own(stream), _event.c.number >= low, up_to_high)
    rows: FromClause = _event
    if stream is Stream.MARKET:
        rows, in_span = select(_event).where(in_span).cte("alert"), true()
    allowed = and_(in_span, reads_event(viewer, stream, rows, in_bulk=True))
    return View(rows, shown(rows, *rows.c.keys()), allowed)


@cache
def event_counter(viewer: Viewer, stream: Stream = Stream.DEALS) -> View:
    counter = tables.event_counter
    own = counter.c.party_id == PARTY, counter.c.stream == stream.value
    return View(counter, shown(counter, "head"), and_(_follows(viewer, stream), *own))


def was_given_out(number: ColumnElement[Any]) -> Condition:
    """Of a row of `event_counter`: the number is neither past its head nor one that a restore
    skipped. Withheld events count, as they do in the head."""
    counter = tables.event_counter
    own = _event.c.party_id == counter.c.party_id, _event.c.stream == counter.c.stream
    beside = select(_event.c.number).where(*own, _event.c.number.between(number, number + 1))
    found = beside.limit(1).correlate(counter).scalar_subquery()
    return or_(number == 0, number == counter.c.head, found.is_not(None))
