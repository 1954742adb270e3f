"""The ledger, and mutations on payments and add-ons."""

from datetime import date

from strawberry import ID

from app.domain.ledger import Direction
from app.domain.negotiation.paying import PaymentAction
from app.domain.words import Leg
from app.schema.fields import Info, asked_page
from app.schema.operations import key, mutation, query
from app.schema.types.common import Connection
from app.schema.types.payments import LedgerPayment, PaymentPayload
from app.services import payments
from app.services.outcomes import Outcome
from app.services.reads import payments as reads


@query(Connection[LedgerPayment])
async def ledger(
    info: Info,
    direction: Direction | None = None,
    outstanding_only: bool | None = None,
    due_from: date | None = None,
    due_until: date | None = None,
    first: int | None = None,
    after: str | None = None,
) -> object:
    """What your club owes and is owed, or what you are owed as a person, by due date.
    `outstandingOnly` leaves out what is paid or cancelled."""
    days, page = (due_from, due_until), asked_page(info, first, after)
    return await reads.own_ledger(info.context, direction, bool(outstanding_only), days, page)


@mutation(PaymentPayload)
async def payment_mark(info: Info, payment_id: ID, note: str | None = None) -> Outcome:
    """The payer records that it has made a due payment."""
    return await payments.advance(info.context, key(payment_id), PaymentAction.MARK, note)


@mutation(PaymentPayload)
async def payment_confirm(info: Info, payment_id: ID) -> Outcome:
    """The payee records that a marked payment has arrived. That is final."""
    return await payments.advance(info.context, key(payment_id), PaymentAction.CONFIRM)


@mutation(PaymentPayload)
async def payment_dispute(info: Info, payment_id: ID, reason: str) -> Outcome:
    """Either side says that a marked payment was not made, and it is due again."""
    return await payments.advance(info.context, key(payment_id), PaymentAction.DISPUTE, reason)


@mutation(PaymentPayload)
async def add_on_claim(
    info: Info,
    deal_id: ID,
    leg: Leg,
    line_index: int,
    evidence: str | None = None,
    due_on: date | None = None,
) -> Outcome:
    """The payee says that one of the deal's `addOns` was triggered. By default it is due today."""
    return await payments.claim(info.context, key(deal_id), leg, line_index, evidence, due_on)


@mutation(PaymentPayload)
async def add_on_confirm(info: Info, payment_id: ID) -> Outcome:
    """The payer accepts a claim, which is then due like any other payment."""
    return await payments.advance(info.context, key(payment_id), PaymentAction.CONFIRM_CLAIM)


@mutation(PaymentPayload)
async def add_on_decline(info: Info, payment_id: ID, reason: str) -> Outcome:
    """The payer declines a claim, or the payee takes it back. It can be made again."""
    action = PaymentAction.DECLINE_CLAIM
    return await payments.advance(info.context, key(payment_id), action, reason)
