"""Following a party's events from a cursor: no gap, no repeat, in order."""

from collections.abc import AsyncGenerator, Iterator, Sequence
from dataclasses import dataclass
from time import monotonic
from typing import Any, TypeVar
from uuid import UUID

from app.domain.events import Stream
from app.domain.rates import MAX_SUBSCRIPTIONS, TooManySubscriptions
from app.errors import DatabaseUnavailable
from app.policies.authority import signed_in
from app.services.reads import events
from app.services.reads.events import EventRow
from app.services.reads.paging import PageRequest
from app.services.sessions import Session

Result = TypeVar("Result")

# A slow reader's backlog is read again after this long, under the authority that he then has.
_FRESH_SECONDS = 0.25


@dataclass(slots=True)
class Bookmark:
    """A cursor that the transport keeps. It overrides `after`, and moves with each event."""

    cursor: str | None = None


@dataclass(slots=True)
class Batch:
    """Events in order. Those that are not sent come again, in a later batch."""

    events: Sequence[Any]
    bookmark: Bookmark | None = None
    sent: int = 0

    def while_fresh(self, results: Sequence[Result]) -> Iterator[Result]:
        """The results for the first events. Each counts as sent once it is taken."""
        began = monotonic()
        for event, result in zip(self.events, results, strict=False):
            if self.sent and monotonic() - began > _FRESH_SECONDS:
                return
            if self.bookmark:
                self.bookmark.cursor = event.cursor
            self.sent += 1
            yield result


async def follow(
    session: Session,
    stream: Stream,
    after: str | None,
    deal_id: UUID | None = None,
    bookmark: Bookmark | None = None,
) -> AsyncGenerator[Batch, None]:
    """Returns once the starting point is fixed."""
    signed_in(session.actor)
    bookmark = bookmark or Bookmark()
    start = await events.position(session, stream, bookmark.cursor or after)
    bookmark.cursor = events.cursor_at(stream, start)
    return _batches_after(session, stream, start, deal_id, bookmark)


async def _batches_after(
    session: Session, stream: Stream, start: int, deal_id: UUID | None, bookmark: Bookmark
) -> AsyncGenerator[Batch, None]:
    hub, actor = session.platform.hub, signed_in(session.actor)
    if session.platform.rate_limits and hub.subscribers_of(actor.party_id) >= MAX_SUBSCRIPTIONS:
        raise TooManySubscriptions
    with hub.watch(actor, stream, start) as watcher:
        while True:
            try:
                async with hub.reading:
                    watcher.woken.clear()
                    rows, end = await _read(session, stream, watcher.read_up_to, deal_id)
            except DatabaseUnavailable:
                await watcher.wait_out_outage()
                continue
            batch = Batch(rows, bookmark)
            if rows:
                yield batch
                session.dossiers = None
            if batch.sent == len(rows) and end is not None:
                watcher.read_up_to = max([end, *(row.number for row in rows)])
                del batch, rows
                await watcher.woken.wait()
            elif batch.sent:
                watcher.read_up_to = rows[batch.sent - 1].number
            else:
                await watcher.wait_out_outage()


async def _read(
    session: Session, stream: Stream, number: int, deal_id: UUID | None
) -> tuple[list[EventRow], int | None]:
    """The next events, and how far the log goes if it has no others."""
    await session.refresh()
    # The head is read first: whatever it counts is committed, and so in the batch.
    head = await events.head_from(session, stream, number)
    if head <= number:
        return [], number
    request = PageRequest(after=events.cursor_at(stream, number))
    page = await events.page(session, stream, request, deal_id)
    return list(page.nodes), None if page.has_next_page else head
