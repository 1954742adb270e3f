"""Opening a deal: who the opener is decides the sides, the route and the first leg."""

from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from app.domain.accounts import clean_email
from app.domain.calendar import season_of
from app.domain.deals import LIVE, Deal, Route
from app.domain.dossier import Dossier
from app.domain.listings import Listing
from app.domain.negotiation.fit import unavailable
from app.domain.negotiation.participants import Participant
from app.domain.negotiation.proposing import Proposal, prepare, submit
from app.domain.offers import Offer
from app.domain.parties import Actor, tier_reads
from app.domain.refusals import ErrorCode, Refusal, forbidden, invalid, not_found
from app.domain.words import DealType, Leg, Side


@dataclass(frozen=True, slots=True)
class Approach:
    listing_id: UUID | None = None
    acquiring_club_id: UUID | None = None
    invitation_email: str | None = None


@dataclass(frozen=True, slots=True)
class Opening:
    deal_type: DealType
    side: Side
    leg: Leg


def _begin(dossier: Dossier, actor: Actor, approach: Approach, deal_type: DealType) -> Participant:
    """The opener inside the deal that he would open."""
    side, acquirer_id = _opener(dossier, actor, approach.acquiring_club_id, deal_type)
    deal = new_deal(dossier, side, acquirer_id)
    if deal.is_renewal and side is not Side.ACQUIRING_CLUB:
        raise unavailable("Only his own club opens a renewal.")
    if approach.listing_id:
        listing = _listing(dossier, deal, approach.listing_id)
        deal.route, deal.listing_id, deal.lister = Route.MARKET, listing.id, listing.lister
    if approach.invitation_email:
        deal.invitation_email = clean_email(approach.invitation_email, "invitationEmail")
    check_first_of_its_kind(dossier, deal)
    me = Participant(dossier, deal, actor, side)
    me.check_impartial()
    return me


def check_may_bid(dossier: Dossier, actor: Actor, listing_id: UUID) -> None:
    _begin(dossier, actor, Approach(listing_id), DealType.FREE)


def _first_leg(opener: Side, deal_type: DealType) -> Leg:
    bids = opener is Side.ACQUIRING_CLUB and deal_type.needs_owner
    return Leg.CLUB if bids or opener is Side.OWNING_CLUB else Leg.PERSONAL


def openings(dossier: Dossier, actor: Actor, deal_types: Sequence[DealType]) -> list[Opening]:
    """From the types that the actor knows to be open, so it tells of no withheld date."""
    found = []
    for deal_type in deal_types:
        if side := _side_of_opener(dossier, actor, deal_type):
            leg = _first_leg(side, deal_type)
            has_leg = leg is Leg.PERSONAL or deal_type.needs_owner
            is_his_club = side is Side.ACQUIRING_CLUB and actor.party_id == dossier.owner_id
            fits = is_his_club == (deal_type is DealType.RENEWAL)
            if has_leg and fits and tier_reads(actor.tier, leg):
                found.append(Opening(deal_type, side, leg))
    return found


def open_deal(dossier: Dossier, actor: Actor, approach: Approach, proposal: Proposal) -> Offer:
    deal_type = proposal.terms.deal_type
    me = _begin(dossier, actor, approach, deal_type)
    offer = prepare(me, _first_leg(me.deal.opened_by, deal_type), proposal, None)
    dossier.deals.append(me.deal)
    return submit(me, offer, proposal.draft)


def new_deal(dossier: Dossier, opener: Side, acquiring_club_id: UUID) -> Deal:
    return Deal(
        id=dossier.new_id(),
        professional_id=dossier.person.id,
        owning_club_id=dossier.owner_id,
        acquiring_club_id=acquiring_club_id,
        opened_by=opener,
        route=Route.DIRECT,
        season=season_of(dossier.today_at(acquiring_club_id)),
        reached=frozenset({opener}),
        active_at=dossier.now,
    )


def _side_of_opener(dossier: Dossier, actor: Actor, deal_type: DealType) -> Side | None:
    if dossier.is_person_or_agent(actor):
        return Side.PROFESSIONAL
    if not actor.negotiates_for(actor.club_id):
        return None
    sells = actor.party_id == dossier.owner_id and deal_type is not DealType.RENEWAL
    return Side.OWNING_CLUB if sells else Side.ACQUIRING_CLUB


def _opener(
    dossier: Dossier, actor: Actor, named_id: UUID | None, deal_type: DealType
) -> tuple[Side, UUID]:
    side = _side_of_opener(dossier, actor, deal_type)
    if side is None:
        raise forbidden("Only a club's owner or negotiator, the person or his agent opens a deal.")
    if side is Side.ACQUIRING_CLUB:
        if named_id not in (None, actor.party_id):
            raise forbidden("A club cannot open a deal for another club.")
        return side, actor.party_id
    if named_id is None:
        raise invalid("Name the club that would acquire him.", "acquiringClubId")
    if named_id not in dossier.clubs:
        raise not_found("club", "acquiringClubId")
    return side, named_id


def _listing(dossier: Dossier, deal: Deal, listing_id: UUID) -> Listing:
    for lister_id in (dossier.owner_id, None):
        listing = dossier.listing_by(lister_id)
        if listing and listing.id == listing_id:
            if deal.opened_by is not Side.ACQUIRING_CLUB or deal.is_renewal:
                raise invalid("Only another club bids through a listing.", "listingId")
            return listing
    raise not_found("listing", "listingId")


def check_first_of_its_kind(dossier: Dossier, deal: Deal) -> None:
    def kind(each: Deal) -> tuple[object, ...]:
        opener = each.club_on(each.opened_by)
        return opener, each.acquiring_club_id, each.route, each.clause is None

    for other in dossier.deals:
        if other.stage in LIVE and kind(other) == kind(deal):
            message = "You already have a live deal for this move; carry on in that one."
            raise Refusal(ErrorCode.DEAL_ALREADY_OPEN, message, deal_id=other.id)
