"""Users and their seats."""

from datetime import datetime
from uuid import UUID, uuid4

from sqlalchemy import ClauseElement, Text, bindparam, select, update
from sqlalchemy.dialects.postgresql import insert

from app.db import tables
from app.db.database import Transaction
from app.db.log import queue_mail
from app.db.rows import insert_row, parameters, row_exists, update_row
from app.db.statements import ID, NOW, as_tuple, columns_for, only, statement
from app.domain.accounts import Seat, check_keeps_an_owner, check_tier
from app.domain.language import Language
from app.domain.mails import Mail
from app.domain.parties import Actor, Role, Tier, tier_of
from app.domain.refusals import not_found
from app.policies.accounts import OWN_SEATS, is_held
from app.policies.authority import check_club_owner
from app.services.changes import change, confirm_actor
from app.services.outcomes import Outcome
from app.services.secrets import new_salt
from app.services.sessions import Session

_user, _seat = tables.user, tables.seat


@statement(as_tuple)
def _ensuring_user() -> ClauseElement:
    adding = insert(_user).values(parameters(_user, ("id", "email", "salt")))
    same = adding.on_conflict_do_update(index_elements=["email"], set_={"email": _user.c.email})
    return same.returning(_user.c.id, _user.c.salt)


async def ensure_user(tx: Transaction, email: str) -> tuple[UUID, bytes]:
    """His id and salt. His row stays locked until commit."""
    (row,) = await tx.fetch(_ensuring_user(), {"id": uuid4(), "email": email, "salt": new_salt()})
    return row[0], row[1]


@statement(Seat)
def _held_seats() -> ClauseElement:
    seats = select(*columns_for(Seat, _seat), _user.c.email).join_from(_seat, _user)
    return seats.where(_seat.c.party_id == ID, is_held)


async def seats_of(tx: Transaction, party_id: UUID) -> list[Seat]:
    return await tx.fetch(_held_seats(), {"id": party_id})


async def mail_owners(tx: Transaction, party_id: UUID, mail: Mail, now: datetime) -> None:
    """A club's owners, or every seat of any other party."""
    for seat in await seats_of(tx, party_id):
        if seat.role not in (Role.NEGOTIATOR, Role.SCOUT):
            await queue_mail(tx, seat.email, mail, now)


@statement(only)
def _language_of_password() -> ClauseElement:
    """Not of the address: an inviter who accepts for another must not learn that it is known."""
    same = _seat.c.password_hash == bindparam("password_hash", type_=Text)
    return select(_seat.c.language).where(_seat.c.user_id == ID, is_held, same).limit(1)


async def add_seat(
    tx: Transaction,
    user_id: UUID,
    role: Role,
    party_id: UUID,
    password_hash: str | None,
    now: datetime,
    language: Language = Language.ENGLISH,
) -> UUID:
    own = await tx.first(_language_of_password(), {"id": user_id, "password_hash": password_hash})
    seat = {"id": (id := uuid4()), "user_id": user_id, "role": role, "party_id": party_id}
    more = {"tier": tier_of(role), "password_hash": password_hash, "created_at": now}
    await insert_row(tx, _seat, seat | more | {"language": own or language})
    return id


@statement(as_tuple)
def _setting_language() -> ClauseElement:
    own = OWN_SEATS.select(OWN_SEATS.value("id")).correlate(None)
    return update(_seat).where(_seat.c.id.in_(own)).values(parameters(_seat, ("language",)))


async def set_language(session: Session, language: Language) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        await tx.fetch(_setting_language(), session.values(language=language))
        return Outcome(actor.seat_id, detail=language)

    return await change(session, work)


async def remove_seat(tx: Transaction, seat_id: UUID, now: datetime) -> None:
    gone = {"removed_at": now, "password_hash": None, "totp_secret": None}
    await update_row(tx, _seat, seat_id, gone)


async def hold_own_seat(tx: Transaction, session: Session, actor: Actor) -> None:
    """A removal or a password reset holds the seat too, so no token is made behind its back."""
    await row_exists(tx, _seat, actor.seat_id, lock=True)
    await confirm_actor(tx, session)


async def _staff_seat(
    tx: Transaction, session: Session, actor: Actor, seat_id: UUID
) -> tuple[Seat, list[Seat]]:
    """One seat of the actor's club and all of them, which no one else can change until commit."""
    check_club_owner(actor)
    await row_exists(tx, tables.club, actor.party_id, lock=True)
    # He may have been removed or replaced while this waited for the lock.
    await confirm_actor(tx, session)
    seats = await seats_of(tx, actor.party_id)
    for seat in seats:
        if seat.id == seat_id:
            return seat, seats
    raise not_found("seat", "seatId")


@statement(as_tuple)
def _voiding_spare_invitations() -> ClauseElement:
    """The club's own to one address. An owner must not be able to void his replacement."""
    invitation = tables.invitation
    his = invitation.c.party_id == ID, invitation.c.email == bindparam("address", type_=Text)
    waiting = ~invitation.c.by_admin, invitation.c.expires_at > NOW
    return update(invitation).where(*his, *waiting).values(expires_at=NOW)


async def remove(session: Session, seat_id: UUID) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        seat, seats = await _staff_seat(tx, session, actor, seat_id)
        check_keeps_an_owner(seats, without=seat)
        await remove_seat(tx, seat_id, session.now)
        values = session.values(id=actor.party_id, address=seat.email)
        await tx.fetch(_voiding_spare_invitations(), values)
        return Outcome(seat_id, detail=f"{seat.role} {seat.email}")

    return await change(session, work)


async def set_tier(session: Session, seat_id: UUID, tier: Tier) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        seat, _ = await _staff_seat(tx, session, actor, seat_id)
        check_tier(seat.role, tier)
        await update_row(tx, _seat, seat_id, {"tier": tier})
        return Outcome(seat_id, detail=tier)

    return await change(session, work)
