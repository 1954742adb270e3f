"""Telling parties of what the clock has changed, without waiting for their next command."""

import logging
from collections import defaultdict
from uuid import UUID

from sqlalchemy import ClauseElement, all_, select

from app.db import tables
from app.db.statements import IDS, NOW, as_tuple, statement
from app.errors import DatabaseUnavailable
from app.services.commands import settle_person
from app.services.platform import Platform

_BATCH = 100
_log = logging.getLogger(__name__)


@statement(as_tuple)
def _due() -> ClauseElement:
    deal = tables.deal
    due = select(deal.c.professional_id, deal.c.id).where(
        deal.c.due_at <= NOW, deal.c.professional_id != all_(IDS)
    )
    return due.order_by(deal.c.due_at).limit(_BATCH)


async def settle_due_deals(platform: Platform) -> None:
    """One person whose deals cannot be settled does not keep the others waiting."""
    skipped: set[UUID] = set()
    just_settled: set[UUID] = set()
    while due := await platform.db.fetch(_due(), {"now": platform.clock(), "ids": skipped}):
        deals_of: defaultdict[UUID, set[UUID]] = defaultdict(set)
        for professional_id, deal_id in due:
            deals_of[professional_id].add(deal_id)
        for professional_id, deal_ids in deals_of.items():
            # A deal that is due again at once waits for the next round, so the job never spins.
            if deal_ids & just_settled or not await _settle(platform, professional_id, deal_ids):
                skipped.add(professional_id)
        just_settled = {deal_id for _, deal_id in due}


async def _settle(platform: Platform, professional_id: UUID, deal_ids: set[UUID]) -> bool:
    try:
        await settle_person(platform, professional_id, deal_ids)
    except DatabaseUnavailable:
        raise
    except Exception:
        _log.exception("Settling the deals of %s failed.", professional_id)
        return False
    return True
