"""Reading seats, keys, invitations and claims."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.statements import ID, only, statement
from app.domain.claims import ClaimState
from app.domain.language import Language
from app.domain.parties import Role, Tier
from app.policies import accounts
from app.policies.accounts import OWN_KEYS, OWN_SEATS
from app.policies.views import SEAT, Viewer
from app.services.reads.batches import Ids, one_each, rows_among
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session


@dataclass(slots=True)
class SeatRow:
    id: UUID
    role: Role
    party_id: UUID
    tier: Tier
    email: str
    has_password: bool
    has_totp: bool


@statement(SeatRow)
def _own_seats() -> ClauseElement:
    return OWN_SEATS.rows(SeatRow).order_by(OWN_SEATS.value("created_at"), OWN_SEATS.value("id"))


async def own_seats(session: Session) -> list[SeatRow]:
    return await session.fetch(_own_seats())


async def own_seat(session: Session) -> SeatRow | None:
    actor = session.actor
    seats = await own_seats(session) if actor else []
    return next((seat for seat in seats if actor and seat.id == actor.seat_id), None)


@statement(only)
def _own_language() -> ClauseElement:
    return OWN_SEATS.select(OWN_SEATS.value("language")).where(OWN_SEATS.value("id") == SEAT)


async def own_language(session: Session) -> Language:
    """The seat may have ended since the request began."""
    found: list[Language] = await session.fetch(_own_language())
    return next(iter(found), session.language)


@statement(SeatRow)
def _seats_by_ids(viewer: Viewer) -> ClauseElement:
    return rows_among(accounts.seats(viewer), SeatRow)


async def seats_by_ids(session: Session, ids: Ids) -> list[SeatRow | None]:
    return await one_each(session, _seats_by_ids(session.viewer), ids)


@cache
def _seat_pager(viewer: Viewer, of_party: bool) -> Pager[SeatRow]:
    view = accounts.seats(viewer)
    filters = [view.value("party_id") == ID] if of_party else []
    return Pager(view, SeatRow, "SEATS", [view["created_at"], view["id"]], filters=filters)


async def seats(session: Session, party_id: UUID | None, request: PageRequest) -> Page[SeatRow]:
    pager = _seat_pager(session.viewer, party_id is not None)
    return await pager.page(session, request, id=party_id)


@dataclass(slots=True)
class KeyRow:
    id: UUID
    name: str
    read_only: bool
    created_at: datetime
    expires_at: datetime | None
    revoked_at: datetime | None


@statement(KeyRow)
def _own_keys() -> ClauseElement:
    live = OWN_KEYS.rows(KeyRow).where(OWN_KEYS.value("is_live"))
    return live.order_by(OWN_KEYS.value("created_at"), OWN_KEYS.value("id"))


async def own_keys(session: Session) -> list[KeyRow]:
    return await session.fetch(_own_keys())


@statement(KeyRow)
def _keys_by_ids() -> ClauseElement:
    return rows_among(OWN_KEYS, KeyRow)


async def keys_by_ids(session: Session, ids: Ids) -> list[KeyRow | None]:
    return await one_each(session, _keys_by_ids(), ids)


@dataclass(slots=True)
class InvitationRow:
    id: UUID
    email: str
    role: Role
    party_id: UUID
    expires_at: datetime


@cache
def _invitation_pager(viewer: Viewer) -> Pager[InvitationRow]:
    view = accounts.invitations(viewer)
    return Pager(view, InvitationRow, "INVITATIONS", [view["expires_at"], view["id"]])


async def invitations(session: Session, request: PageRequest) -> Page[InvitationRow]:
    return await _invitation_pager(session.viewer).page(session, request)


@dataclass(slots=True)
class ClaimRow:
    id: UUID
    email: str
    role: Role
    party_id: UUID | None
    agent_name: str | None
    licence_number: str | None
    evidence: str | None
    state: ClaimState
    created_at: datetime
    decided_at: datetime | None
    reason: str | None
    is_taken: bool


@statement(ClaimRow)
def _claims_by_ids(viewer: Viewer) -> ClauseElement:
    return rows_among(accounts.claims(viewer), ClaimRow)


async def claims_by_ids(session: Session, ids: Ids) -> list[ClaimRow | None]:
    return await one_each(session, _claims_by_ids(session.viewer), ids)


@cache
def _claim_pager(viewer: Viewer, state: ClaimState | None) -> Pager[ClaimRow]:
    view = accounts.claims(viewer)
    filters = [view.value("state") == state.value] if state else []
    return Pager(view, ClaimRow, "CLAIMS", [view["created_at"], view["id"]], filters=filters)


async def claims(
    session: Session, state: ClaimState | None, request: PageRequest
) -> Page[ClaimRow]:
    return await _claim_pager(session.viewer, state).page(session, request)
