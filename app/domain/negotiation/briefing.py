"""Leaving a brief, and the server's counters for it. It never accepts and never consents."""

from contextlib import suppress
from dataclasses import replace
from uuid import UUID

from app.domain.briefs import Brief
from app.domain.deals import UNAGREED, Deal, GateState
from app.domain.dossier import Dossier, Knowledge
from app.domain.negotiation import listing as listings
from app.domain.negotiation.participants import Participant, participant_in
from app.domain.negotiation.proposing import Proposal, prepare, submit
from app.domain.offers import Offer, OfferState
from app.domain.parties import NO_SEAT, Actor, Role, tier_reads
from app.domain.refusals import Refusal, forbidden, invalid
from app.domain.terms import Terms
from app.domain.words import Leg, Side


def brief_key(side: Side, leg: Leg) -> str:
    return f"{side} {leg}"


def _fresh(dossier: Dossier, actor: Actor, brief: Brief, side: Side, leg: Leg) -> Brief:
    agent_id = actor.party_id if actor.role is Role.AGENT else None
    return replace(brief.checked(side, leg), seed=dossier.new_id(), agent_id=agent_id)


def _keep(deal: Deal, side: Side, leg: Leg, brief: Brief) -> None:
    deal.briefs = {**(deal.briefs or {}), brief_key(side, leg): brief}


def _brief_of(dossier: Dossier, deal: Deal, side: Side, leg: Leg) -> Brief | None:
    """The side's own for this leg, else that of the listing which the deal came through."""
    own = (deal.briefs or {}).get(brief_key(side, leg))
    if own and not own.from_listing:
        return own
    listing = dossier.listing_by(deal.club_on(side)) if side is deal.lister else None
    if not (listing and listing.brief and listing.leg is leg):
        return None
    unchanged = own and own.seed == listing.brief.seed
    return own if unchanged else replace(listing.brief, from_listing=True)


def check_set(me: Participant, leg: Leg) -> Side:
    side = me.side_on(leg)
    me.check_unagreed()
    me.check_may_answer()
    if me.deal.accepted(leg):
        raise invalid("That leg is accepted.", "leg")
    if not (me.deal.latest(leg) or any(draft.leg is leg for draft in me.deal.drafts(side))):
        raise invalid("A brief needs an offer or a draft on that leg.", "leg")
    return side


def set_on_leg(me: Participant, leg: Leg, brief: Brief | None) -> None:
    side, dossier, deal = check_set(me, leg), me.dossier, me.deal
    if brief:
        _keep(deal, side, leg, _fresh(dossier, me.actor, brief, side, leg))
        if (offer := deal.open_offer(leg)) and offer.receiver is side:
            dossier.unconsidered.append(offer)
    elif _brief_of(dossier, deal, side, leg):
        _stop(dossier, deal, side, leg)
    else:
        raise invalid("Your side has no brief on that leg.", "brief")


def _stop(dossier: Dossier, deal: Deal, side: Side, leg: Leg) -> None:
    """It stays as the side's own, so that no listing's brief takes its place."""
    if brief := _brief_of(dossier, deal, side, leg):
        _keep(deal, side, leg, replace(brief.stopped(), from_listing=False))


def retire_briefs(dossier: Dossier) -> None:
    """An agent's brief ends with his mandate, and an accepted leg is not bargained down again."""

    def is_orphan(brief: Brief | None) -> bool:
        return bool(brief and brief.agent_id and brief.agent_id not in dossier.his_side)

    for listing in dossier.listings:
        if is_orphan(listing.brief):
            listing.brief = None
    for deal in (each for each in dossier.deals if each.stage in UNAGREED):
        his = (deal.briefs or {}).get(brief_key(Side.PROFESSIONAL, Leg.PERSONAL))
        if his and is_orphan(his):
            _keep(deal, Side.PROFESSIONAL, Leg.PERSONAL, his.stopped())
        for leg in filter(deal.accepted, Leg):
            for side in leg.sides:
                _stop(dossier, deal, side, leg)


def set_on_listing(dossier: Dossier, actor: Actor, listing_id: UUID, brief: Brief | None) -> None:
    listing = listings.check_own(dossier, actor, listing_id)
    if not tier_reads(actor.tier, listing.leg):
        raise forbidden("Your seat does not read pay.")
    listing.brief = brief and _fresh(dossier, actor, brief, listing.lister, listing.leg)


def counter_for_briefs(dossier: Dossier) -> None:
    """Each counter is an offer that the other side's brief may answer in turn."""
    # What the command's own actor sees, or is warned of, is nothing to do with a brief.
    knowledge, warnings = dossier.knowledge, dossier.warnings
    dossier.knowledge, dossier.warnings = Knowledge(), []
    while dossier.unconsidered:
        with suppress(Refusal):
            _consider(dossier, dossier.unconsidered.pop(0))
    dossier.knowledge, dossier.warnings = knowledge, warnings


def _stand_in(deal: Deal, side: Side, brief: Brief) -> Actor:
    """For a club it is no owner, so the approval switch holds its offers back."""
    if club_id := deal.club_on(side):
        return Actor(NO_SEAT, NO_SEAT, Role.NEGOTIATOR, club_id)
    if brief.agent_id:
        return Actor(NO_SEAT, NO_SEAT, Role.AGENT, brief.agent_id)
    return Actor(NO_SEAT, NO_SEAT, Role.PROFESSIONAL, deal.professional_id)


def _answered_terms(deal: Deal, offer: Offer) -> Terms | None:
    """The receiver's that it answers. What he withdrew or let expire is not offered again."""
    for before in deal.offers:
        if before.id == offer.replaces_id and before.sent_by is offer.receiver:
            stood = before.state in (OfferState.SUPERSEDED, OfferState.REJECTED)
            return before.terms if stood else None
    return None


def _is_gated(dossier: Dossier, deal: Deal, side: Side) -> bool:
    if side is Side.OWNING_CLUB:
        permitted = dossier.permits(deal.acquiring_club_id)
        return deal.owner_consent is GateState.PENDING and not permitted
    return side is Side.PROFESSIONAL


def _consider(dossier: Dossier, offer: Offer) -> None:
    deal = next(deal for deal in dossier.deals if deal.id == offer.deal_id)
    side, leg = offer.receiver, offer.leg
    brief = _brief_of(dossier, deal, side, leg)
    me = brief and participant_in(dossier, deal, _stand_in(deal, side, brief))
    has_draft = any(draft.leg is leg for draft in deal.drafts(side))
    if not (brief and me) or offer.state is not OfferState.SENT or deal.out_of_scope or has_draft:
        return
    ours, gated = _answered_terms(deal, offer), _is_gated(dossier, deal, side)
    if terms := brief.counter(side, leg, offer.terms, ours, gated=gated):
        counter = prepare(me, leg, Proposal(terms), offer.id)
        counter.automatic = True
        _keep(deal, side, leg, replace(brief, used=brief.used + 1))
        dossier.automatic_offers.append(submit(me, counter, draft=False))
