"""Both streams as one list: a seat's notifications, and its party's activity."""

import asyncio
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from datetime import datetime
from heapq import merge
from itertools import starmap
from typing import Any
from uuid import UUID

from sqlalchemy import BigInteger, ClauseElement, DateTime, bindparam, func, select

from app.db.selections import Selection, below
from app.db.statements import Condition, as_tuple, only, statement
from app.domain.events import Stream
from app.domain.notifications import MAX_UNREAD_COUNT, Reading
from app.policies.events import events
from app.policies.notifications import first_number_from, news, readings
from app.policies.views import View, Viewer
from app.services.reads import cursors, event_totals, relations
from app.services.reads.event_totals import HIGH, LOW, Span, is_not_skipped
from app.services.reads.events import EventRow, head, head_from
from app.services.reads.paging import Page, PageRequest
from app.services.sessions import Session

NOTIFICATIONS = "NOTIFICATIONS-"
_STREAMS = list(Stream)
_KEYS = "at", "stream", "number"
_MOST = bindparam("most", type_=BigInteger)
_SINCE, _UNTIL = (bindparam(name, type_=DateTime(timezone=True)) for name in ("since", "until"))

Readings = Mapping[Stream, Reading]
Numbers = dict[Stream, int]


@dataclass(frozen=True, slots=True)
class NotificationRow:
    event: EventRow
    read: bool


@dataclass(frozen=True, slots=True)
class _Shape:
    only_news: bool
    descending: bool
    since: bool = False
    until: bool = False


@statement(as_tuple)
def _reading(viewer: Viewer, stream: Stream) -> ClauseElement:
    view = readings(viewer, stream)
    return view.select(*map(view.value, ("head", "read_through", "also_read")))


async def _own_reading(session: Session, stream: Stream) -> Reading:
    for newest, through, also in await session.fetch(_reading(session.viewer, stream)):
        return Reading(newest, through or 0, frozenset(also or ()))
    return Reading()


async def own_readings(session: Session) -> Readings:
    return {stream: await _own_reading(session, stream) for stream in Stream}


def _ends(stream: Stream, shape: _Shape) -> tuple[Any, Any]:
    low: Any = LOW
    high: Any = HIGH
    if shape.since:
        low = func.greatest(LOW, first_number_from(stream, _SINCE, HIGH, "start"))
    if shape.until:
        high = first_number_from(stream, _UNTIL, HIGH, "stop") - 1
    return low, high


@statement(as_tuple)
def _finding_ends(stream: Stream, shape: _Shape) -> ClauseElement:
    return select(*_ends(stream, shape))


def _within(viewer: Viewer, stream: Stream, shape: _Shape) -> tuple[View, list[Condition]]:
    view = (news if shape.only_news else events)(viewer, stream)
    return view, [view.value("number").between(*_ends(stream, shape)), is_not_skipped(view)]


@statement(EventRow)
def _rows(viewer: Viewer, stream: Stream, shape: _Shape, size: int) -> ClauseElement:
    view, filters = _within(viewer, stream, shape)
    number = view.value("number")
    rows = view.rows(EventRow).where(*filters)
    return rows.order_by(number.desc() if shape.descending else number).limit(size + 1)


@statement(only)
def _counting_newest(viewer: Viewer, stream: Stream, shape: _Shape) -> ClauseElement:
    view, filters = _within(viewer, stream, shape)
    number = view.value("number")
    newest = view.select(number).where(*filters).order_by(number.desc()).limit(_MOST)
    return select(func.count()).select_from(newest.subquery())


def place_of(cursor: str, order: str, known: Readings) -> tuple[Stream, Numbers]:
    """The row's stream, and where each stream goes on from it: its own at the row itself."""
    own, *found = cursors.decode(cursor, order, (str, *(int for _ in Stream)))
    numbers = dict(zip(Stream, found, strict=True))
    if own not in _STREAMS or any(
        number is None or not 0 <= number <= known[stream].head + 1
        for stream, number in numbers.items()
    ):
        raise cursors.bad_cursor()
    return Stream(own), numbers


