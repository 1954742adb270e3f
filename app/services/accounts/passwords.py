"""Checking, changing and resetting passwords. A password belongs to seats, not to a user."""

from collections.abc import Collection
from dataclasses import dataclass
from hmac import compare_digest
from uuid import UUID

from sqlalchemy import ClauseElement, Select, Text, bindparam, delete, select, update

from app.db import tables
from app.db.database import Transaction
from app.db.log import AuditEntry, queue_mail, write_audit
from app.db.rows import insert_row, update_row
from app.db.statements import ID, NOW, among, as_tuple, columns_for, only, statement
from app.domain import mails
from app.domain.accounts import RESET_LIFETIME, check_password, clean_email
from app.domain.claims import ClaimState
from app.domain.parties import Actor
from app.domain.refusals import invalid, not_found
from app.policies.accounts import is_held
from app.policies.authority import signed_in
from app.services import rates
from app.services.changes import change, transact
from app.services.outcomes import Outcome
from app.services.secrets import TOKEN_HASH, hash_password, hash_token, new_salt, new_token
from app.services.sessions import Session
from app.services.webhooks import stop_after_reset

_user, _seat = tables.user, tables.seat
_credential, _reset = tables.credential, tables.password_reset
_EMAIL = bindparam("address", type_=Text)


@dataclass(frozen=True, slots=True)
class Lock:
    """What guards one seat."""

    id: UUID
    password_hash: str
    totp_secret: str | None
    totp_step: int | None
    email: str
    salt: bytes


def _locks() -> Select[*tuple[object, ...]]:
    columns = *columns_for(Lock, _seat), _user.c.email, _user.c.salt
    guarded = (
        select(*columns).join_from(_seat, _user).where(is_held, _seat.c.password_hash.is_not(None))
    )
    return guarded.order_by(_seat.c.created_at, _seat.c.id)


@statement(Lock)
def _locks_by_email() -> ClauseElement:
    return _locks().where(_user.c.email == _EMAIL)


@statement(Lock)
def _holding_locks() -> ClauseElement:
    return _locks().where(among(_seat.c.id)).with_for_update(key_share=True, of=_seat)


@statement(only)
def _email_of_seat() -> ClauseElement:
    return select(_user.c.email).join_from(_seat, _user).where(_seat.c.id == ID)


async def opened_by(session: Session, email: str, password: str) -> list[Lock]:
    """Oldest first. It runs outside any transaction, because hashing takes a while."""
    await rates.count_guess(session, email)
    locks = await session.fetch(_locks_by_email(), address=email)
    # An unknown address costs the same hash, so the time taken does not tell.
    typed = await hash_password(password, locks[0].salt if locks else new_salt())
    return [lock for lock in locks if compare_digest(lock.password_hash, typed)]


async def own_locks(session: Session, password: str) -> list[Lock]:
    """Those that the password opens, among which must be the actor's own."""
    seat_id = signed_in(session.actor).seat_id
    (email,) = await session.fetch(_email_of_seat(), id=seat_id)
    opened = await opened_by(session, email, password)
    if seat_id not in (lock.id for lock in opened):
        raise invalid("That is not this seat's password.", "password")
    return opened


async def hold(tx: Transaction, opened: Collection[Lock]) -> dict[UUID, Lock]:
    """The same seats as they are now, unless a password has changed since it was checked."""
    held = await tx.fetch(_holding_locks(), {"ids": [lock.id for lock in opened]})
    if [lock.password_hash for lock in held] != [lock.password_hash for lock in opened]:
        raise invalid("The password has just been changed.", "password")
    return {lock.id: lock for lock in held}


@statement(as_tuple)
def _revoking(keys_too: bool) -> ClauseElement:
    """All but the credential `id`."""
    theirs = update(_credential).where(
        among(_credential.c.seat_id), _credential.c.revoked_at.is_(None)
    )
    others = theirs.where(_credential.c.id.is_distinct_from(ID)).values(revoked_at=NOW)
    return others if keys_too else others.where(_credential.c.name.is_(None))


