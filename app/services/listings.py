"""Use cases on a listing."""

from functools import partial
from typing import Any
from uuid import UUID

from app.domain.listings import ListingPolicy
from app.domain.negotiation import listing as rules
from app.domain.negotiation.listing import Advert
from app.domain.refusals import within
from app.services.commands import About, run_on
from app.services.outcomes import Outcome
from app.services.reads.clubs import check_competitions
from app.services.sessions import Session


async def _check(session: Session, policy: ListingPolicy | None) -> None:
    with within("policy"):
        await check_competitions(session, policy.criteria if policy else None)


async def publish(session: Session, professional_id: UUID, advert: Advert) -> Outcome:
    await _check(session, advert.policy)
    command = partial(rules.publish, advert=advert)
    return await run_on(session, About.PERSON, professional_id, command)


async def update(session: Session, id: UUID, changes: dict[str, Any]) -> Outcome:
    await _check(session, changes.get("policy"))
    command = partial(rules.update, listing_id=id, changes=changes)
    return await run_on(session, About.LISTING, id, command)
