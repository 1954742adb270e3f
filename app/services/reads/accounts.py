"""Reading one's own seats and keys, and the audit trail."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.statements import ID, statement
from app.domain.parties import Role
from app.policies.accounts import OWN_KEYS, OWN_SEATS, audit_trail
from app.policies.views import Viewer
from app.services.reads.batches import Ids, one_each, rows_among
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session


@dataclass(slots=True)
class SeatRow:
    id: UUID
    role: Role
    party_id: UUID


@dataclass(slots=True)
class KeyRow:
    id: UUID
    name: str
    created_at: datetime
    revoked_at: datetime | None


@dataclass(slots=True)
class AuditRow:
    at: datetime
    action: str
    seat_id: UUID | None
    email: str | None
    role: Role | None
    party_id: UUID | None
    deal_id: UUID | None
    subject_id: UUID | None
    detail: str | None


def own_seat(session: Session) -> SeatRow | None:
    actor = session.actor
    return SeatRow(actor.seat_id, actor.role, actor.party_id) if actor else None


@statement(SeatRow)
def _own_seats() -> ClauseElement:
    return OWN_SEATS.rows(SeatRow).order_by(OWN_SEATS.value("created_at"), OWN_SEATS.value("id"))


async def own_seats(session: Session) -> list[SeatRow]:
    return await session.fetch(_own_seats())


@statement(KeyRow)
def _own_keys() -> ClauseElement:
    return OWN_KEYS.rows(KeyRow).order_by(OWN_KEYS.value("created_at"), OWN_KEYS.value("id"))


async def own_keys(session: Session) -> list[KeyRow]:
    return await session.fetch(_own_keys())


@statement(KeyRow)
def _keys_by_ids() -> ClauseElement:
    return rows_among(OWN_KEYS, KeyRow)


async def keys_by_ids(session: Session, ids: Ids) -> list[KeyRow | None]:
    return await one_each(session, _keys_by_ids(), ids)


@cache
def _audit_pager(viewer: Viewer, of_deal: bool) -> Pager[AuditRow]:
    view = audit_trail(viewer)
    filters = [view.value("deal_id") == ID] if of_deal else []
    return Pager(view, AuditRow, "AUDIT", [view["number"]], descending=True, filters=filters)


async def audit(session: Session, deal_id: UUID | None, request: PageRequest) -> Page[AuditRow]:
    pager = _audit_pager(session.viewer, deal_id is not None)
    return await pager.page(session, request, id=deal_id)
