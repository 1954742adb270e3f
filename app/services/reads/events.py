"""Reading a party's events."""

from dataclasses import dataclass, replace
from datetime import datetime
from functools import cache
from uuid import UUID

from sqlalchemy import BigInteger, ClauseElement, bindparam

from app.db.statements import ID, as_tuple, only, statement
from app.domain.events import EventType, Stream
from app.domain.refusals import Refusal, invalid
from app.domain.words import Leg, Side
from app.policies.events import event_counter, events, was_given_out
from app.policies.views import Viewer
from app.services.reads import cursors, event_totals, relations
from app.services.reads.event_totals import Span
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session


def cursor_at(stream: Stream, number: int) -> str:
    return cursors.encode(f"{stream}_EVENTS+", [number])


def number_in(stream: Stream, cursor: str) -> int:
    (number,) = cursors.decode(cursor, f"{stream}_EVENTS+", (int,))
    return int(number)


@dataclass(slots=True)
class EventRow:
    stream: Stream
    number: int
    type: EventType
    at: datetime
    professional_id: UUID
    deal_id: UUID | None
    offer_id: UUID | None
    leg: Leg | None
    by_side: Side | None
    listing_id: UUID | None
    need_id: UUID | None
    application_id: UUID | None
    entry_id: UUID | None

    @property
    def cursor(self) -> str:
        return cursor_at(self.stream, self.number)


@statement(only)
def _head(viewer: Viewer, stream: Stream) -> ClauseElement:
    view = event_counter(viewer, stream)
    return view.select(view.value("head"))


async def head(session: Session, stream: Stream) -> int:
    return sum(await session.fetch(_head(session.viewer, stream)))


async def head_cursor(session: Session, stream: Stream) -> str:
    return cursor_at(stream, await head(session, stream))


@statement(as_tuple)
def _head_and_whether_given(viewer: Viewer, stream: Stream) -> ClauseElement:
    view = event_counter(viewer, stream)
    return view.select(view.value("head"), was_given_out(bindparam("number", type_=BigInteger)))


def _not_in_the_log() -> Refusal:
    return invalid(
        "That cursor is past the end of your events, as after a restore from a backup. "
        "Load what you show again, and go on from a new cursor.",
        "after",
    )


async def head_from(session: Session, stream: Stream, number: int) -> int:
    """The head, for a reader who has got so far. A number from a lost log would skip events."""
    rows = await session.fetch(_head_and_whether_given(session.viewer, stream), number=number)
    head, was_given = rows[0] if rows else (0, True)
    if not was_given:
        raise _not_in_the_log()
    return int(head)


async def position(session: Session, stream: Stream, cursor: str | None) -> int:
    """Where a cursor points, or the head."""
    if cursor is None:
        return await head(session, stream)
    number = number_in(stream, cursor)
    if number < 0:
        raise cursors.bad_cursor()
    if number > await head_from(session, stream, number):
        raise _not_in_the_log()
    return number


@cache
def _pager(viewer: Viewer, stream: Stream, of_deal: bool) -> Pager[EventRow]:
    view = events(viewer, stream)
    filters = [view.value("deal_id") == ID] if of_deal else []
    return Pager(view, EventRow, f"{stream}_EVENTS", [view["number"]], filters=filters)


async def page(
    session: Session, stream: Stream, request: PageRequest, deal_id: UUID | None = None
) -> Page[EventRow]:
    pager = _pager(session.viewer, stream, deal_id is not None)
    request = relations.bringing(relations.OF_EVENTS, session.viewer, request)
    found = await pager.page(session, request, id=deal_id)

    async def count() -> dict[UUID | None, int]:
        whole = Span(1, await head(session, stream))
        return {None: await event_totals.count(session, stream, whole)}

    return found if deal_id else replace(found, count=count)


async def checked_page(
    session: Session, stream: Stream, request: PageRequest, deal_id: UUID | None = None
) -> Page[EventRow]:
    """For a cursor that a client sent."""
    if request.after is not None:
        await position(session, stream, request.after)
    return await page(session, stream, request, deal_id)
