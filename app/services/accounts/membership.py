"""Making a club, a person or an agent a verified member, and revoking that."""

from datetime import datetime
from uuid import UUID

from sqlalchemy import ClauseElement, Table, or_, select, update

from app.db import tables
from app.db.database import Transaction
from app.db.log import queue_mail
from app.db.rows import row_exists, update_row
from app.db.statements import ID, NOW, as_tuple, only, statement
from app.domain import mails
from app.domain.inputs import required_text
from app.domain.language import Language
from app.domain.parties import CLUB_ROLES, Actor, Role
from app.domain.refusals import forbidden, invalid, not_found
from app.policies.authority import check_admin
from app.services.accounts.seats import add_seat, remove_seat, seats_of
from app.services.changes import change
from app.services.commands import wait_for_commands
from app.services.outcomes import Outcome
from app.services.sessions import Session

_club, _person, _tenure = tables.club, tables.professional, tables.tenure


def _table(role: Role) -> Table:
    if role in CLUB_ROLES:
        return _club
    return tables.agent if role is Role.AGENT else _person


@statement(only)
def _is_merged() -> ClauseElement:
    return select(_club.c.merged_into.is_not(None)).where(_club.c.id == ID)


@statement(only)
def _name(role: Role) -> ClauseElement:
    return select(_table(role).c.name).where(_table(role).c.id == ID)


async def party_name(tx: Transaction, role: Role, party_id: UUID) -> str:
    (name,) = await tx.fetch(_name(role), {"id": party_id})
    return str(name)


async def lock_party(tx: Transaction, role: Role, party_id: UUID, field: str) -> None:
    """Its seats change only under this lock."""
    found = await row_exists(tx, _table(role), party_id, lock=True)
    if not found or await tx.first(_is_merged(), {"id": party_id}):
        raise not_found(_table(role).name, field)


async def check_has_no_seat(tx: Transaction, party_id: UUID) -> None:
    if await seats_of(tx, party_id):
        raise forbidden("An admin admits only a club, a person or an agent that has no seat yet.")


@statement(as_tuple)
def vouching(for_club: bool) -> ClauseElement:
    """A contract that a member knows of ends in free agency, not in an unconfirmed record."""
    theirs = _tenure.c.club_id if for_club else _tenure.c.professional_id
    held = select(_tenure.c.professional_id).where(theirs == ID, _tenure.c.until_at > NOW)
    return update(_person).where(_person.c.id.in_(held), ~_person.c.vouched).values(vouched=True)


@statement(as_tuple)
def _waking_invited_deals() -> ClauseElement:
    deal = tables.deal
    return update(deal).where(deal.c.invited_club_id == ID).values(due_at=NOW)


async def admit(
    tx: Transaction,
    user_id: UUID,
    role: Role,
    party_id: UUID,
    password_hash: str,
    now: datetime,
    language: Language,
) -> UUID:
    """Gives a locked party its first seat."""
    await check_has_no_seat(tx, party_id)
    values = {"id": party_id, "now": now}
    if role is Role.PROFESSIONAL:
        await update_row(tx, _person, party_id, {"has_seat": True})
        await tx.fetch(vouching(for_club=False), values)
    elif role is Role.OWNER:
        await update_row(tx, _club, party_id, {"is_member": True})
        await tx.fetch(vouching(for_club=True), values)
        await tx.fetch(_waking_invited_deals(), values)
    # Another, perhaps to a mistyped address, must not open the door later.
    await tx.fetch(voiding_invitations(), values)
    return await add_seat(tx, user_id, role, party_id, password_hash, now, language)


@statement(as_tuple)
def _ending_mandates() -> ClauseElement:
    mandate = tables.mandate
    his = or_(mandate.c.agent_id == ID, mandate.c.professional_id == ID)
    return update(mandate).where(his, mandate.c.until_at > NOW).values(until_at=NOW)


@statement(as_tuple)
def voiding_invitations() -> ClauseElement:
    invitation = tables.invitation
    waiting = invitation.c.party_id == ID, invitation.c.expires_at > NOW
    return update(invitation).where(*waiting).values(expires_at=NOW)


async def revoke(session: Session, party_id: UUID, reason: str) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_admin(actor)
        required_text(reason, "reason")
        await wait_for_commands(tx)
        found = await seats_of(tx, party_id)
        if not found or found[0].role is Role.ADMIN:
            raise invalid("No verified club, person or agent has that id.", "partyId")
        role = found[0].role
        await lock_party(tx, role, party_id, "partyId")
        now = session.read_clock()
        for seat in await seats_of(tx, party_id):
            await remove_seat(tx, seat.id, now)
            await queue_mail(tx, seat.email, mails.verification_revoked(reason), now)
        if role is not Role.AGENT:
            mark = "has_seat" if role is Role.PROFESSIONAL else "is_member"
            await update_row(tx, _table(role), party_id, {mark: False})
        # An impostor must keep no way in, through an agent or an invitation.
        await tx.fetch(_ending_mandates(), session.values(id=party_id))
        await tx.fetch(voiding_invitations(), session.values(id=party_id))
        return Outcome(party_id, detail=reason)

    return await change(session, work)
