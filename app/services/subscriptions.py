"""Following a party's events from a cursor: no gap, no repeat, in order."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from time import monotonic
from uuid import UUID

from app.domain.events import Stream
from app.errors import DatabaseUnavailable
from app.policies.authority import signed_in
from app.services.reads import events
from app.services.reads.events import EventRow
from app.services.reads.paging import PageRequest
from app.services.sessions import Session

# A slow reader's backlog is read again after this long, under the authority that he then has.
_FRESH_SECONDS = 0.25


@dataclass(slots=True)
class Bookmark:
    """A cursor that the transport keeps. It overrides `after`, and moves with each event."""

    cursor: str | None = None


async def follow(
    session: Session,
    stream: Stream,
    after: str | None,
    deal_id: UUID | None = None,
    bookmark: Bookmark | None = None,
) -> AsyncGenerator[EventRow, None]:
    """Returns once the starting point is fixed."""
    signed_in(session.actor)
    bookmark = bookmark or Bookmark()
    start = await events.position(session, stream, bookmark.cursor or after)
    bookmark.cursor = events.cursor_at(stream, start)
    return _events_after(session, stream, start, deal_id, bookmark)


async def _events_after(
    session: Session, stream: Stream, start: int, deal_id: UUID | None, bookmark: Bookmark
) -> AsyncGenerator[EventRow, None]:
    """If DatabaseUnavailable is thrown in at an event, that event comes again."""
    hub = session.platform.hub
    with hub.watch(signed_in(session.actor), stream, start) as watcher:
        while True:
            try:
                async with hub.reading:
                    watcher.woken.clear()
                    read_at = monotonic()
                    batch, end = await _read(session, stream, watcher.read_up_to, deal_id)
                while batch:
                    event = batch.pop()
                    bookmark.cursor = event.cursor
                    try:
                        yield event
                    finally:
                        session.dossiers = None
                    watcher.read_up_to = event.number
                    if monotonic() - read_at > _FRESH_SECONDS:
                        break
                if batch or end is None:
                    continue
                watcher.read_up_to = max(watcher.read_up_to, end)
            except DatabaseUnavailable:
                watcher.try_again()
            await watcher.woken.wait()


async def _read(
    session: Session, stream: Stream, number: int, deal_id: UUID | None
) -> tuple[list[EventRow], int | None]:
    """The next events, newest first, and how far the log goes if it has no others."""
    await session.refresh()
    # The head is read first: whatever it counts is committed, and so in the batch.
    head = await events.head_from(session, stream, number)
    if head <= number:
        return [], number
    request = PageRequest(after=events.cursor_at(stream, number))
    page = await events.page(session, stream, request, deal_id)
    return page.nodes[::-1], None if page.has_next_page else head