@statement(as_tuple)
def _voiding_invitations_from() -> ClauseElement:
    invitation = tables.invitation
    waiting = among(invitation.c.invited_by), invitation.c.expires_at > NOW
    return update(invitation).where(*waiting).values(expires_at=NOW)


@statement(as_tuple)
def _rekeying_claims(all_of_them: bool) -> ClauseElement:
    """Else the old password would open the seat that a pending claim becomes."""
    claim = tables.claim
    pending = claim.c.state == ClaimState.PENDING.value, claim.c.email == _EMAIL
    his = update(claim).where(*pending).values(password_hash=bindparam("new", type_=Text))
    return his if all_of_them else his.where(claim.c.password_hash == bindparam("old", type_=Text))


@statement(as_tuple)
def _voiding_resets() -> ClauseElement:
    return delete(_reset).where(_reset.c.email == _EMAIL)


async def _set_password(
    tx: Transaction, session: Session, locks: list[Lock], password: str, kept: UUID | None
) -> None:
    """With no credential to keep, all else that a thief could have made goes too."""
    is_reset, email = kept is None, locks[0].email
    password_hash = await hash_password(password, locks[0].salt)
    hashes = {"address": email, "old": locks[0].password_hash, "new": password_hash}
    await tx.fetch(_rekeying_claims(all_of_them=is_reset), hashes)
    await hold(tx, locks)
    for lock in locks:
        await update_row(tx, _seat, lock.id, {"password_hash": password_hash})
    values = session.values(ids=[lock.id for lock in locks], id=kept)
    await tx.fetch(_revoking(keys_too=is_reset), values)
    if is_reset:
        await tx.fetch(_voiding_invitations_from(), values)
        await stop_after_reset(tx, [lock.id for lock in locks], session.now)
    await queue_mail(tx, email, mails.password_changed(), session.now)


async def change_password(session: Session, password: str, new_password: str) -> Outcome:
    opened = await own_locks(session, password)
    check_password(new_password, "newPassword")

    async def work(tx: Transaction, actor: Actor) -> Outcome:
        await tx.fetch(_voiding_resets(), {"address": opened[0].email})
        await _set_password(tx, session, opened, new_password, actor.credential_id)
        return Outcome(actor.seat_id)

    return await change(session, work)


async def request_reset(session: Session, email: str) -> Outcome:
    """Known or not, an address costs the same statements and gets one email."""
    email = clean_email(email)
    await rates.count_mail(session, email)

    async def work(tx: Transaction) -> Outcome:
        now, token = session.read_clock(), new_token()
        known = await tx.fetch(_locks_by_email(), {"address": email})
        reset = {"token_hash": hash_token(token), "expires_at": now + RESET_LIFETIME}
        await insert_row(tx, _reset, reset | {"email": email})
        mail = mails.password_reset(token if known else None)
        await queue_mail(tx, email, mail, now, session.language)
        await write_audit(tx, AuditEntry(now, session.action))
        return Outcome()

    return await transact(session, work)


@statement(only)
def _taking_resets() -> ClauseElement:
    """Using one token uses up every other for that address."""
    used = _reset.alias("used")
    address = select(used.c.email).where(used.c.token_hash == TOKEN_HASH, used.c.expires_at > NOW)
    return delete(_reset).where(_reset.c.email.in_(address)).returning(_reset.c.email)


async def reset(session: Session, token: str, password: str) -> Outcome:
    check_password(password)

    async def work(tx: Transaction) -> Outcome:
        now = session.read_clock()
        email = await tx.first(_taking_resets(), {"token_hash": hash_token(token), "now": now})
        locks = await tx.fetch(_locks_by_email(), {"address": email})
        if not locks:
            raise not_found("reset, or it has been used or has expired", "token")
        await _set_password(tx, session, locks, password, None)
        await rates.forget_guesses(tx, locks[0].email)
        await write_audit(tx, *(AuditEntry(now, session.action, lock.id) for lock in locks))
        return Outcome()

    return await transact(session, work)
