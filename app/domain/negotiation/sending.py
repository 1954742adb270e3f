"""Whether an offer may be sent, and what sending it sets off."""

from datetime import datetime, timedelta

from app.domain.applications import ApplicationKind
from app.domain.deals import DealStage, GateState, Route
from app.domain.events import EventType
from app.domain.journal import EntryKind
from app.domain.limits import MAX_OFFER_DAYS
from app.domain.listings import Bidder
from app.domain.negotiation import steps
from app.domain.negotiation.fit import check_dates, check_type, unavailable
from app.domain.negotiation.letters import invitation
from app.domain.negotiation.participants import Participant, needs_approval
from app.domain.offers import Offer, OfferState
from app.domain.parties import Club
from app.domain.refusals import ErrorCode, Refusal, forbidden, invalid
from app.domain.talks import Step
from app.domain.words import DealType, Leg, Side


def check_may_draft(me: Participant, leg: Leg, deal_type: DealType) -> None:
    me.side_on(leg)
    me.check_unagreed()
    if leg is Leg.CLUB and me.deal.clause:
        raise forbidden("A clause has settled the club leg.")
    check_type(me.dossier, me.deal, leg, deal_type)
    if me.deal.lister is Side.PROFESSIONAL and not me.deal.latest_leg and deal_type.needs_owner:
        raise unavailable("A person lists himself for a free move only.")
    origin = me.deal.taken_up_from
    if origin and not me.deal.latest_leg and leg is not origin.leg:
        raise forbidden(f"Taking him up opens the {origin.leg.spoken} leg.")


def check_may_send(me: Participant, leg: Leg, deal_type: DealType) -> None:
    """All that does not depend on the dates and lines."""
    check_may_draft(me, leg, deal_type)
    me.check_not_frozen()
    me.check_may_answer()
    if me.deal.arbitrator_of(leg):
        message = "That leg is before its arbitrator, and takes no offer until his verdict."
        raise Refusal(ErrorCode.IN_ARBITRATION, message)
    if leg is Leg.PERSONAL and deal_type.needs_owner and not _may_talk_terms(me):
        raise Refusal(
            ErrorCode.OWNER_CONSENT_REQUIRED,
            "The owning club must consent before personal terms are offered.",
            changes_on=me.dossier.free_window_opens_on if me.side is Side.PROFESSIONAL else None,
        )
    barred = me.dossier.settings.barred_from_approaching
    if _is_direct_approach(me, leg) and me.actor.actor_type in barred:
        raise Refusal(
            ErrorCode.DIRECT_APPROACH_DISABLED,
            f"The admins have switched off direct approaches by any {me.actor.actor_type.spoken}.",
        )
    outsider = _outsider(me, leg)
    if outsider and outsider.id == me.deal.invited_club_id:
        raise Refusal(
            ErrorCode.CLUB_NOT_MEMBER, f"{outsider.name} has been invited and has not joined yet."
        )


def _may_talk_terms(me: Participant) -> bool:
    if me.deal.owner_consent is GateState.GRANTED:
        return True
    permitted = me.dossier.permits(me.deal.acquiring_club_id)
    if me.side is Side.PROFESSIONAL:
        return permitted or me.dossier.in_free_window
    return permitted and me.deal.taken_up_from is ApplicationKind.NOMINATION


def _is_direct_approach(me: Participant, leg: Leg) -> bool:
    deal = me.deal
    if deal.latest_leg is None:
        return deal.route is Route.DIRECT and not deal.is_renewal
    first_to_owner = leg is Leg.CLUB and me.side is Side.ACQUIRING_CLUB and not deal.latest(leg)
    offered = deal.lister is Side.OWNING_CLUB or deal.taken_up_from is ApplicationKind.OFFER
    return first_to_owner and not offered


def _outsider(me: Participant, leg: Leg) -> Club | None:
    """The club that would receive the offer, if it is not a member."""
    club_id = me.deal.club_on(leg.facing(me.side_on(leg)))
    club = me.dossier.clubs[club_id] if club_id else None
    return club if club and not club.is_member else None


def check_open(offer: Offer) -> None:
    if offer.state is OfferState.EXPIRED:
        raise Refusal(ErrorCode.OFFER_EXPIRED, "That offer has expired.", ("offerId",))
    if offer.state is not OfferState.SENT:
        message = f"That offer is not open; it is {offer.state}."
        raise Refusal(ErrorCode.OFFER_NOT_OPEN, message, ("offerId",))


def check_no_open_offer(me: Participant, leg: Leg) -> None:
    me.side_on(leg)
    if me.deal.open_offer(leg):
        raise Refusal(
            ErrorCode.OFFER_ALREADY_OPEN,
            f"An offer is open on the {leg.spoken} leg; answer or revise that one.",
        )


