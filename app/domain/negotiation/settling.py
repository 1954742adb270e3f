"""What the clock alone changes. Every command settles first, and so does the background job."""

from datetime import datetime, timedelta
from uuid import UUID

from app.domain.deals import LIVE, UNAGREED, CloseReason, Deal, DealStage
from app.domain.dossier import Dossier
from app.domain.events import EventType
from app.domain.negotiation import steps
from app.domain.negotiation.arbitration import call_arbitrators
from app.domain.negotiation.briefing import counter_for_briefs, retire_briefs
from app.domain.negotiation.fit import check_against_contract
from app.domain.negotiation.reminders import remind, reminders_due
from app.domain.offers import OfferState
from app.domain.refusals import passes
from app.domain.words import DealType, Side

STALE_AFTER = timedelta(days=30)
REMIND_AFTER = timedelta(days=23)


def settle(dossier: Dossier) -> None:
    owner_id, deal_types = dossier.owner_id, dossier.deal_types
    for permission in dossier.permissions:
        # It must not wake up again if he returns to that club one day.
        if permission.club_id != owner_id:
            permission.revoked_at = permission.revoked_at or dossier.now
    if requests := dossier.contract_requests:
        held_id = dossier.contract.id if dossier.contract else None
        dossier.contract_requests = [each for each in requests if each.tenure_id == held_id]
    retire_briefs(dossier)
    for deal in dossier.deals:
        if deal.takes_effect_at and deal.takes_effect_at <= dossier.now:
            deal.committed = False
        _expire_offers(dossier, deal)
        if deal.stage in LIVE and not _still_fits(dossier, deal, owner_id, deal_types):
            steps.close(dossier, deal, CloseReason.CONTRACT_CHANGED)
        _welcome_invited_club(dossier, deal)
        remind(dossier, deal)
        _close_if_stale(dossier, deal)
        call_arbitrators(dossier, deal)
        deal.due_at = _next_change(dossier, deal)


def conclude(dossier: Dossier) -> None:
    """What follows a command."""
    counter_for_briefs(dossier)
    settle(dossier)


def _expire_offers(dossier: Dossier, deal: Deal) -> None:
    for offer in sorted(deal.open_offers(), key=lambda offer: offer.expires_at or dossier.now):
        if offer.expires_at and offer.expires_at <= dossier.now:
            active_at = max(deal.active_at, offer.expires_at)
            steps.end_offer(dossier, deal, offer, OfferState.EXPIRED, None)
            # The quiet days count from the expiry, however late it is noticed.
            deal.active_at = active_at


def _still_fits(
    dossier: Dossier, deal: Deal, owner_id: UUID | None, deal_types: list[DealType]
) -> bool:
    same_owner = deal.owning_club_id == owner_id
    if same_owner and deal.stage is DealStage.AGREED:
        return True
    if not deal.is_free_move:
        return same_owner and deal.deal_type in deal_types
    if DealType.FREE not in deal_types:
        return same_owner and deal.needs_owner
    terms = deal.terms
    if same_owner or terms is None:
        return True
    joined_acquirer = owner_id == deal.acquiring_club_id
    return not joined_acquirer and passes(lambda: check_against_contract(dossier, terms))


def _welcome_invited_club(dossier: Dossier, deal: Deal) -> None:
    club_id = deal.invited_club_id
    if deal.stage in UNAGREED and club_id and dossier.clubs[club_id].is_member:
        deal.invited_club_id = None
        sender = Side.ACQUIRING_CLUB if club_id == deal.owning_club_id else deal.opened_by
        dossier.tell(deal, EventType.CLUB_JOINED, [sender])


def _can_go_stale(deal: Deal) -> bool:
    return deal.stage in (DealStage.OPEN, DealStage.INVITATION_SENT) and not deal.open_offers()


def _close_if_stale(dossier: Dossier, deal: Deal) -> None:
    if not _can_go_stale(deal):
        return
    if not deal.reminded and deal.active_at + REMIND_AFTER <= dossier.now:
        deal.reminded = True
        sides = [side for side in Side if not (deal.out_of_scope and side is deal.lister)]
        dossier.tell(deal, EventType.DEAL_GOING_STALE, sides)
    if deal.active_at + STALE_AFTER <= dossier.now:
        steps.close(dossier, deal, CloseReason.STALE)


def _next_change(dossier: Dossier, deal: Deal) -> datetime | None:
    if deal.stage not in LIVE:
        return deal.takes_effect_at if deal.committed else None
    instants = [offer.expires_at for offer in deal.open_offers()]
    instants += [edge for tenure in dossier.tenures for edge in (tenure.from_at, tenure.until_at)]
    instants += reminders_due(dossier, deal)
    if _can_go_stale(deal):
        instants.append(deal.active_at + (STALE_AFTER if deal.reminded else REMIND_AFTER))
    return min([instant for instant in instants if instant and instant > dossier.now], default=None)
