"""Mutations on standing briefs."""

from functools import partial

from strawberry import ID

from app.domain.negotiation import briefing
from app.domain.words import Leg
from app.schema.fields import Info
from app.schema.operations import key, mutation
from app.schema.types.briefs import BriefInput, as_brief
from app.schema.types.deals import DealPayload
from app.schema.types.listings import ListingPayload
from app.services import talks as service
from app.services.commands import About, run_on
from app.services.outcomes import Outcome


@mutation(DealPayload)
async def brief_set(info: Info, deal_id: ID, leg: Leg, brief: BriefInput | None = None) -> Outcome:
    """Leaves your side's brief on a leg, where it also answers the open offer. With none, it
    stops that brief, or your listing's, in this deal."""
    return await service.set_brief(info.context, key(deal_id), leg, as_brief(brief))


@mutation(ListingPayload)
async def listing_brief_set(info: Info, id: ID, brief: BriefInput | None = None) -> Outcome:
    """Leaves a brief for every bid that comes through your listing from now on, or with none
    removes it."""
    command = partial(briefing.set_on_listing, listing_id=key(id), brief=as_brief(brief))
    return await run_on(info.context, About.LISTING, key(id), command)
