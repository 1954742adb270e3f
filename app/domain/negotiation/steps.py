"""The small changes that many commands share. Each tells those who may know of it."""

from app.domain.deals import CloseReason, Deal, DealStage, GateState, Sight
from app.domain.dossier import Dossier
from app.domain.events import Event, EventType
from app.domain.journal import Entry, EntryKind
from app.domain.negotiation.letters import free_move_notice
from app.domain.offers import Offer, OfferState, RequestState
from app.domain.parties import Role
from app.domain.words import DealType, Leg, Side

_ENDINGS = {
    OfferState.ACCEPTED: EventType.OFFER_ACCEPTED,
    OfferState.REJECTED: EventType.OFFER_REJECTED,
    OfferState.WITHDRAWN: EventType.OFFER_WITHDRAWN,
    OfferState.EXPIRED: EventType.OFFER_EXPIRED,
}


def note_activity(dossier: Dossier, deal: Deal) -> None:
    deal.active_at = dossier.now
    deal.reminded = False


def announce(
    dossier: Dossier,
    deal: Deal,
    offer: Offer,
    what: EventType,
    by: Side | None,
    before: RequestState | None,
) -> None:
    """Tells the leg's sides what happened, and the third side only that its state changed."""
    dossier.tell(deal, what, offer.leg.sides, by=by, offer=offer)
    if deal.leg_state(offer.leg) is not before:
        onlookers = [side for side in Side if deal.sight_of(side, offer.leg) is Sight.STATE]
        dossier.tell(deal, EventType.LEG_STATE_CHANGED, onlookers, leg=offer.leg)


def tell_leg(
    dossier: Dossier,
    deal: Deal,
    what: EventType,
    leg: Leg,
    by: Side | None,
    entry: Entry | None = None,
) -> None:
    """Telling an agent who came after the registration would seat him in a finished deal."""
    parties = [party for side in leg.sides for party in dossier.parties_on(deal, side)]
    mandate = dossier.mandate
    if deal.filed_at and mandate and mandate.agent_id != deal.agent_of_record_id:
        parties = [party for party in parties if party != mandate.agent_id]
    entry_id = entry.id if entry else None
    dossier.events.append(Event(what, tuple(parties), deal.id, leg=leg, by=by, entry_id=entry_id))


def end_offer(
    dossier: Dossier, deal: Deal, offer: Offer, state: OfferState, by: Side | None
) -> None:
    before = deal.leg_state(offer.leg)
    offer.move_to(state)
    if by is offer.receiver:
        offer.answered_at = dossier.now
    note_activity(dossier, deal)
    announce(dossier, deal, offer, _ENDINGS[state], by, before)


def lapse(dossier: Dossier, deal: Deal, leg: Leg) -> None:
    offer = deal.accepted(leg)
    if offer is None or (leg is Leg.CLUB and deal.clause):
        return
    offer.lapsed_at = dossier.now
    deal.person_consent, deal.person_decided_at = GateState.PENDING, None
    announce(dossier, deal, offer, EventType.ACCEPTANCE_LAPSED, None, RequestState.ACCEPTED)


def reach_person(dossier: Dossier, deal: Deal) -> None:
    if Side.PROFESSIONAL in deal.reached:
        return
    deal.reached |= {Side.PROFESSIONAL}
    dossier.tell(deal, EventType.DEAL_REACHED_YOU, [Side.PROFESSIONAL])
    if not dossier.person.has_seat:
        dossier.tell_admins(deal, EventType.PERSON_NEEDS_INVITATION)


def note_reply(deal: Deal, side: Side | None) -> None:
    if side is not deal.opened_by:
        deal.unanswered_since = None


def note_answer(dossier: Dossier, deal: Deal, side: Side) -> None:
    """Once the lister engages, the deal leaves the tray for good."""
    note_reply(deal, side)
    if side is deal.lister:
        deal.lister_answered = True
        deal.out_of_scope = False
        reach_person(dossier, deal)


def grant_owner_gate(dossier: Dossier, deal: Deal, role: Role | None = None) -> None:
    if deal.owner_consent is GateState.PENDING:
        deal.owner_consent, deal.owner_decided_at = GateState.GRANTED, dossier.now
        dossier.record(deal, EntryKind.CONSENT, by_side=Side.OWNING_CLUB, by_role=role)
        dossier.tell(deal, EventType.CONSENT_GIVEN, by=Side.OWNING_CLUB)
        reach_person(dossier, deal)


def give_free_notice(dossier: Dossier, deal: Deal, offer: Offer) -> None:
    """Called when the acquiring club sends or accepts an offer."""
    owner_id = deal.owning_club_id
    if offer.terms.deal_type is not DealType.FREE or deal.free_notice_given:
        return
    if owner_id is None or owner_id != dossier.owner_id:
        return
    deal.free_notice_given = True
    deal.reached |= {Side.OWNING_CLUB}
    dossier.tell(deal, EventType.FREE_MOVE_NOTICE, [Side.OWNING_CLUB], by=Side.ACQUIRING_CLUB)
    if not dossier.clubs[owner_id].is_member:
        dossier.letters.append(free_move_notice(dossier, deal, owner_id))


def withdraw_open_offers(dossier: Dossier, deal: Deal) -> None:
    for offer in deal.open_offers():
        end_offer(dossier, deal, offer, OfferState.WITHDRAWN, None)


def close(
    dossier: Dossier,
    deal: Deal,
    reason: CloseReason,
    *,
    by: Side | None = None,
    note: str | None = None,
    note_leg: Leg | None = None,
) -> None:
    withdraw_open_offers(dossier, deal)
    deal.move_to(DealStage.CLOSED)
    deal.close_reason, deal.note, deal.note_leg = reason, note, note_leg
    deal.committed = deal.frozen = False
    deal.cancellation_by = frozenset()
    dossier.tell(deal, EventType.DEAL_CLOSED, by=by)
