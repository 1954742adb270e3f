"""Signing up with a claim, and an admin's decision on it."""

from dataclasses import asdict, dataclass
from uuid import UUID, uuid4

from sqlalchemy import ClauseElement, Text, bindparam, exists, func, select

from app.db import tables
from app.db.database import Transaction
from app.db.log import AuditEntry, queue_mail, write_audit
from app.db.rows import insert_row, name_columns, update_row
from app.db.statements import ID, NOW, as_tuple, columns_for, only, statement
from app.domain import mails
from app.domain.accounts import SIGN_UP_LIFETIME, check_password, clean_email
from app.domain.claims import Claimed, ClaimState, check_pending
from app.domain.inputs import required_text
from app.domain.language import Language
from app.domain.parties import Actor, Role
from app.domain.refusals import not_found, within
from app.policies.accounts import is_held
from app.policies.authority import check_admin
from app.services import rates
from app.services.accounts.membership import admit, lock_party, party_name
from app.services.accounts.seats import ensure_user
from app.services.changes import change, transact
from app.services.outcomes import Outcome
from app.services.reads import clubs, professionals
from app.services.secrets import TOKEN_HASH, hash_password, hash_token, new_token
from app.services.sessions import Session

_claim, _agent = tables.claim, tables.agent
_LICENCE = func.upper(bindparam("licence", type_=Text))


@dataclass(frozen=True, slots=True)
class _Claim:
    id: UUID
    email: str
    role: Role
    party_id: UUID | None
    agent_name: str | None
    licence_number: str | None
    state: ClaimState
    password_hash: str
    language: Language


async def _check_visible(session: Session, claimed: Claimed) -> None:
    ids = [claimed.party_id]
    if claimed.role is Role.OWNER and not any(await clubs.unmerged(session, ids)):
        raise not_found("club", "clubId")
    if claimed.role is Role.PROFESSIONAL and not any(await professionals.by_ids(session, ids)):
        raise not_found("professional", "professionalId")


async def sign_up(session: Session, email: str, claimed: Claimed, evidence: str | None) -> Outcome:
    """It never looks the address up, so it cannot tell whether that is known."""
    email = clean_email(email)
    with within("claim"):
        claimed = claimed.checked()
        await _check_visible(session, claimed)
    await rates.count_mail(session, email)

    async def work(tx: Transaction) -> Outcome:
        now, id, token = session.read_clock(), uuid4(), new_token()
        claim = asdict(claimed) | {
            "id": id,
            "email": email,
            "evidence": evidence,
            "language": session.language,
            "state": ClaimState.UNCONFIRMED,
            "token_hash": hash_token(token),
            "created_at": now,
            "expires_at": now + SIGN_UP_LIFETIME,
        }
        await insert_row(tx, _claim, claim)
        await queue_mail(tx, email, mails.sign_up(claimed.role, token), now, session.language)
        await write_audit(tx, AuditEntry(now, session.action, subject_id=id))
        return Outcome()

    return await transact(session, work)


@statement(_Claim)
def _locking(by_token: bool) -> ClauseElement:
    claims = select(*columns_for(_Claim, _claim)).with_for_update()
    if by_token:
        return claims.where(_claim.c.token_hash == TOKEN_HASH, _claim.c.expires_at > NOW)
    return claims.where(_claim.c.id == ID, _claim.c.state != ClaimState.UNCONFIRMED.value)


async def confirm(session: Session, token: str, password: str) -> Outcome:
    """The mail's reader chooses the password, so signing up as another gains nothing."""
    check_password(password)

    async def work(tx: Transaction) -> Outcome:
        now = session.read_clock()
        claim = await tx.first(
            _locking(by_token=True), {"token_hash": hash_token(token), "now": now}
        )
        if claim is None:
            raise not_found("sign-up, or it has been confirmed or has expired", "token")
        _, salt = await ensure_user(tx, claim.email)
        pending = {"state": ClaimState.PENDING, "expires_at": None}
        password_hash = await hash_password(password, salt)
        await update_row(tx, _claim, claim.id, pending | {"password_hash": password_hash})
        await write_audit(tx, AuditEntry(now, session.action, subject_id=claim.id))
        return Outcome()

    return await transact(session, work)


async def _pending(tx: Transaction, actor: Actor, id: UUID) -> _Claim:
    check_admin(actor)
    claim = await tx.first(_locking(by_token=False), {"id": id})
    if claim is None:
        raise not_found("claim", "id")
    check_pending(claim.state)
    return claim


@statement(as_tuple)
def _locking_licence() -> ClauseElement:
    return select(func.pg_advisory_xact_lock(func.hashtext(_LICENCE)))


@statement(only)
def _licensed_agent() -> ClauseElement:
    """If the licence is on file twice, a seat in either record stands in the claim's way."""
    seated = exists().where(tables.seat.c.party_id == _agent.c.id, is_held)
    licensed = select(_agent.c.id).where(func.upper(_agent.c.licence_number) == _LICENCE)
    return licensed.order_by(seated.desc(), _agent.c.id)


async def _agent_for(tx: Transaction, claim: _Claim) -> UUID:
    """The agent on file under the claimed licence, or else a new one."""
    values = {"licence": claim.licence_number}
    await tx.fetch(_locking_licence(), values)
    known: UUID | None = await tx.first(_licensed_agent(), values)
    if known:
        return known
    assert claim.agent_name, "an agent's claim names him"
    agent = {"id": (id := uuid4()), "licence_number": claim.licence_number}
    await insert_row(tx, _agent, agent | name_columns(claim.agent_name))
    return id


async def _decide(
    tx: Transaction, session: Session, claim: _Claim, state: ClaimState, **columns: object
) -> Outcome:
    decided = {"state": state, "decided_at": session.now, "password_hash": None}
    await update_row(tx, _claim, claim.id, decided | columns)
    why = f": {columns['reason']}" if "reason" in columns else ""
    return Outcome(claim.id, detail=f"{claim.role} {claim.email}{why}")


async def verify(session: Session, id: UUID) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        claim = await _pending(tx, actor, id)
        user_id, _ = await ensure_user(tx, claim.email)
        party_id = claim.party_id or await _agent_for(tx, claim)
        await lock_party(tx, claim.role, party_id, "id")
        await admit(
            tx, user_id, claim.role, party_id, claim.password_hash, session.now, claim.language
        )
        mail = mails.claim_verified(claim.role, await party_name(tx, claim.role, party_id))
        await queue_mail(tx, claim.email, mail, session.now)
        return await _decide(tx, session, claim, ClaimState.VERIFIED, party_id=party_id)

    return await change(session, work)


async def reject(session: Session, id: UUID, reason: str) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        claim = await _pending(tx, actor, id)
        required_text(reason, "reason")
        await queue_mail(tx, claim.email, mails.claim_rejected(reason), session.now, claim.language)
        return await _decide(tx, session, claim, ClaimState.REJECTED, reason=reason)

    return await change(session, work)
