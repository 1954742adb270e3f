"""What is news to a seat, what it has read, and its digest. No colleague sees these."""

from dataclasses import replace
from functools import cache
from typing import Any

from sqlalchemy import BigInteger, ColumnElement, and_, case, cast, literal, select

from app.db import tables
from app.domain.events import RECEIPTS, Stream
from app.policies.events import event_counter, events
from app.policies.views import PARTY, SEAT, View, Viewer, shown

_event, _mark = tables.event, tables.read_mark
is_own_move = _event.c.by_seat_id == SEAT

OWN_DIGEST = View(
    tables.digest,
    shown(tables.digest, "every", "due_at", "told_through"),
    tables.digest.c.seat_id == SEAT,
)


def news_among(view: View) -> View:
    """A colleague's move is news, and so is an agent's to his client. A read receipt is not."""
    by_others = view.value("by_seat_id").is_distinct_from(SEAT)
    no_receipt = view.value("type").not_in([each.value for each in RECEIPTS])
    return replace(view, allowed=and_(by_others, no_receipt, view.allowed))


@cache
def news(viewer: Viewer, stream: Stream) -> View:
    return news_among(events(viewer, stream))


@cache
def readings(viewer: Viewer, stream: Stream) -> View:
    counter = event_counter(viewer, stream)
    own = and_(_mark.c.seat_id == SEAT, _mark.c.stream == stream.value)
    fields = {**counter.fields, **shown(_mark, "read_through", "also_read")}
    return View(counter.source.outerjoin(_mark, own), fields, counter.allowed)


def first_number_from(
    stream: Stream, instant: ColumnElement[Any], head: ColumnElement[Any], name: str
) -> ColumnElement[Any]:
    """Only to bound a view's rows, and never to be shown: the event may be a withheld one.

    Times never fall within a stream, so halving finds it, and commands keep no index of times.
    """
    ends = cast(literal(1), BigInteger).label("low"), (head + 1).label("high")
    span = select(*ends).cte(name, recursive=True, nesting=True)
    low, high, probed = span.c.low, span.c.high, _event.alias()
    middle = (low + high) // 2
    own = probed.c.party_id == PARTY, probed.c.stream == stream.value
    onward = select(probed.c.at).where(*own, probed.c.number >= middle)
    early = onward.order_by(probed.c.number).limit(1).correlate(span).scalar_subquery() < instant
    halved = select(case((early, middle + 1), else_=low), case((early, high), else_=middle))
    spans = span.union_all(halved.where(low < high))
    return select(spans.c.low).where(spans.c.low == spans.c.high).scalar_subquery()
