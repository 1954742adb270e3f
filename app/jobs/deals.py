"""Telling parties of what the clock has changed, without waiting for their next command."""

import logging
from uuid import UUID

from sqlalchemy import ClauseElement, all_, select

from app.db import tables
from app.db.statements import IDS, NOW, only, statement
from app.errors import DatabaseUnavailable
from app.services.commands import settle_person
from app.services.platform import Platform

_BATCH = 100
_log = logging.getLogger(__name__)


@statement(only)
def _people_due() -> ClauseElement:
    deal = tables.deal
    due = select(deal.c.professional_id).where(
        deal.c.due_at <= NOW, deal.c.professional_id != all_(IDS)
    )
    return due.order_by(deal.c.due_at).limit(_BATCH)


async def settle_due_deals(platform: Platform) -> None:
    """One person whose deals cannot be settled does not keep the others waiting."""
    failed: set[UUID] = set()
    while due := await platform.db.fetch(_people_due(), {"now": platform.clock(), "ids": failed}):
        for professional_id in dict.fromkeys(due):
            try:
                await settle_person(platform, professional_id)
            except DatabaseUnavailable:
                raise
            except Exception:
                _log.exception("Settling the deals of %s failed.", professional_id)
                failed.add(professional_id)
