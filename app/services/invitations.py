"""Inviting someone to a seat, and taking the seat up."""

from dataclasses import asdict, dataclass
from datetime import datetime
from uuid import UUID, uuid4

from sqlalchemy import ClauseElement, LargeBinary, Table, bindparam, select, update

from app.db import tables
from app.db.database import Transaction
from app.db.log import AuditEntry, queue_mail, write_audit
from app.db.rows import insert_row, row_exists, update_row
from app.db.statements import ID, NOW, as_tuple, columns_for, only, statement
from app.domain.accounts import INVITATION_LIFETIME, check_password, clean_email
from app.domain.parties import CLUB_ROLES, Actor, Role
from app.domain.refusals import forbidden, not_found
from app.policies.authority import invited_party
from app.services.accounts import add_seat, ensure_user, find_seat, issue
from app.services.changes import Outcome, change
from app.services.secrets import hash_password, hash_token, new_token
from app.services.sessions import Session

_invitation, _tenure, _person = tables.invitation, tables.tenure, tables.professional


@dataclass(frozen=True, slots=True)
class _Invitation:
    id: UUID
    email: str
    role: Role
    party_id: UUID
    by_admin: bool


def _party_table(role: Role) -> Table:
    if role in CLUB_ROLES:
        return tables.club
    return tables.agent if role is Role.AGENT else _person


@statement(only)
def _any_seat() -> ClauseElement:
    return select(tables.seat.c.id).where(tables.seat.c.party_id == ID).limit(1)


async def _check_has_no_seat(tx: Transaction, party_id: UUID) -> None:
    if await tx.first(_any_seat(), {"id": party_id}):
        raise forbidden("An admin's invitation is only for a party that has no seat yet.")


async def create(
    session: Session,
    email: str,
    role: Role,
    club_id: UUID | None,
    professional_id: UUID | None,
    agent_id: UUID | None,
) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        party_id, field = invited_party(actor, role, club_id, professional_id, agent_id)
        invited = _Invitation(uuid4(), clean_email(email), role, party_id, actor.role is Role.ADMIN)
        if not await row_exists(tx, _party_table(role), party_id):
            raise not_found(_party_table(role).name, field)
        if invited.by_admin:
            await _check_has_no_seat(tx, party_id)
        token, expires_at = new_token(), session.now + INVITATION_LIFETIME
        secret = {"token_hash": hash_token(token), "expires_at": expires_at}
        await insert_row(tx, _invitation, asdict(invited) | secret)
        body = (
            f"You are invited to Mercato as {role.spoken}.\n\n"
            f"Accept by {expires_at:%Y-%m-%d} with this token and a password of your choice:\n\n"
            f"{token}\n"
        )
        await queue_mail(tx, invited.email, "Your invitation to Mercato", body, session.now)
        return Outcome(party_id, token=token, detail=role)

    return await change(session, work)


@statement(_Invitation)
def _taking_invitation() -> ClauseElement:
    return (
        update(_invitation)
        .where(
            _invitation.c.token_hash == bindparam("hash", type_=LargeBinary),
            _invitation.c.accepted_at.is_(None),
            _invitation.c.expires_at > NOW,
        )
        .values(accepted_at=NOW)
        .returning(*columns_for(_Invitation, _invitation))
    )


async def accept(session: Session, token: str, password: str) -> Outcome:
    """The password opens this seat only: an inviter holds the token, and must gain no other."""
    check_password(password)

    async def work(tx: Transaction) -> Outcome:
        now = session.read_clock()
        values = {"hash": hash_token(token.strip()), "now": now}
        invited = await tx.first(_taking_invitation(), values)
        if invited is None:
            raise not_found("invitation, or it has been used or has expired", "token")
        user_id, salt = await ensure_user(tx, invited.email)
        password_hash = await hash_password(password, salt)
        await row_exists(tx, _party_table(invited.role), invited.party_id, lock=True)
        if invited.by_admin:
            await _check_has_no_seat(tx, invited.party_id)
            await _make_member(tx, invited, now)
        if await find_seat(tx, user_id, invited.party_id):
            raise forbidden("That address already has a seat in this club; sign in instead.")
        seat_id = await add_seat(tx, user_id, invited.role, invited.party_id, password_hash, now)
        await write_audit(tx, AuditEntry(now, "inviteAccept", seat_id, subject_id=invited.party_id))
        return await issue(tx, seat_id, now, None)

    return await session.platform.db.transact(work)


@statement(as_tuple)
def _vouching(for_club: bool) -> ClauseElement:
    """A contract that a member knows of ends in free agency, not in an unconfirmed record."""
    theirs = _tenure.c.club_id if for_club else _tenure.c.professional_id
    held = select(_tenure.c.professional_id).where(theirs == ID, _tenure.c.until_at > NOW)
    return update(_person).where(_person.c.id.in_(held), ~_person.c.vouched).values(vouched=True)


@statement(as_tuple)
def _waking_invited_deals() -> ClauseElement:
    deal = tables.deal
    return update(deal).where(deal.c.invited_club_id == ID).values(due_at=NOW)


async def _make_member(tx: Transaction, invited: _Invitation, now: datetime) -> None:
    values = {"id": invited.party_id, "now": now}
    if invited.role is Role.PROFESSIONAL:
        await update_row(tx, _person, invited.party_id, {"has_seat": True})
        await tx.fetch(_vouching(for_club=False), values)
    elif invited.role is Role.OWNER:
        await update_row(tx, tables.club, invited.party_id, {"is_member": True})
        await tx.fetch(_vouching(for_club=True), values)
        await tx.fetch(_waking_invited_deals(), values)
