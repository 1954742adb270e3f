"""Reading deals."""

from dataclasses import dataclass
from datetime import date, datetime
from functools import cache
from uuid import UUID

from sqlalchemy import ClauseElement, ColumnElement

from app.db.selections import EVERYTHING, Selection
from app.db.statements import ID, statement
from app.domain.deals import Clause, CloseReason, DealStage, GateState, Route
from app.domain.negotiation.progress import DealBox
from app.domain.parties import Role
from app.domain.strategy import DataType
from app.domain.words import DealType, Side
from app.policies.deals import deals, is_agents_place, is_in_box
from app.policies.tallies import deal_tally, total_of
from app.policies.views import Viewer
from app.services.reads import relations
from app.services.reads.batches import Ids, one_each, rows_among
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session


@dataclass(frozen=True, slots=True)
class Gate:
    state: GateState
    decided_at: datetime | None
    reason: str | None


@dataclass(slots=True)
class DealRow:
    id: UUID
    professional_id: UUID
    owning_club_id: UUID | None
    acquiring_club_id: UUID
    agent_id: UUID | None
    route: Route
    season: str
    stage: DealStage
    deal_type: DealType | None
    starts_on: date | None
    loan_ends_on: date | None
    side: Side | None
    box: DealBox
    close_reason: CloseReason | None
    note: str | None
    frozen: bool
    out_of_scope: bool | None
    person_has_seat: bool | None
    owner_gate: GateState
    owner_decided_at: datetime | None
    person_consent: GateState
    person_decided_at: datetime | None
    club_signed_at: datetime | None
    person_signed_at: datetime | None
    filed_at: datetime | None
    cancellation_by: frozenset[Side] | None
    disclosed: frozenset[DataType] | None
    clause: Clause | None
    updated_at: datetime

    def _gate(self, state: GateState, decided_at: datetime | None) -> Gate:
        decided_at = None if state is GateState.NOT_REQUIRED else decided_at
        return Gate(state, decided_at, self.note if state is GateState.REFUSED else None)

    @property
    def owning_club_gate(self) -> Gate:
        return self._gate(self.owner_gate, self.owner_decided_at)

    @property
    def professional_gate(self) -> Gate:
        return self._gate(self.person_consent, self.person_decided_at)

    @property
    def is_trayed(self) -> bool:
        return bool(self.out_of_scope)

    @property
    def signed_by(self) -> list[Side]:
        signed = {
            Side.ACQUIRING_CLUB: self.club_signed_at,
            Side.PROFESSIONAL: self.person_signed_at,
        }
        return [side for side, at in signed.items() if at]

    @property
    def cancellation_asked_by(self) -> list[Side]:
        return [side for side in Side if side in (self.cancellation_by or ())]


@statement(DealRow)
def _by_ids(viewer: Viewer) -> ClauseElement:
    return rows_among(deals(viewer), DealRow)


async def by_ids(
    session: Session, ids: Ids, selection: Selection = EVERYTHING
) -> list[DealRow | None]:
    return await one_each(session, _by_ids(session.viewer), ids, selection)


def _total_for_admins(box: DealBox | None) -> ColumnElement[int]:
    """They owe no work and have no drafts, so each deal is in the box in which it rests."""
    tally = deal_tally(Role.ADMIN)
    return total_of(tally, *([tally.value("box") == box.value] if box else []))


@cache
def _pager(viewer: Viewer, box: DealBox | None, of_person: bool) -> Pager[DealRow]:
    view = deals(viewer)
    filters = [view.value("professional_id") == ID] if of_person else []
    if box:
        filters.append(is_in_box(box))
    keys = [view["updated_at"], view["id"]]
    total = _total_for_admins(box) if viewer is Role.ADMIN and not of_person else None
    counted = is_agents_place if viewer is Role.AGENT and not of_person else None
    return Pager(
        view, DealRow, "DEALS", keys, descending=True, filters=filters, counted=counted, total=total
    )


async def inbox(
    session: Session, box: DealBox | None, professional_id: UUID | None, request: PageRequest
) -> Page[DealRow]:
    pager = _pager(session.viewer, box, professional_id is not None)
    request = relations.bringing(relations.OF_DEALS, session.viewer, request)
    return await pager.page(session, request, id=professional_id)
