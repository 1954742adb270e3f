"""Ending a deal on purpose: withdrawal before agreement, cancellation after it."""

from app.domain.deals import Clause, CloseReason, Deal, DealStage
from app.domain.events import EventType
from app.domain.inputs import required_text
from app.domain.negotiation import steps
from app.domain.negotiation.participants import Participant
from app.domain.refusals import forbidden, invalid
from app.domain.talks import Step
from app.domain.words import Leg, Side


def check_owner_may_stop(me: Participant) -> None:
    if me.deal.is_free_move or not me.deal.needs_owner:
        raise forbidden("The owning club cannot stop a free move.")
    if me.deal.clause:
        raise forbidden("The owning club is bound by the clause.")


def check_withdraw(me: Participant) -> None:
    if me.side is None or (me.side is Side.PROFESSIONAL and me.deal.opened_by is not me.side):
        raise forbidden("Only a club, or the person who opened it, withdraws from a deal.")
    me.check_unagreed()
    me.instructed(Step.END_DEAL).check_may_answer()
    if me.side is Side.OWNING_CLUB:
        check_owner_may_stop(me)
    if me.side is Side.ACQUIRING_CLUB and me.deal.clause is Clause.OBLIGATION:
        raise forbidden("Your club is obliged to buy him.")


def withdraw(me: Participant, reason: str) -> None:
    check_withdraw(me)
    required_text(reason, "reason")
    # The acquiring club faces two sides. Its reason goes to the one that it last dealt with.
    leg = next((leg for leg in Leg if me.side is leg.counterpart), me.deal.latest_leg)
    steps.close(me.dossier, me.deal, CloseReason.WITHDRAWN, by=me.side, note=reason, note_leg=leg)


def bound_sides(deal: Deal) -> tuple[Side, ...]:
    return tuple(Side) if deal.needs_owner else Leg.PERSONAL.sides


def _check_bound(me: Participant) -> Side:
    me.check_stage(DealStage.AGREED)
    if me.side is None or me.side not in bound_sides(me.deal):
        raise forbidden("Only the sides that the deal binds take part in cancelling it.")
    me.check_may_answer()
    return me.side


def check_propose_cancellation(me: Participant) -> Side:
    side = _check_bound(me)
    me.check_may_bind()
    if me.deal.cancellation_by:
        raise invalid("A cancellation is already proposed; confirm or decline it.")
    return side


def propose_cancellation(me: Participant, reason: str) -> None:
    side = check_propose_cancellation(me)
    deal = me.deal
    deal.note = required_text(reason, "reason")
    deal.note_leg = None if deal.needs_owner else Leg.PERSONAL
    deal.cancellation_by = frozenset({side})
    me.dossier.tell(deal, EventType.CANCELLATION_REQUESTED, bound_sides(deal), by=side)


def check_decline_cancellation(me: Participant) -> Side:
    side = _check_bound(me)
    if not me.deal.cancellation_by:
        raise invalid("Nobody has proposed a cancellation.")
    return side


def decline_cancellation(me: Participant) -> None:
    side = check_decline_cancellation(me)
    deal = me.deal
    deal.cancellation_by, deal.note, deal.note_leg = frozenset(), None, None
    me.dossier.tell(deal, EventType.CANCELLATION_DECLINED, bound_sides(deal), by=side)


def check_confirm_cancellation(me: Participant) -> Side:
    side = check_decline_cancellation(me)
    me.check_may_bind()
    if side in me.deal.cancellation_by:
        raise invalid("Your side already asks for the cancellation.")
    return side


def confirm_cancellation(me: Participant) -> None:
    side = check_confirm_cancellation(me)
    deal = me.deal
    deal.cancellation_by |= {side}
    if deal.cancellation_by.issuperset(bound_sides(deal)):
        steps.close(me.dossier, deal, CloseReason.CANCELLED, note=deal.note, note_leg=deal.note_leg)
    else:
        me.dossier.tell(deal, EventType.CANCELLATION_REQUESTED, bound_sides(deal), by=side)
