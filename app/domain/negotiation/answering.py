"""Answering an offer, or taking one back."""

from app.domain.deals import CloseReason, DealStage
from app.domain.events import EventType
from app.domain.inputs import required_text
from app.domain.journal import EntryKind
from app.domain.negotiation import steps
from app.domain.negotiation.agreement import agree_if_complete, check_may_complete
from app.domain.negotiation.fit import check_dates, check_type
from app.domain.negotiation.participants import Participant
from app.domain.negotiation.progress import Requirement
from app.domain.negotiation.proposing import check_author, check_receiver, discard
from app.domain.offers import Offer, OfferState
from app.domain.refusals import ErrorCode, Refusal, invalid
from app.domain.talks import Step
from app.domain.terms import same_move
from app.domain.words import DealType, Leg, Side


def check_mark_seen(me: Participant, offer: Offer) -> None:
    check_receiver(me, offer)
    if offer.seen_at:
        raise invalid("That offer is already marked as seen.", "offerId")


def mark_seen(me: Participant, offer: Offer) -> None:
    check_mark_seen(me, offer)
    before = me.deal.leg_state(offer.leg)
    offer.seen_at = me.dossier.now
    steps.announce(me.dossier, me.deal, offer, EventType.OFFER_SEEN, me.side, before)


def _differs_from_other_leg(me: Participant, offer: Offer) -> bool:
    other = me.deal.accepted(offer.leg.other)
    if other is None:
        return False
    club, personal = (offer, other) if offer.leg is Leg.CLUB else (other, offer)
    return not same_move(club.terms, personal.terms)


def check_accept(me: Participant, offer: Offer) -> None:
    check_receiver(me, offer)
    me.check_not_frozen()
    me.instructed(Step.ACCEPT, offer.id).check_may_answer()
    me.check_may_bind()
    check_type(me.dossier, me.deal, offer.leg, offer.terms.deal_type)
    check_dates(me.dossier, me.deal, offer.leg, offer.terms)
    differs = _differs_from_other_leg(me, offer)
    if offer.leg is Leg.PERSONAL and differs:
        raise Refusal(
            ErrorCode.TERMS_MISMATCH,
            "These terms describe another move than the one that the clubs agreed: "
            "the type, the start date and a loan's end date must match.",
        )
    if offer.leg is Leg.CLUB and not differs:
        consent = [] if offer.automatic else [Requirement.OWNING_CLUB_CONSENT]
        check_may_complete(me, Requirement.CLUB_TERMS, *consent)


def accept(me: Participant, offer: Offer) -> None:
    check_accept(me, offer)
    dossier, deal = me.dossier, me.deal
    steps.end_offer(dossier, deal, offer, OfferState.ACCEPTED, me.side)
    me.record(EntryKind.ACCEPTANCE, offer.leg, offer_id=offer.id)
    if _differs_from_other_leg(me, offer):
        steps.lapse(dossier, deal, Leg.PERSONAL)
    if offer.leg is Leg.CLUB and not offer.automatic:
        steps.grant_owner_gate(
            dossier, deal, me.actor.role if me.side is Side.OWNING_CLUB else None
        )
    if offer.receiver is Side.ACQUIRING_CLUB:
        steps.give_free_notice(dossier, deal, offer)
    steps.note_answer(dossier, deal, offer.receiver)
    agree_if_complete(dossier, deal)


def check_reject(me: Participant, offer: Offer) -> None:
    check_receiver(me, offer)
    me.instructed(Step.REJECT, offer.id).check_may_answer()


def reject(me: Participant, offer: Offer, reason: str) -> None:
    check_reject(me, offer)
    offer.reason = required_text(reason, "reason")
    steps.end_offer(me.dossier, me.deal, offer, OfferState.REJECTED, me.side)
    steps.note_reply(me.deal, me.side)
    other = me.deal.accepted(offer.leg.other)
    # Terms for a free move do not rest on the club leg, so the owning club cannot undo them.
    if other and other.terms.deal_type is not DealType.FREE:
        steps.lapse(me.dossier, me.deal, other.leg)


def check_withdraw(me: Participant, offer: Offer) -> None:
    check_author(me, offer)
    if offer.state is OfferState.SENT:
        me.instructed(Step.WITHDRAW, offer.id).check_may_answer()


def withdraw(me: Participant, offer: Offer) -> None:
    check_withdraw(me, offer)
    if offer.state is OfferState.SENT:
        steps.end_offer(me.dossier, me.deal, offer, OfferState.WITHDRAWN, me.side)
        return
    discard(offer)
    unsent = me.deal.stage in (DealStage.DRAFT, DealStage.INVITATION_SENT)
    if unsent and not me.deal.drafts(offer.sent_by):
        steps.close(me.dossier, me.deal, CloseReason.WITHDRAWN, by=me.side)
