"""Following a party's events from a cursor: no gap, no repeat, in order."""

from collections.abc import AsyncGenerator
from dataclasses import dataclass
from time import monotonic
from uuid import UUID

from app.domain.events import Stream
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
    with session.platform.hub.watch(signed_in(session.actor), stream, start) as watcher:
        while True:
            watcher.woken.clear()
            read_at = monotonic()
            await session.refresh()
            # The head is read first: whatever it counts is committed, and so in the batch.
            head = await events.head(session, stream)
            request = PageRequest(after=events.cursor_at(stream, watcher.read_up_to))
            batch = await events.page(session, stream, request, deal_id)
            for event in batch.nodes:
                bookmark.cursor = event.cursor
                yield event
                watcher.read_up_to = event.number
                if monotonic() - read_at > _FRESH_SECONDS:
                    break
            else:
                if not batch.has_next_page:
                    watcher.read_up_to = max(watcher.read_up_to, head)
                    await watcher.woken.wait()
