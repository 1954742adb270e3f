"""Use cases on a deal's payments, from the registration that schedules them."""

from datetime import date, datetime
from uuid import UUID

from sqlalchemy import ClauseElement, update

from app.db import tables
from app.db.bulk import insert_rows
from app.db.database import Transaction
from app.db.rows import update_row
from app.db.statements import ID, as_tuple, field_names, statement
from app.domain.ledger import OUTSTANDING, LedgerPayment, PaymentState
from app.domain.negotiation import oversight, paying, registration
from app.domain.negotiation.participants import Participant
from app.domain.negotiation.paying import PaymentAction
from app.domain.refusals import not_found
from app.domain.words import Leg
from app.policies.authority import signed_in
from app.services.deals import within_deal
from app.services.outcomes import Outcome
from app.services.reads import payments
from app.services.sessions import Session

_payment = tables.payment
_COLUMNS = field_names(LedgerPayment)
_CHANGING = ("state", "note", "marked_at", "confirmed_at")


async def _insert(tx: Transaction, made: list[LedgerPayment]) -> None:
    if made:
        rows = [{name: getattr(each, name) for name in _COLUMNS} for each in made]
        await insert_rows(tx, _payment, rows)


async def register(session: Session, deal_id: UUID, filed_at: datetime | None) -> Outcome:
    async def work(tx: Transaction, me: Participant) -> None:
        registration.register(me, filed_at)
        await _insert(tx, paying.schedule(me.dossier, me.deal))

    return await within_deal(session, deal_id, work)


@statement(as_tuple)
def _cancelling() -> ClauseElement:
    outstanding = _payment.c.state.in_([state.value for state in OUTSTANDING])
    unpaid = update(_payment).where(_payment.c.deal_id == ID, outstanding)
    return unpaid.values(state=PaymentState.CANCELLED.value)


async def void(session: Session, deal_id: UUID, reason: str) -> Outcome:
    async def work(tx: Transaction, me: Participant) -> None:
        oversight.void(me, reason)
        await tx.fetch(_cancelling(), {"id": deal_id})

    return await within_deal(session, deal_id, work)


async def claim(
    session: Session,
    deal_id: UUID,
    leg: Leg,
    line_index: int,
    evidence: str | None,
    due_on: date | None,
) -> Outcome:
    async def work(tx: Transaction, me: Participant) -> UUID:
        claims = await payments.claims_in(session.within(tx), [deal_id])
        made = paying.claim(me, claims, leg, line_index, evidence, due_on)
        await _insert(tx, [made])
        return made.id

    return await within_deal(session, deal_id, work)


async def _find(session: Session, id: UUID) -> LedgerPayment:
    (payment,) = await payments.by_ids(session, [id])
    if payment is None:
        raise not_found("payment", "paymentId")
    return payment


async def advance(
    session: Session, id: UUID, action: PaymentAction, note: str | None = None
) -> Outcome:
    async def work(tx: Transaction, me: Participant) -> UUID:
        payment = await _find(session.within(tx), id)
        paying.advance(me, payment, action, note)
        await update_row(tx, _payment, id, {name: getattr(payment, name) for name in _CHANGING})
        return id

    signed_in(session.actor)
    # A payment's deal never changes, so it can be read before the lock is taken.
    return await within_deal(session, (await _find(session, id)).deal_id, work)
