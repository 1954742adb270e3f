"""How far behind each queue of background work is."""

from datetime import datetime

from sqlalchemy import ClauseElement, func, select

from app.db import tables
from app.db.statements import as_tuple, statement
from app.services.platform import Platform

_DUE_AT = {
    "settling": tables.deal.c.due_at,
    "mail": tables.outbox.c.due_at,
    "alerts": tables.announcement.c.at,
    "webhooks": tables.webhook.c.due_at,
}


@statement(as_tuple)
def _earliest() -> ClauseElement:
    return select(*(select(func.min(due)).scalar_subquery() for due in _DUE_AT.values()))


async def queue_lags(platform: Platform) -> dict[str, float]:
    """For each queue, the seconds for which its oldest item has been due."""
    earliest: tuple[datetime | None, ...]
    [earliest] = await platform.db.fetch(_earliest(), {})
    now = platform.clock()
    return {
        queue: max((now - (due or now)).total_seconds(), 0)
        for queue, due in zip(_DUE_AT, earliest, strict=True)
    }