@dataclass(frozen=True, slots=True)
class _Feed:
    session: Session
    order: str
    shape: _Shape
    known: Readings
    spans: Mapping[Stream, Span]
    since: datetime | None = None
    until: datetime | None = None

    async def _fetch(self, statement: Any, span: Span, most: int | None = None) -> list[Any]:
        if span.low > span.high:
            return []
        values = span.values | {"since": self.since, "until": self.until, "most": most}
        return await self.session.fetch(statement, **values)

    async def count_up_to(self, most: int) -> int:
        total = 0
        for stream, span in self.spans.items():
            counting = _counting_newest(self.session.viewer, stream, self.shape)
            total += sum(await self._fetch(counting, span, most - total))
        return total

    async def _after(self, cursor: str | None) -> Mapping[Stream, Span]:
        if cursor is None:
            return self.spans
        own, numbers = place_of(cursor, self.order, self.known)
        await head_from(self.session, own, numbers[own])  # Refuses one that a restore has lost.
        numbers[own] += -1 if self.shape.descending else 1
        return {
            stream: replace(span, high=min(span.high, numbers[stream]))
            if self.shape.descending
            else replace(span, low=max(span.low, numbers[stream]))
            for stream, span in self.spans.items()
        }

    async def page(
        self, request: PageRequest, node: Callable[[EventRow], Any], used: Selection
    ) -> Page[Any]:
        """`used` is what the answer uses of the events."""
        size, shape, viewer = request.size, self.shape, self.session.viewer
        spans = await self._after(request.after)
        joins = relations.joins_for(relations.OF_EVENTS, viewer, used)
        lists = [
            await self._fetch(
                _rows(viewer, stream, shape, size).narrowed(used, *_KEYS, joins=joins), span
            )
            for stream, span in spans.items()
            if request.needs_rows
        ]
        in_order = merge(*lists, key=lambda row: (row.at, row.stream), reverse=shape.descending)
        rows: list[EventRow] = list(in_order)
        # A stream that has run out goes on past its end, so what was withheld is not read again.
        ahead = {each: 0 if shape.descending else self.known[each].head + 1 for each in Stream}
        keys = []
        for row in reversed(rows):
            ahead[row.stream] = row.number
            keys.append((row.stream, *ahead.values()))
        nodes, resumed = list(map(node, rows[:size])), request.after is not None
        return Page(nodes, self.order, keys[::-1][:size], len(rows) > size, resumed, self._total)

    async def _total(self) -> dict[UUID | None, int]:
        """A busy club's two counts are long, so each takes a connection."""
        return {None: sum(await asyncio.gather(*starmap(self._count, self.spans.items())))}

    async def _count(self, stream: Stream, span: Span) -> int:
        if self.shape.since or self.shape.until:
            for low, high in await self._fetch(_finding_ends(stream, self.shape), span):
                span = replace(span, low=low, high=high)
        return await event_totals.count(self.session, stream, span, self.shape.only_news)


async def _news(session: Session, unread_only: bool) -> _Feed:
    known = await own_readings(session)
    spans = {
        stream: Span(each.read_through + 1, each.head, each.also_read)
        if unread_only
        else Span(1, each.head)
        for stream, each in known.items()
    }
    return _Feed(session, NOTIFICATIONS, _Shape(only_news=True, descending=True), known, spans)


async def notifications(
    session: Session, unread_only: bool, request: PageRequest
) -> Page[NotificationRow]:
    feed = await _news(session, unread_only)

    def marked(row: EventRow) -> NotificationRow:
        return NotificationRow(row, feed.known[row.stream].has_read(row.number))

    return await feed.page(request, marked, below(request.of_rows, "event"))


async def unread_count(session: Session) -> int:
    return await (await _news(session, unread_only=True)).count_up_to(MAX_UNREAD_COUNT)


async def activity(
    session: Session,
    since: datetime | None,
    until: datetime | None,
    newest_first: bool,
    request: PageRequest,
) -> Page[EventRow]:
    known = {stream: Reading(await head(session, stream)) for stream in Stream}
    spans = {stream: Span(1, each.head) for stream, each in known.items()}
    shape = _Shape(False, newest_first, since is not None, until is not None)
    order = f"ACTIVITY{'-' if newest_first else '+'}"
    feed = _Feed(session, order, shape, known, spans, since, until)
    return await feed.page(request, only, request.of_rows)
