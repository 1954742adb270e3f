"""Each party's place in a deal: what decides who sees it, how much, and in which box."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID

from app.domain.deals import LIVE, Deal, DealStage, Route, Sight
from app.domain.dossier import Dossier
from app.domain.finance.flows import NOTHING_STORED, Flows, stored_by_side
from app.domain.negotiation.progress import DealBox, owes_work_until, resting_box
from app.domain.parties import ADMINS
from app.domain.words import Leg, Side


@dataclass
class Place:
    deal_id: UUID
    party_id: UUID
    side: Side | None
    # An agent's place counts only while this mandate runs.
    mandate_id: UUID | None
    club_sight: Sight
    personal_sight: Sight
    box: DealBox
    owes_until: datetime | None
    has_draft: bool
    # For the admins: the one seat that reads the leg, as its arbitrator.
    club_arbitrator_id: UUID | None
    personal_arbitrator_id: UUID | None
    # Set once the deal counts towards the party's reputation.
    on_record_at: datetime | None
    # Copies, so that the market's figures and a club's budget need read only an index.
    professional_id: UUID
    seller_id: UUID | None
    on_market: bool
    filed_at: datetime | None
    flows: Flows | None
    flows_until: datetime | None


def _on_record_at(deal: Deal, side: Side | None) -> datetime | None:
    """A live deal would show its course through the figures, and a trayed bid asks for nothing."""
    if side is Side.OWNING_CLUB and deal.is_free_move:
        return None
    if deal.stage is DealStage.REGISTERED:
        return deal.filed_at
    closed_on_the_market = deal.stage is DealStage.CLOSED and deal.route is Route.MARKET
    trayed = deal.out_of_scope and side is deal.lister
    return deal.active_at if closed_on_the_market and deal.latest_leg and not trayed else None


def places(dossier: Dossier, deal: Deal) -> list[Place]:
    budgets = stored_by_side(deal, dossier.tenures)

    def place(party_id: UUID, side: Side | None, mandate_id: UUID | None = None) -> Place:
        stored = budgets.get(side, NOTHING_STORED)
        return Place(
            deal_id=deal.id,
            party_id=party_id,
            side=side,
            mandate_id=mandate_id,
            club_sight=deal.sight_of(side, Leg.CLUB),
            personal_sight=deal.sight_of(side, Leg.PERSONAL),
            box=resting_box(deal, side),
            owes_until=owes_work_until(deal, side),
            has_draft=side is not None and deal.stage in LIVE and bool(deal.drafts(side)),
            on_record_at=_on_record_at(deal, side),
            club_arbitrator_id=None if side else deal.arbitrator_of(Leg.CLUB),
            personal_arbitrator_id=None if side else deal.arbitrator_of(Leg.PERSONAL),
            professional_id=deal.professional_id,
            seller_id=deal.owning_club_id,
            on_market=deal.route is Route.MARKET and deal.approached_at is not None,
            filed_at=deal.filed_at,
            flows=stored.flows,
            flows_until=stored.until,
        )

    found = [place(deal.club_on(side) or deal.professional_id, side) for side in deal.reached]
    mandate = dossier.mandate
    if mandate and Side.PROFESSIONAL in deal.reached:
        found.append(place(mandate.agent_id, Side.PROFESSIONAL, mandate.id))
    if deal.approached_at:
        found.append(place(ADMINS, None))
    return found
