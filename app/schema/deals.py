"""Queries and mutations on a deal as a whole."""

from datetime import datetime
from functools import partial

from strawberry import ID

from app.domain.deals import GateKind
from app.domain.negotiation import (
    clauses,
    contracts,
    disclosing,
    ending,
    gates,
    oversight,
    registration,
)
from app.domain.negotiation.progress import DealBox
from app.domain.strategy import DataType
from app.domain.words import Leg
from app.schema.fields import Info, asked_page, selected
from app.schema.operations import key, mutation, query
from app.schema.types.common import Connection
from app.schema.types.deals import Deal, DealPayload
from app.services import payments
from app.services.deals import meet_release_clause, on_deal
from app.services.outcomes import Outcome
from app.services.reads import deals as reads


@query(Deal | None)
async def deal(info: Info, id: ID) -> object:
    """One deal that has reached your side."""
    return (await reads.by_ids(info.context, [key(id)], selected(info)))[0]


@query(Connection[Deal])
async def deals(
    info: Info,
    box: DealBox | None = None,
    professional_id: ID | None = None,
    first: int | None = None,
    after: str | None = None,
) -> object:
    """Your side's deals, latest activity first. Without a box: all."""
    return await reads.inbox(
        info.context, box, key(professional_id), asked_page(info, first, after)
    )


@mutation(DealPayload)
async def consent_give(
    info: Info, deal_id: ID, gate: GateKind, offer_id: ID | None = None
) -> Outcome:
    """Grants your own gate. The person names the accepted personal offer that he consents to."""
    command = partial(gates.give, gate=gate, offer_id=key(offer_id))
    return await on_deal(info.context, key(deal_id), command)


@mutation(DealPayload)
async def consent_refuse(info: Info, deal_id: ID, gate: GateKind, reason: str) -> Outcome:
    """Refuses your own gate, which closes the deal. The person can until he has signed."""
    command = partial(gates.refuse, gate=gate, reason=reason)
    return await on_deal(info.context, key(deal_id), command)


@mutation(DealPayload)
async def deal_withdraw(info: Info, deal_id: ID, reason: str) -> Outcome:
    """A club, or the person who opened the deal, closes it before agreement."""
    return await on_deal(info.context, key(deal_id), partial(ending.withdraw, reason=reason))


@mutation(DealPayload)
async def deal_sign(info: Info, deal_id: ID) -> Outcome:
    """The acquiring club, or the person himself, records that the contract is signed."""
    return await on_deal(info.context, key(deal_id), registration.sign)


@mutation(DealPayload)
async def deal_register(info: Info, deal_id: ID, filed_at: datetime | None = None) -> Outcome:
    """The acquiring club records the federation's registration, filed now or since both signed."""
    return await payments.register(info.context, key(deal_id), filed_at)


@mutation(DealPayload)
async def cancellation_propose(info: Info, deal_id: ID, reason: str) -> Outcome:
    """Asks the other sides to cancel an agreed deal."""
    command = partial(ending.propose_cancellation, reason=reason)
    return await on_deal(info.context, key(deal_id), command)


@mutation(DealPayload)
async def cancellation_confirm(info: Info, deal_id: ID) -> Outcome:
    """Agrees to the cancellation. The deal closes once every side that it binds has."""
    return await on_deal(info.context, key(deal_id), ending.confirm_cancellation)


@mutation(DealPayload)
async def cancellation_decline(info: Info, deal_id: ID) -> Outcome:
    """Drops the proposed cancellation, and the deal stands."""
    return await on_deal(info.context, key(deal_id), ending.decline_cancellation)


@mutation(DealPayload)
async def loan_end(info: Info, deal_id: ID) -> Outcome:
    """Ends a running loan now, once both clubs ask, or the parent alone under a recall clause."""
    return await on_deal(info.context, key(deal_id), contracts.end_loan)


@mutation(DealPayload)
async def purchase_clause_exercise(info: Info, deal_id: ID) -> Outcome:
    """From a registered loan, opens a permanent deal whose club leg is accepted at the price."""
    return await on_deal(info.context, key(deal_id), clauses.exercise)


@mutation(DealPayload)
async def release_clause_meet(info: Info, professional_id: ID) -> Outcome:
    """Opens a permanent deal whose club leg is accepted at the release clause that you can see."""
    return await meet_release_clause(info.context, key(professional_id))


@mutation(DealPayload)
async def disclosure_set(info: Info, deal_id: ID, data_type: DataType, disclosed: bool) -> Outcome:
    """His club, or he himself while unattached, shows a type of his data to this deal's acquiring
    club until the deal closes or takes effect, or takes that back."""
    command = partial(disclosing.disclose, data_type=data_type, disclosed=disclosed)
    return await on_deal(info.context, key(deal_id), command)


@mutation(DealPayload)
async def leg_refer(info: Info, deal_id: ID, leg: Leg) -> Outcome:
    """Puts one of your legs before the admins, who may then read it."""
    return await on_deal(info.context, key(deal_id), partial(oversight.refer, leg=leg))


@mutation(DealPayload)
async def deal_close_unregistered(info: Info, deal_id: ID, reason: str) -> Outcome:
    """An admin closes an agreed deal that is still unregistered after its start date."""
    command = partial(oversight.close_unregistered, reason=reason)
    return await on_deal(info.context, key(deal_id), command)


@mutation(DealPayload)
async def registration_void(info: Info, deal_id: ID, reason: str) -> Outcome:
    """An admin undoes a registration, which restores the earlier contract and cancels what
    is unpaid."""
    return await payments.void(info.context, key(deal_id), reason)
