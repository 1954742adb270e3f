"""A registered deal's payments. One side says what happened, and the other confirms it."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import auto
from functools import partial
from uuid import UUID

from app.domain.deals import Deal, DealStage
from app.domain.dossier import Dossier
from app.domain.events import EventType
from app.domain.inputs import required_text
from app.domain.ledger import LedgerPayment, PaymentState
from app.domain.lines import AddOn, AgentFee, Line, PurchaseClause, Salary, WageShare
from app.domain.money import Money
from app.domain.negotiation import steps
from app.domain.negotiation.participants import Participant
from app.domain.negotiation.registration import agreed_move
from app.domain.offers import Offer
from app.domain.payments import Move, Payment
from app.domain.refusals import ErrorCode, Refusal, forbidden, invalid, passes
from app.domain.valuation import Valuation
from app.domain.words import Leg, Side, Word

# For each add-on, by its offer and line: how many claims of it stand.
Claims = Mapping[tuple[UUID, int], int]


class PaymentAction(Word):
    """Something that the viewer can do to a payment now."""

    CONFIRM_CLAIM = auto()
    DECLINE_CLAIM = auto()
    MARK = auto()
    CONFIRM = auto()
    DISPUTE = auto()


class _Who(Word):
    PAYER = auto()
    PAYEE = auto()
    EITHER = auto()


@dataclass(frozen=True, slots=True)
class _Step:
    before: PaymentState
    after: PaymentState
    by: _Who
    told: EventType
    # Whether it admits a debt or gives a receipt, which the approval switch keeps for owners.
    binds: bool = False


_CLAIMED, _DUE, _MARKED, _PAID, _CANCELLED = PaymentState
_STEPS = {
    PaymentAction.CONFIRM_CLAIM: _Step(
        _CLAIMED, _DUE, _Who.PAYER, EventType.ADD_ON_CONFIRMED, binds=True
    ),
    PaymentAction.DECLINE_CLAIM: _Step(
        _CLAIMED, _CANCELLED, _Who.EITHER, EventType.ADD_ON_DECLINED
    ),
    PaymentAction.MARK: _Step(_DUE, _MARKED, _Who.PAYER, EventType.PAYMENT_MARKED),
    PaymentAction.CONFIRM: _Step(
        _MARKED, _PAID, _Who.PAYEE, EventType.PAYMENT_CONFIRMED, binds=True
    ),
    PaymentAction.DISPUTE: _Step(_MARKED, _DUE, _Who.EITHER, EventType.PAYMENT_DISPUTED),
}


def _owed(
    dossier: Dossier, deal: Deal, offer: Offer, line_index: int, amount: Decimal, due_on: date
) -> LedgerPayment:
    return LedgerPayment(
        id=dossier.new_id(),
        deal_id=deal.id,
        leg=offer.leg,
        offer_id=offer.id,
        line_index=line_index,
        payer_id=deal.acquiring_club_id,
        payee_id=deal.club_on(offer.leg.counterpart) or deal.professional_id,
        amount=amount,
        currency=offer.terms.currency,
        due_on=due_on,
    )


def _fixed_sums(line: Line, move: Move) -> Iterator[Payment]:
    """Wages stop when he leaves, and a purchase is owed by the deal that carries it out."""
    if isinstance(line, AgentFee):
        if line.paid_by is Side.ACQUIRING_CLUB:
            yield Payment(line.amount, line.due_on)
    elif not isinstance(line, Salary | WageShare | PurchaseClause) and (worth := line.worth(move)):
        yield from worth.payments


def schedule(dossier: Dossier, deal: Deal) -> list[LedgerPayment]:
    """What is owed from registration, whatever happens."""
    _, starts_on, _ = agreed_move(deal)
    payments = []
    for offer in deal.binding_offers():
        terms = Valuation(offer.terms, offer.leg).starting_by_default_on(starts_on).terms
        payments += [
            _owed(dossier, deal, offer, index, each.amount, each.due_on or starts_on)
            for index, line in enumerate(terms.lines)
            for each in _fixed_sums(line, terms)
            if each.amount
        ]
    return payments


def _check_takes_part(me: Participant, leg: Leg) -> Side:
    side = me.side_on(leg)
    me.check_stage(DealStage.REGISTERED)
    me.check_may_answer()
    return side


@dataclass(frozen=True, slots=True)
class AgreedAddOn:
    offer: Offer
    line_index: int
    line: AddOn
    times_left: int

    @property
    def amount(self) -> Money:
        return Money(self.line.amount, self.offer.terms.currency)


def add_ons(me: Participant, claims: Claims) -> list[AgreedAddOn]:
    """Those of a registered deal, on the legs that he reads."""
    registered = me.deal.stage is DealStage.REGISTERED
    return [
        AgreedAddOn(offer, index, line, line.times - claims.get((offer.id, index), 0))
        for offer in me.deal.binding_offers()
        if registered and me.reads(offer)
        for index, line in enumerate(offer.terms.lines)
        if isinstance(line, AddOn)
    ]


def check_claim(me: Participant, add_on: AgreedAddOn) -> None:
    if _check_takes_part(me, add_on.offer.leg) is Side.ACQUIRING_CLUB:
        raise forbidden("Only the side that would be paid claims an add-on.")
    if add_on.times_left <= 0:
        raise invalid("That add-on has been claimed as often as it can be owed.", "lineIndex")


def may_claim(me: Participant, add_on: AgreedAddOn) -> bool:
    return passes(lambda: check_claim(me, add_on))


def claim(
    me: Participant,
    claims: Claims,
    leg: Leg,
    line_index: int,
    evidence: str | None,
    due_on: date | None,
) -> LedgerPayment:
    _check_takes_part(me, leg)
    by_line = {(each.offer.leg, each.line_index): each for each in add_ons(me, claims)}
    add_on = by_line.get((leg, line_index))
    if add_on is None:
        raise invalid("That line of the accepted terms is not an add-on.", "lineIndex")
    check_claim(me, add_on)
    dossier, deal = me.dossier, me.deal
    due_on = due_on or dossier.today_at(deal.acquiring_club_id)
    payment = _owed(dossier, deal, add_on.offer, line_index, add_on.line.amount, due_on)
    payment.state, payment.evidence = _CLAIMED, evidence
    steps.tell_leg(dossier, deal, EventType.ADD_ON_CLAIMED, leg, me.side)
    return payment


def check_advance(me: Participant, payment: LedgerPayment, action: PaymentAction) -> None:
    step, side = _STEPS[action], _check_takes_part(me, payment.leg)
    if payment.state is not step.before:
        raise invalid(f"That payment is {payment.state}, not {step.before}.", "paymentId")
    if step.by not in (_Who.EITHER, _Who.PAYEE if side is payment.payee else _Who.PAYER):
        raise Refusal(ErrorCode.NOT_YOUR_TURN, f"Only the {step.by.spoken} can do that.")
    if step.binds:
        me.check_may_bind()


def advance(
    me: Participant, payment: LedgerPayment, action: PaymentAction, note: str | None = None
) -> None:
    check_advance(me, payment, action)
    step, now = _STEPS[action], me.dossier.now
    if step.by is _Who.EITHER:
        required_text(note or "", "reason")
    payment.state = step.after
    if step.after is _PAID:
        payment.confirmed_at = now
    else:
        payment.note, payment.marked_at = note, now if step.after is _MARKED else None
    steps.tell_leg(me.dossier, me.deal, step.told, payment.leg, me.side)


def payment_actions(me: Participant, payment: LedgerPayment) -> list[PaymentAction]:
    return [each for each in PaymentAction if passes(partial(check_advance, me, payment, each))]
