"""Publishing, editing and withdrawing a listing, and what that does to its deals."""

from dataclasses import dataclass, field, replace
from enum import auto
from typing import Any
from uuid import UUID

from app.domain.calendar import season_of
from app.domain.deals import UNAGREED, Deal
from app.domain.dossier import Dossier
from app.domain.events import EventType
from app.domain.listings import Listing, ListingPolicy
from app.domain.money import Money, amount_of, checked_money, currency_of
from app.domain.negotiation.opening import check_may_bid
from app.domain.negotiation.participants import check_mandate
from app.domain.parties import Actor
from app.domain.refusals import ErrorCode, Refusal, forbidden, invalid, not_found, passes
from app.domain.words import DealType, Word


class ListingAction(Word):
    """Something that the viewer can do with a listing now."""

    BID = auto()
    UPDATE = auto()
    WITHDRAW = auto()


class ProfessionalAction(Word):
    """Something that the viewer can do for a person now, besides opening a deal."""

    LIST = auto()


@dataclass(frozen=True, slots=True)
class Advert:
    asking: Money | None = None
    policy: ListingPolicy = field(default_factory=ListingPolicy)
    note: str | None = None


def _lister(dossier: Dossier, actor: Actor) -> UUID | None:
    """The club that the actor lists for, or None for the person himself."""
    if actor.negotiates_for(dossier.owner_id):
        return actor.party_id
    if not dossier.is_person_or_agent(actor):
        raise forbidden("Only his own club, or he himself, lists a person.")
    check_mandate(dossier, actor)
    return None


def _listable(dossier: Dossier, club_id: UUID | None) -> list[DealType]:
    wanted = {DealType.FREE} if club_id is None else set(DealType) - {DealType.RENEWAL}
    return [each for each in dossier.deal_types if each in wanted]


def _apply(dossier: Dossier, listing: Listing, advert: Advert) -> None:
    asking = checked_money(advert.asking, "asking")
    policy = advert.policy.checked()
    if policy.deal_type and policy.deal_type not in _listable(dossier, listing.club_id):
        message = f"He cannot be listed for a {policy.deal_type.spoken} deal."
        raise Refusal(ErrorCode.DEAL_TYPE_NOT_AVAILABLE, message, ("policy", "dealType"))
    listing.asking_amount, listing.asking_currency = amount_of(asking), currency_of(asking)
    listing.policy, listing.note = policy, advert.note


def _deals_through(dossier: Dossier, listing: Listing) -> list[Deal]:
    return [
        deal
        for deal in dossier.deals
        if deal.stage in UNAGREED
        and deal.lister is listing.lister
        and deal.club_on(listing.lister) == listing.club_id
    ]


def _check_publish(dossier: Dossier, actor: Actor) -> UUID | None:
    club_id = _lister(dossier, actor)
    if club_id is None and DealType.FREE not in dossier.deal_types:
        raise Refusal(
            ErrorCode.DEAL_TYPE_NOT_AVAILABLE,
            "A person lists himself only when unattached or in the free window.",
            changes_on=dossier.free_window_opens_on,
        )
    if dossier.listing_by(club_id):
        raise invalid("You already list him; update that listing.", "professionalId")
    return club_id


def publish(dossier: Dossier, actor: Actor, advert: Advert) -> Listing:
    club_id = _check_publish(dossier, actor)
    listing = Listing(
        id=dossier.new_id(),
        professional_id=dossier.person.id,
        club_id=club_id,
        season=season_of(dossier.today),
        published_at=dossier.now,
    )
    _apply(dossier, listing, advert)
    dossier.listings.append(listing)
    dossier.new_listing_ids.append(listing.id)
    for deal in _deals_through(dossier, listing):
        deal.listing_id = listing.id
        if deal.frozen:
            deal.frozen = False
            dossier.tell(deal, EventType.DEAL_THAWED, by=listing.lister)
    return listing


def check_own(dossier: Dossier, actor: Actor, listing_id: UUID) -> Listing:
    club_id = _lister(dossier, actor)
    listing = next((each for each in dossier.listings if each.id == listing_id), None)
    if listing is None:
        raise not_found("listing", "id")
    if listing.club_id != club_id:
        raise forbidden("Only its lister changes a listing.")
    if listing is not dossier.listing_by(club_id):
        raise invalid("That listing is no longer active.", "id")
    return listing


def update(dossier: Dossier, actor: Actor, listing_id: UUID, changes: dict[str, Any]) -> None:
    listing = check_own(dossier, actor, listing_id)
    advert = Advert(listing.asking, listing.policy, listing.note)
    _apply(dossier, listing, replace(advert, **changes))


def withdraw(dossier: Dossier, actor: Actor, listing_id: UUID) -> None:
    listing = check_own(dossier, actor, listing_id)
    listing.withdrawn_at = dossier.now
    for deal in _deals_through(dossier, listing):
        if deal.listing_id == listing.id and not (listing.club_id and deal.is_free_move):
            deal.frozen = True
            dossier.tell(deal, EventType.DEAL_FROZEN, by=listing.lister)


def listing_actions(dossier: Dossier, actor: Actor, listing_id: UUID) -> list[ListingAction]:
    if passes(lambda: check_own(dossier, actor, listing_id)):
        return [ListingAction.UPDATE, ListingAction.WITHDRAW]
    bids = passes(lambda: check_may_bid(dossier, actor, listing_id))
    return [ListingAction.BID] if bids else []


def listing_types(dossier: Dossier, actor: Actor) -> list[DealType]:
    lists = passes(lambda: _lister(dossier, actor))
    return _listable(dossier, _lister(dossier, actor)) if lists else []


def professional_actions(dossier: Dossier, actor: Actor) -> list[ProfessionalAction]:
    return [ProfessionalAction.LIST] if passes(lambda: _check_publish(dossier, actor)) else []
