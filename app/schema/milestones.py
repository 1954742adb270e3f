"""Mutations on milestones and conditions."""

from collections.abc import Callable
from datetime import date
from functools import partial

from strawberry import ID

from app.domain.milestones import Milestone
from app.domain.negotiation import fulfilling
from app.domain.negotiation.participants import Participant
from app.domain.words import Leg, Side
from app.schema.fields import Info
from app.schema.operations import key, mutation
from app.schema.types.deals import DealPayload
from app.services.deals import on_deal
from app.services.outcomes import Outcome


async def _on_milestone(
    info: Info, deal_id: ID, id: ID, command: Callable[[Participant, Milestone], None]
) -> Outcome:
    return await on_deal(
        info.context, key(deal_id), lambda me: command(me, fulfilling.find(me, key(id)))
    )


@mutation(DealPayload)
async def milestone_add(
    info: Info,
    deal_id: ID,
    leg: Leg,
    title: str,
    due_on: date,
    responsible: Side,
    is_condition: bool | None = None,
) -> Outcome:
    """Adds one to your leg of an agreed or registered deal. A condition is only proposed, until
    the leg's other side accepts it; none is added once the person has signed."""
    details = leg, title, due_on, responsible, bool(is_condition)
    return await on_deal(info.context, key(deal_id), lambda me: fulfilling.add(me, *details))


@mutation(DealPayload)
async def milestone_accept(info: Info, deal_id: ID, milestone_id: ID) -> Outcome:
    """Accepts a condition that the other side has proposed."""
    return await _on_milestone(info, deal_id, milestone_id, fulfilling.accept)


@mutation(DealPayload)
async def milestone_plan(
    info: Info, deal_id: ID, milestone_id: ID, due_on: date, responsible: Side
) -> Outcome:
    """Says by when a pending milestone should be done, and who sees to it."""
    command = partial(fulfilling.plan, due_on=due_on, responsible=responsible)
    return await _on_milestone(info, deal_id, milestone_id, command)


@mutation(DealPayload)
async def milestone_remove(info: Info, deal_id: ID, milestone_id: ID) -> Outcome:
    """Drops a proposed condition, or a pending milestone that is no condition."""
    return await _on_milestone(info, deal_id, milestone_id, fulfilling.remove)


@mutation(DealPayload)
async def milestone_meet(
    info: Info, deal_id: ID, milestone_id: ID, note: str | None = None
) -> Outcome:
    """Reports it met. A condition needs this from both sides of its leg, or from one side and
    an admin to whom the leg is referred. Any other milestone, from the responsible side."""
    return await _on_milestone(info, deal_id, milestone_id, partial(fulfilling.meet, note=note))


@mutation(DealPayload)
async def milestone_fail(info: Info, deal_id: ID, milestone_id: ID, reason: str) -> Outcome:
    """Reports it failed, by the rule of `milestoneMeet`. A failed condition closes the deal."""
    return await _on_milestone(info, deal_id, milestone_id, partial(fulfilling.fail, reason=reason))