def check_sendable(me: Participant, offer: Offer) -> None:
    latest = me.deal.latest(offer.leg)
    if offer.replaces_id is None:
        check_no_open_offer(me, offer.leg)
    elif latest and latest.id == offer.replaces_id:
        check_open(latest)
    else:
        raise Refusal(ErrorCode.OFFER_NOT_OPEN, "The offer that this answers is no longer open.")
    me = me.instructed(Step.SEND, offer.id).instructed(Step.COUNTER, offer.replaces_id)
    check_may_send(me, offer.leg, offer.terms.deal_type)
    check_dates(me.dossier, me.deal, offer.leg, offer.terms)
    _check_expiry(offer.expires_at, me.dossier.now)


def _check_expiry(expires_at: datetime | None, now: datetime) -> None:
    if expires_at and not now < expires_at <= now + timedelta(days=MAX_OFFER_DAYS):
        message = f"An offer must expire in the future, within {MAX_OFFER_DAYS} days."
        raise invalid(message, "expiresAt")


def dispatch(me: Participant, offer: Offer) -> None:
    """Sends a sendable draft, unless it must first wait for an owner or for a club to join."""
    if needs_approval(me.dossier, me.actor):
        offer.awaiting_approval = True
        me.dossier.tell(
            me.deal, EventType.APPROVAL_REQUESTED, [offer.sent_by], by=me.side, offer=offer
        )
        return
    me.deal.approached_at = me.deal.approached_at or me.dossier.now
    steps.note_activity(me.dossier, me.deal)
    if outsider := _outsider(me, offer.leg):
        _invite(me, offer, outsider)
    else:
        _deliver(me, offer)


def _invite(me: Participant, offer: Offer, club: Club) -> None:
    dossier, deal = me.dossier, me.deal
    offer.awaiting_approval = False
    deal.invited_club_id = club.id
    if deal.stage is DealStage.DRAFT:
        deal.move_to(DealStage.INVITATION_SENT)
    dossier.letters.append(invitation(dossier, deal, club.id))
    dossier.tell(deal, EventType.CLUB_INVITED, [offer.sent_by], by=me.side, offer=offer)
    dossier.tell_admins(deal, EventType.CLUB_INVITED)
    dossier.warnings.append(
        Refusal(
            ErrorCode.CLUB_NOT_MEMBER,
            f"{club.name} is not a member. The offer stays a draft until it has joined.",
        )
    )


def _deliver(me: Participant, offer: Offer) -> None:
    dossier, deal, leg = me.dossier, me.deal, offer.leg
    if deal.stage is not DealStage.OPEN:
        deal.move_to(DealStage.OPEN)
    if deal.latest_leg is None:
        deal.unanswered_since = dossier.now
    steps.lapse(dossier, deal, leg)
    before = deal.leg_state(leg)
    countered = _replace_latest(me, offer)
    if offer.receiver is Side.PROFESSIONAL:
        steps.reach_person(dossier, deal)
    deal.reached |= {offer.receiver}
    what = EventType.OFFER_COUNTERED if countered else EventType.OFFER_SENT
    steps.announce(dossier, deal, offer, what, me.side, before)
    steps.note_answer(dossier, deal, offer.sent_by)
    for at, each in enumerate(offer.concessions or ()):
        said = {"text": each.gives, "asks": each.asks, "position": at}
        me.record(EntryKind.CONCESSION, leg, offer_id=offer.id, **said)
    dossier.unconsidered.append(offer)
    if offer.sent_by is Side.ACQUIRING_CLUB:
        _judge_bid(me, offer)
        steps.give_free_notice(dossier, deal, offer)
    if deal.out_of_scope:
        return
    if deal.lister:
        steps.reach_person(dossier, deal)
    if offer.terms.deal_type.needs_owner and dossier.permits(deal.acquiring_club_id):
        steps.grant_owner_gate(dossier, deal)


def _replace_latest(me: Participant, offer: Offer) -> bool:
    """Makes the offer its leg's latest, and says whether it counters the other side's."""
    now = me.dossier.now
    countered = False
    latest = me.deal.latest(offer.leg)
    if latest:
        if latest.state is OfferState.SENT:
            latest.move_to(OfferState.SUPERSEDED)
            countered = latest.sent_by is not offer.sent_by
            offer.countering = countered or latest.countering
            latest.answered_at = now if countered else None
        latest.is_current = False
        offer.replaces_id = latest.id
    offer.move_to(OfferState.SENT)
    offer.number = (latest.number or 0) + 1 if latest else 1
    offer.sent_at, offer.reason = now, None
    offer.expires_at = offer.expires_at or now + timedelta(days=me.dossier.settings.offer_days)
    me.deal.latest_leg = offer.leg
    return countered


def _judge_bid(me: Participant, offer: Offer) -> None:
    dossier, deal = me.dossier, me.deal
    if offer.receiver is not deal.lister or deal.lister_answered:
        return
    if listing := dossier.listing_by(deal.club_on(offer.receiver)):
        club = dossier.clubs[deal.acquiring_club_id]
        bidder = Bidder(club.country, club.competition_id)
        offer.policy_results = listing.policy.judge(offer.terms, offer.leg, bidder, dossier.rates)
        missed = listing.policy.tray_warnings(offer.policy_results)
        deal.out_of_scope = bool(missed)
        dossier.warnings += missed
