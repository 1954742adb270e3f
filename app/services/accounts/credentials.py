"""Issuing and revoking sessions and API keys."""

from datetime import datetime
from uuid import UUID, uuid4

from sqlalchemy import ClauseElement

from app.db import tables
from app.db.database import Transaction
from app.db.log import AuditEntry, write_audit
from app.db.rows import insert_row, row_exists, update_row
from app.db.statements import ID, as_tuple, only, statement
from app.domain.accounts import SESSION_LIFETIME, check_room_for_key, clean_email, key_expiry
from app.domain.inputs import clean_name
from app.domain.parties import ADMINS, Actor, Role
from app.domain.refusals import not_found
from app.policies.accounts import OWN_KEYS
from app.services.accounts.seats import add_seat, ensure_user, hold_own_seat, seats_of
from app.services.changes import change
from app.services.outcomes import Outcome
from app.services.platform import Platform
from app.services.secrets import hash_token, new_token
from app.services.sessions import Session
from app.services.webhooks import stop_with_key


async def issue(tx: Transaction, seat_id: UUID, now: datetime, **columns: object) -> Outcome:
    id, token = uuid4(), new_token()
    credential = {"id": id, "seat_id": seat_id, "token_hash": hash_token(token), "created_at": now}
    await insert_row(tx, tables.credential, credential | columns)
    return Outcome(id, token=token)


async def issue_session(tx: Transaction, seat_id: UUID, now: datetime) -> Outcome:
    return await issue(tx, seat_id, now, expires_at=now + SESSION_LIFETIME)


async def create_admin_key(platform: Platform, email: str) -> str:
    async def work(tx: Transaction) -> str:
        now = platform.clock()
        user_id, _ = await ensure_user(tx, clean_email(email))
        own = [seat.id for seat in await seats_of(tx, ADMINS) if seat.user_id == user_id]
        seat_id = own[0] if own else await add_seat(tx, user_id, Role.ADMIN, ADMINS, None, now)
        key = await issue(tx, seat_id, now, name="mercato admin-key")
        await write_audit(tx, AuditEntry(now, "admin-key", seat_id, subject_id=key.id))
        assert key.token
        return key.token

    return await platform.db.transact(work)


@statement(only)
def _live_keys() -> ClauseElement:
    return OWN_KEYS.count().where(OWN_KEYS.value("is_live"))


async def create_key(
    session: Session, name: str, read_only: bool, expires_at: datetime | None
) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        await hold_own_seat(tx, session, actor)
        check_room_for_key(sum(await tx.fetch(_live_keys(), session.values())))
        expiry = key_expiry(actor, expires_at, session.now)
        columns = {"name": clean_name(name), "read_only": read_only, "expires_at": expiry}
        return await issue(tx, actor.seat_id, session.now, **columns)

    return await change(session, work)


@statement(as_tuple)
def _own_key() -> ClauseElement:
    return OWN_KEYS.select(OWN_KEYS.value("revoked_at")).where(OWN_KEYS.value("id") == ID)


async def _revoke_own_key(tx: Transaction, session: Session, actor: Actor, id: UUID) -> bool:
    # Whoever makes a webhook holds the seat too, so none is made behind this one's back.
    await row_exists(tx, tables.seat, actor.seat_id, lock=True)
    if key := await tx.first(_own_key(), session.values(id=id)):
        await update_row(tx, tables.credential, id, {"revoked_at": key[0] or session.now})
        await stop_with_key(tx, id, session.now)
    return key is not None


async def revoke_key(session: Session, id: UUID) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        if not await _revoke_own_key(tx, session, actor, id):
            raise not_found("key", "id")
        return Outcome(id)

    return await change(session, work)


async def sign_out(session: Session) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        id = actor.credential_id
        if not await _revoke_own_key(tx, session, actor, id):
            await update_row(tx, tables.credential, id, {"revoked_at": session.now})
        return Outcome(id)

    return await change(session, work)
