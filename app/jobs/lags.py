"""How far behind each queue of background work is."""

from datetime import datetime

from sqlalchemy import ClauseElement, func, select

from app.db import tables
from app.db.statements import as_tuple, statement
from app.services.platform import Platform

_EARLIEST = {
    "settling": select(func.min(tables.deal.c.due_at)),
    "mail": select(func.min(tables.outbox.c.due_at)),
    "alerts": select(func.min(tables.announcement.c.at)),
    "webhooks": select(func.min(tables.webhook.c.due_at)),
    "digests": select(
        func.min(func.greatest(tables.digest.c.due_at, tables.digest.c.leased_until))
    ).where(tables.digest.c.due_at.is_not(None)),
}


@statement(as_tuple)
def _earliest() -> ClauseElement:
    return select(*(each.scalar_subquery() for each in _EARLIEST.values()))


async def queue_lags(platform: Platform) -> dict[str, float]:
    """For each queue, the seconds for which its oldest item has been due."""
    earliest: tuple[datetime | None, ...]
    [earliest] = await platform.db.fetch(_earliest(), {})
    now = platform.clock()
    return {
        queue: max((now - (due or now)).total_seconds(), 0)
        for queue, due in zip(_EARLIEST, earliest, strict=True)
    }
