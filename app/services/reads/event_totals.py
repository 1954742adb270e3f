"""Counting a party's events. One routine kind comes to the admins so often that it is tallied."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ARRAY, BigInteger, ClauseElement, ColumnElement, bindparam, func, select

from app.db.statements import Condition, among, only, statement
from app.domain.events import Stream
from app.domain.parties import Role
from app.policies.events import events, events_between
from app.policies.notifications import is_own_move, news, news_among
from app.policies.tallies import EVENT_BLOCK, TALLIED_EVENT, event_tally, total_of
from app.policies.views import View, Viewer
from app.services.sessions import Session

LOW, _START, _STOP, HIGH = (
    bindparam(name, type_=BigInteger) for name in ("low", "start", "stop", "high")
)
_SKIPPED = bindparam("skipped", type_=ARRAY(BigInteger))


@dataclass(frozen=True, slots=True)
class Span:
    """Part of one stream. Both ends are in it."""

    low: int
    high: int
    skipped: frozenset[int] = frozenset()

    @property
    def values(self) -> dict[str, Any]:
        return {"low": self.low, "high": self.high, "skipped": list(self.skipped)}


def is_not_skipped(view: View) -> Condition:
    # The planner hashes a subquery, and would search an array for every row.
    return view.value("number").not_in(select(func.unnest(_SKIPPED)))


@statement(only)
def _counting(viewer: Viewer, stream: Stream, only_news: bool) -> ClauseElement:
    view = events_between(viewer, stream, LOW, HIGH)
    return (news_among(view) if only_news else view).count().where(is_not_skipped(view))


def _counted(view: View, *filters: Condition) -> ColumnElement[int]:
    return view.count().where(*filters).scalar_subquery()


@statement(only, replanned=True)
def _counting_for_admins(only_news: bool) -> ClauseElement:
    """The tally has the whole blocks, which are from `start` until `stop`."""
    every, tally = events(Role.ADMIN, Stream.DEALS), event_tally(Role.ADMIN)
    view = news(Role.ADMIN, Stream.DEALS) if only_news else every
    number, kind = view.value("number"), view.value("type")
    in_blocks, is_tallied = number.between(_START, _STOP - 1), kind == TALLIED_EVENT.value
    total = total_of(tally, (tally.value("block") * EVENT_BLOCK).between(_START, _STOP - 1))
    total -= _counted(view, in_blocks, is_tallied, among(number, _SKIPPED))
    if only_news:
        total -= _counted(every, in_blocks, is_tallied, is_own_move)
    ends = number.between(LOW, _START - 1), number.between(_STOP, HIGH)
    for rest in (*ends, in_blocks & ~is_tallied):
        total += _counted(view, rest, is_not_skipped(view))
    return select(total)


def _whole_blocks(span: Span) -> dict[str, int]:
    start, stop = span.low + -span.low % EVENT_BLOCK, span.high + 1 - (span.high + 1) % EVENT_BLOCK
    return (
        {"start": start, "stop": stop} if start <= stop else {"start": span.low, "stop": span.low}
    )


async def count(session: Session, stream: Stream, span: Span, only_news: bool = False) -> int:
    if span.low > span.high:
        return 0
    if (session.viewer, stream) == (Role.ADMIN, Stream.DEALS):
        counting, values = _counting_for_admins(only_news), span.values | _whole_blocks(span)
    else:
        counting, values = _counting(session.viewer, stream, only_news), span.values
    return int(*await session.fetch(counting, **values))
