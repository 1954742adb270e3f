"""Users, signing in, and API keys."""

from datetime import datetime
from hmac import compare_digest
from uuid import UUID, uuid4

from sqlalchemy import ClauseElement, Text, Uuid, bindparam, select
from sqlalchemy.dialects.postgresql import insert

from app.db import tables
from app.db.database import Transaction
from app.db.log import AuditEntry, write_audit
from app.db.rows import insert_row, parameters, update_row
from app.db.statements import ID, as_tuple, only, statement
from app.domain.accounts import SESSION_LIFETIME, clean_email
from app.domain.inputs import clean_name
from app.domain.parties import ADMINS, Actor, Role
from app.domain.refusals import invalid, not_found
from app.policies.accounts import OWN_KEYS
from app.services.changes import Outcome, change
from app.services.platform import Platform
from app.services.secrets import hash_password, hash_token, new_salt, new_token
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


@statement(only)
def _seat_in_party() -> ClauseElement:
    party = bindparam("party", type_=Uuid)
    return select(_seat.c.id).where(_seat.c.user_id == ID, _seat.c.party_id == party)


async def find_seat(tx: Transaction, user_id: UUID, party_id: UUID) -> UUID | None:
    return await tx.first(_seat_in_party(), {"id": user_id, "party": party_id})


async def add_seat(
    tx: Transaction,
    user_id: UUID,
    role: Role,
    party_id: UUID,
    password_hash: str | None,
    now: datetime,
) -> UUID:
    seat = {"id": (id := uuid4()), "user_id": user_id, "role": role, "party_id": party_id}
    await insert_row(tx, _seat, seat | {"password_hash": password_hash, "created_at": now})
    return id


async def issue(tx: Transaction, seat_id: UUID, now: datetime, key_name: str | None) -> Outcome:
    """An API key if it has a name, else a session."""
    id, token = uuid4(), new_token()
    credential = {
        "id": id,
        "seat_id": seat_id,
        "name": key_name,
        "token_hash": hash_token(token),
        "created_at": now,
        "expires_at": None if key_name else now + SESSION_LIFETIME,
    }
    await insert_row(tx, tables.credential, credential)
    return Outcome(id, token=token)


async def create_admin_key(platform: Platform, email: str) -> str:
    async def work(tx: Transaction) -> str:
        now = platform.clock()
        user_id, _ = await ensure_user(tx, clean_email(email))
        seat_id = await find_seat(tx, user_id, ADMINS)
        seat_id = seat_id or await add_seat(tx, user_id, Role.ADMIN, ADMINS, None, now)
        key = await issue(tx, seat_id, now, "mercato admin-key")
        await write_audit(tx, AuditEntry(now, "admin-key", seat_id, subject_id=key.id))
        assert key.token
        return key.token

    return await platform.db.transact(work)


@statement(as_tuple)
def _seats_by_email() -> ClauseElement:
    return (
        select(_seat.c.id, _seat.c.password_hash, _user.c.salt)
        .join_from(_seat, _user)
        .where(_user.c.email == bindparam("email", type_=Text), _seat.c.password_hash.is_not(None))
        .order_by(_seat.c.created_at, _seat.c.id)
    )


async def sign_in(session: Session, email: str, password: str, seat_id: UUID | None) -> Outcome:
    seats = await session.fetch(_seats_by_email(), email=clean_email(email))
    # An unknown address costs the same hash, so the time taken does not tell.
    typed = await hash_password(password, seats[0][2] if seats else new_salt())
    opened = [id for id, stored, _ in seats if compare_digest(stored, typed)]
    if not opened:
        raise invalid("The address or the password is wrong.", "password")
    if seat_id and seat_id not in opened:
        raise not_found("seat", "seatId")

    async def work(tx: Transaction) -> Outcome:
        now, seat = session.read_clock(), seat_id or opened[0]
        await write_audit(tx, AuditEntry(now, "signIn", seat))
        return await issue(tx, seat, now, None)

    return await session.platform.db.transact(work)


async def sign_out(session: Session) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        await update_row(tx, tables.credential, actor.credential_id, {"revoked_at": session.now})
        return Outcome(actor.credential_id)

    return await change(session, work)


async def create_key(session: Session, name: str) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        return await issue(tx, actor.seat_id, session.now, clean_name(name))

    return await change(session, work)


@statement(as_tuple)
def _own_key() -> ClauseElement:
    return OWN_KEYS.select(OWN_KEYS.value("revoked_at")).where(OWN_KEYS.value("id") == ID)


async def revoke_key(session: Session, id: UUID) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        key = await tx.first(_own_key(), session.values(id=id))
        if key is None:
            raise not_found("key", "id")
        await update_row(tx, tables.credential, id, {"revoked_at": key[0] or session.now})
        return Outcome(id)

    outcome = await change(session, work)
    session.platform.hub.wake([session.actor.party_id] if session.actor else [])
    return outcome
