"""What a deal still lacks, whose move it is, and the box that it sits in for each side."""

from dataclasses import dataclass
from datetime import datetime
from enum import auto

from app.domain.calendar import FOREVER
from app.domain.deals import UNAGREED, Deal, DealStage, GateState, Sight
from app.domain.parties import Tier, tier_reads
from app.domain.words import Leg, Side, Word


class Requirement(Word):
    """Something that a deal needs on its way to registration."""

    CLUB_TERMS = auto()
    OWNING_CLUB_CONSENT = auto()
    PERSONAL_TERMS = auto()
    PROFESSIONAL_CONSENT = auto()
    CLUB_CONDITIONS = auto()
    PERSONAL_CONDITIONS = auto()
    CLUB_SIGNATURE = auto()
    PROFESSIONAL_SIGNATURE = auto()
    REGISTRATION = auto()


class DealBox(Word):
    """A part of the inbox. DRAFTS also holds every live deal in which your side has a draft."""

    WORK_OWED = auto()
    WAITING = auto()
    TRAY = auto()
    DRAFTS = auto()
    AGREED = auto()
    FINISHED = auto()


@dataclass(frozen=True, slots=True)
class Missing:
    requirement: Requirement
    sides: tuple[Side, ...]


def lacks_for_agreement(deal: Deal) -> list[Requirement]:
    lacks = {
        Requirement.CLUB_TERMS: deal.needs_owner and not deal.accepted(Leg.CLUB),
        Requirement.OWNING_CLUB_CONSENT: deal.owner_gate is GateState.PENDING,
        Requirement.PERSONAL_TERMS: not deal.accepted(Leg.PERSONAL),
        Requirement.PROFESSIONAL_CONSENT: deal.person_consent is GateState.PENDING,
    }
    return [requirement for requirement, lacking in lacks.items() if lacking]


def missing(deal: Deal, viewer: Side | None, tier: Tier = Tier.FULL) -> list[Missing]:
    if deal.stage is DealStage.AGREED:
        read = (leg for leg in Leg if deal.sight_of(viewer, leg) is Sight.FULL)
        conditions = [_missing_conditions(deal, leg) for leg in read if tier_reads(tier, leg)]
        return [each for each in conditions if each.sides] + _missing_for_registration(deal)
    if deal.stage not in UNAGREED:
        return []
    movers = {
        Requirement.CLUB_TERMS: _movers(deal, Leg.CLUB, viewer),
        Requirement.OWNING_CLUB_CONSENT: (Side.OWNING_CLUB,),
        Requirement.PERSONAL_TERMS: _movers(deal, Leg.PERSONAL, viewer),
        Requirement.PROFESSIONAL_CONSENT: (Side.PROFESSIONAL,),
    }
    hidden = deal.sight_of(viewer, Leg.PERSONAL) is Sight.NONE
    return [
        Missing(requirement, movers[requirement])
        for requirement in lacks_for_agreement(deal)
        if not (hidden and requirement is Requirement.PERSONAL_TERMS)
    ]


def _movers(deal: Deal, leg: Leg, viewer: Side | None) -> tuple[Side, ...]:
    """Whose turn it is on a leg is more than its state, so an onlooker gets both sides."""
    offer = deal.open_offer(leg)
    return (offer.receiver,) if offer and deal.sight_of(viewer, leg) is Sight.FULL else leg.sides


def _missing_conditions(deal: Deal, leg: Leg) -> Missing:
    unmet = (each for each in deal.milestones_on(leg) if each.blocks_registration)
    awaited = {side for condition in unmet for side in condition.awaited}
    sides = tuple(side for side in leg.sides if side in awaited)
    return Missing(Requirement(f"{leg}_CONDITIONS"), sides)


def _missing_for_registration(deal: Deal) -> list[Missing]:
    needs = (
        (Requirement.CLUB_SIGNATURE, Side.ACQUIRING_CLUB, deal.club_signed_at),
        (Requirement.PROFESSIONAL_SIGNATURE, Side.PROFESSIONAL, deal.person_signed_at),
        (Requirement.REGISTRATION, Side.ACQUIRING_CLUB, deal.filed_at),
    )
    return [Missing(requirement, (side,)) for requirement, side, done in needs if not done]


def resting_box(deal: Deal, side: Side | None) -> DealBox:
    """The side's box whenever it owes no work."""
    if deal.stage is DealStage.DRAFT:
        return DealBox.DRAFTS
    if deal.stage is DealStage.AGREED:
        return DealBox.AGREED
    if deal.stage not in UNAGREED:
        return DealBox.FINISHED
    return DealBox.TRAY if deal.out_of_scope and side is deal.lister else DealBox.WAITING


def owes_work_until(deal: Deal, side: Side | None) -> datetime | None:
    """An instant rather than a flag, so that an expiry empties the box by itself."""
    if side is None or deal.frozen or resting_box(deal, side) is not DealBox.WAITING:
        return None
    if _owes_a_step(deal, side):
        return FOREVER
    expiries = [o.expires_at for o in deal.open_offers() if o.receiver is side and o.expires_at]
    return max(expiries, default=None)


def _owes_a_step(deal: Deal, side: Side) -> bool:
    if deal.stage is DealStage.INVITATION_SENT:
        return deal.invited_club_id is None
    if any(draft.awaiting_approval for draft in deal.drafts(side)):
        return True
    asked = (asker for leg in Leg if side in leg.sides for _, asker in deal.talks(leg).questions)
    if any(asker is not side for asker in asked):
        return True
    if side is Side.PROFESSIONAL:
        return deal.person_consent is GateState.PENDING and bool(deal.accepted(Leg.PERSONAL))
    # An automatic offer's acceptance leaves the owning club's consent still to give.
    if deal.owner_gate is GateState.PENDING and deal.accepted(Leg.CLUB):
        return side is Side.OWNING_CLUB
    # With one leg accepted, the acquiring club must get the other one going.
    return side is Side.ACQUIRING_CLUB and any(
        deal.needs_owner and deal.accepted(leg.other) and not deal.latest(leg) for leg in Leg
    )
