"""Mutations on mandates."""

from datetime import date
from functools import partial

from strawberry import ID

from app.domain.negotiation import representation
from app.domain.negotiation.representation import Powers
from app.schema.fields import Info
from app.schema.operations import key, mutation
from app.schema.types.agents import MandatePayload
from app.services import professionals
from app.services.commands import About, run_on
from app.services.outcomes import Outcome


@mutation(MandatePayload)
async def mandate_propose(
    info: Info,
    professional_id: ID,
    agent_id: ID,
    ends_on: date,
    may_answer: bool | None = None,
    may_consent: bool | None = None,
) -> Outcome:
    """The person or the agent proposes a mandate of two years at most."""
    powers = Powers(ends_on, bool(may_answer), bool(may_consent))
    return await professionals.propose_mandate(
        info.context, key(professional_id), key(agent_id), powers
    )


@mutation(MandatePayload)
async def mandate_confirm(info: Info, id: ID) -> Outcome:
    """The other of the two confirms it, and the agent joins the person's live deals."""
    command = partial(representation.confirm, mandate_id=key(id))
    return await run_on(info.context, About.MANDATE, key(id), command)


@mutation(MandatePayload)
async def mandate_end(info: Info, id: ID) -> Outcome:
    """Either of the two ends or declines it, and the agent leaves its deals at once."""
    command = partial(representation.end, mandate_id=key(id))
    return await run_on(info.context, About.MANDATE, key(id), command)
