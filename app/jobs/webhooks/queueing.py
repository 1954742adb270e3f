"""Moving webhooks' cursors along the log, and making a delivery of each event that they want."""

from collections.abc import Collection
from typing import Any
from uuid import UUID

from sqlalchemy import (
    ClauseElement,
    ColumnElement,
    and_,
    case,
    func,
    insert,
    or_,
    select,
    true,
    union_all,
    update,
)

from app.db import tables
from app.db.statements import NOW, among, only, statement
from app.db.tables.webhooks import COPIED_FROM_EVENT
from app.domain.events import Stream
from app.services.platform import Platform

_EVENTS_AT_ONCE = 100
_webhook, _event, _counter = tables.webhook, tables.event, tables.event_counter
_CURSORS = {Stream.DEALS: _webhook.c.deals_read, Stream.MARKET: _webhook.c.market_read}


def _head(stream: Stream) -> ColumnElement[Any]:
    its = _counter.c.party_id == _webhook.c.party_id, _counter.c.stream == stream.value
    return select(_counter.c.head).where(*its).correlate(_webhook).scalar_subquery()


_IS_BEHIND = and_(
    _webhook.c.stopped.is_(None), or_(*(_head(each) > read for each, read in _CURSORS.items()))
)


@statement(only)
def _behind() -> ClauseElement:
    return select(_webhook.c.party_id).where(_IS_BEHIND)


async def parties_behind(platform: Platform) -> list[UUID]:
    return await platform.db.fetch(_behind(), {})


def _next_stop(stream: Stream) -> ColumnElement[Any]:
    """Counted in events, because their numbers jump after a restore."""
    read = _CURSORS[stream]
    its = _event.c.party_id == _webhook.c.party_id, _event.c.stream == stream.value
    unread = select(_event.c.number).where(*its, _event.c.number > read).order_by(_event.c.number)
    last = unread.offset(_EVENTS_AT_ONCE - 1).limit(1).correlate(_webhook).scalar_subquery()
    return func.coalesce(last, func.greatest(_head(stream), read)).label(stream)


@statement(only)
def _queueing() -> ClauseElement:
    """One statement, so a cursor never moves without its deliveries."""
    behind = (
        select(_webhook.c.id, _webhook.c.party_id, _webhook.c.types)
        .add_columns(*_CURSORS.values(), *map(_next_stop, _CURSORS))
        .where(among(_webhook.c.party_id), _IS_BEHIND)
        .with_for_update(key_share=True, skip_locked=True)
        .cte("behind")
    )
    wanted = union_all(
        *(
            select(_event.c.stream, _event.c.number, _event.c.at, *COPIED_FROM_EVENT)
            .where(_event.c.party_id == behind.c.party_id, _event.c.stream == stream.value)
            .where(_event.c.number.between(behind.c[read.name] + 1, behind.c[stream]))
            .where(among(_event.c.type, behind.c.types))
            .correlate(behind)
            for stream, read in _CURSORS.items()
        )
    ).lateral("wanted")
    rows = select(func.gen_random_uuid(), behind.c.id, wanted).join_from(behind, wanted, true())
    queued = (
        insert(tables.delivery)
        .from_select(
            ["id", "webhook_id", "stream", "number", "event_at", *COPIED_FROM_EVENT.keys()], rows
        )
        .returning(tables.delivery.c.webhook_id)
        .cte("queued")
    )
    has_news = _webhook.c.id.in_(select(queued.c.webhook_id))
    return (
        update(_webhook)
        .where(_webhook.c.id == behind.c.id)
        .values({read: behind.c[stream] for stream, read in _CURSORS.items()})
        .values(due_at=func.least(_webhook.c.due_at, case((has_news, NOW))))
        .returning(_webhook.c.party_id)
    )


async def queue_deliveries(platform: Platform, parties: Collection[UUID]) -> list[UUID]:
    """Returns the parties whose cursors moved, and may have further to go."""
    return await platform.db.fetch(_queueing(), {"ids": parties, "now": platform.clock()})
