"""Reading a party's events."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.statements import ID, only, statement
from app.domain.events import EventType
from app.domain.words import Leg, Side
from app.policies.deals import event_counter, events
from app.policies.views import Viewer
from app.services.reads import cursors
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session

_ORDER = "EVENTS"


def cursor_at(number: int) -> str:
    return cursors.encode(f"{_ORDER}+", [number])


@dataclass(slots=True)
class EventRow:
    number: int
    type: EventType
    at: datetime
    professional_id: UUID
    deal_id: UUID | None
    offer_id: UUID | None
    leg: Leg | None
    by_side: Side | None

    @property
    def cursor(self) -> str:
        return cursor_at(self.number)


@statement(only)
def _head(viewer: Viewer) -> ClauseElement:
    view = event_counter(viewer)
    return view.select(view.value("head"))


async def head(session: Session) -> int:
    return sum(await session.fetch(_head(session.viewer)))


async def head_cursor(session: Session) -> str:
    return cursor_at(await head(session))


async def position(session: Session, cursor: str | None) -> int:
    """Where a cursor points, or the head. One past the head would skip events to come."""
    newest = await head(session)
    if cursor is None:
        return newest
    (number,) = cursors.decode(cursor, f"{_ORDER}+", (int,))
    if not 0 <= number <= newest:
        raise cursors.bad_cursor()
    return int(number)


@cache
def _pager(viewer: Viewer, of_deal: bool) -> Pager[EventRow]:
    view = events(viewer)
    filters = [view.value("deal_id") == ID] if of_deal else []
    return Pager(view, EventRow, _ORDER, [view["number"]], filters=filters)


async def page(session: Session, deal_id: UUID | None, request: PageRequest) -> Page[EventRow]:
    return await _pager(session.viewer, deal_id is not None).page(session, request, id=deal_id)
