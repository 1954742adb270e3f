"""Queries and mutations on impasses and arbitration."""

from functools import partial

from strawberry import ID

from app.domain.negotiation import arbitration
from app.domain.talks import NextStep
from app.domain.words import Leg
from app.schema.fields import Info
from app.schema.operations import key, mutation, query
from app.schema.types.deals import DealPayload, EntryPayload, OfferPayload
from app.schema.types.journal import Arbitrator, ArbitratorPayload
from app.schema.types.terms import TermsInput
from app.services import talks as service
from app.services.deals import on_deal
from app.services.outcomes import Outcome
from app.services.reads import journal


@query(list[Arbitrator])
async def arbitrators(info: Info) -> object:
    """The admins who take new legs to arbitrate, by name."""
    return await journal.available_arbitrators(info.context)


@mutation(ArbitratorPayload)
async def arbitrator_set(info: Info, name: str, available: bool = True) -> Outcome:
    """An admin offers to arbitrate under this name, or takes no new legs."""
    return await service.set_arbitrator(info.context, name, available)


@mutation(DealPayload)
async def procedure_propose(
    info: Info, deal_id: ID, leg: Leg, arbitrator_id: ID, rounds: int | None = None
) -> Outcome:
    """Proposes an arbitrator for a leg, and perhaps how many offers it may have in all."""
    ids = key(deal_id), leg, key(arbitrator_id)
    return await service.propose_procedure(info.context, *ids, rounds)


@mutation(DealPayload)
async def procedure_agree(info: Info, deal_id: ID, leg: Leg, procedure_id: ID) -> Outcome:
    """Agrees to the other side's proposal, which takes the place of any earlier procedure."""
    command = partial(arbitration.agree, leg=leg, procedure_id=key(procedure_id))
    return await on_deal(info.context, key(deal_id), command)


@mutation(EntryPayload)
async def impasse_declare(
    info: Info, deal_id: ID, leg: Leg, reason: str, next_step: NextStep
) -> Outcome:
    """Closes the deal, or puts the leg before its agreed arbitrator."""
    command = partial(arbitration.declare_impasse, leg=leg, reason=reason, next_step=next_step)
    return await on_deal(info.context, key(deal_id), command)


@mutation(EntryPayload)
async def verdict_give(
    info: Info, deal_id: ID, leg: Leg, terms: TermsInput, reasons: str
) -> Outcome:
    """The arbitrator's one verdict. It binds nobody, and he reads the leg no longer."""
    return await service.give_verdict(info.context, key(deal_id), leg, terms.read(), reasons)


@mutation(OfferPayload)
async def verdict_send(info: Info, deal_id: ID, leg: Leg) -> Outcome:
    """Sends the verdict's terms as your side's offer, in place of any that is open."""
    return await service.send_verdict(info.context, key(deal_id), leg)
