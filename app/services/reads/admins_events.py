"""Counting the admins' events. One routine kind comes with most deals, so it is tallied."""

from collections.abc import Collection

from sqlalchemy import ARRAY, BigInteger, ClauseElement, ColumnElement, bindparam, func, select

from app.db.statements import Condition, among, only, statement
from app.domain.events import Stream
from app.domain.parties import Role
from app.policies.events import events
from app.policies.notifications import is_own_move, news
from app.policies.tallies import EVENT_BLOCK, TALLIED_EVENT, event_tally, total_of
from app.policies.views import View
from app.services.sessions import Session

_LOW, _START, _STOP, _HIGH = (
    bindparam(name, type_=BigInteger) for name in ("low", "start", "stop", "high")
)
_SKIPPED = bindparam("skipped", type_=ARRAY(BigInteger))


def _counted(view: View, *filters: Condition) -> ColumnElement[int]:
    return view.count().where(*filters).scalar_subquery()


@statement(only, replanned=True)
def _counting(only_news: bool) -> ClauseElement:
    """The tally has the whole blocks, which are from `start` until `stop`."""
    every, tally = events(Role.ADMIN, Stream.DEALS), event_tally(Role.ADMIN)
    view = news(Role.ADMIN, Stream.DEALS) if only_news else every
    number, kind = view.value("number"), view.value("type")
    in_blocks, is_tallied = number.between(_START, _STOP - 1), kind == TALLIED_EVENT.value
    total = total_of(tally, (tally.value("block") * EVENT_BLOCK).between(_START, _STOP - 1))
    total -= _counted(view, in_blocks, is_tallied, among(number, _SKIPPED))
    if only_news:
        total -= _counted(every, in_blocks, is_tallied, is_own_move)
    ends = number.between(_LOW, _START - 1), number.between(_STOP, _HIGH)
    for rest in (*ends, in_blocks & ~is_tallied):
        total += _counted(view, rest, number.not_in(select(func.unnest(_SKIPPED))))
    return select(total)


async def count(
    session: Session, low: int, high: int, only_news: bool = False, skipped: Collection[int] = ()
) -> int:
    """Of those numbered from `low` to `high`."""
    start, stop = low + -low % EVENT_BLOCK, high + 1 - (high + 1) % EVENT_BLOCK
    if stop < start:
        start = stop = low
    values = {"low": low, "start": start, "stop": stop, "high": high, "skipped": list(skipped)}
    return int(*await session.fetch(_counting(only_news), **values))
