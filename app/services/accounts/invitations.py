"""Inviting someone to a seat, and taking the seat up."""

from dataclasses import asdict, dataclass
from datetime import datetime
from uuid import UUID, uuid4

from sqlalchemy import ClauseElement

from app.db import tables
from app.db.database import Database, Transaction
from app.db.log import AuditEntry, queue_mail, write_audit
from app.db.rows import insert_row, row_exists, update_row
from app.db.statements import ID, only, statement
from app.domain import mails
from app.domain.accounts import INVITATION_LIFETIME, check_password, clean_email
from app.domain.inputs import required_text
from app.domain.language import Language
from app.domain.parties import Actor, Role
from app.domain.refusals import forbidden, invalid, not_found
from app.policies.accounts import OPEN_INVITATIONS, invitations
from app.policies.authority import check_admin, check_invites, invited_party
from app.policies.views import Viewer
from app.services import rates
from app.services.accounts.credentials import issue_session
from app.services.accounts.membership import (
    admit,
    check_has_no_seat,
    lock_party,
    party_name,
    voiding_invitations,
)
from app.services.accounts.seats import add_seat, ensure_user, hold_own_seat, remove_seat, seats_of
from app.services.changes import change, confirm_actor, transact
from app.services.outcomes import Outcome
from app.services.professionals import club_on_file
from app.services.secrets import TOKEN_HASH, hash_password, hash_token, new_token
from app.services.sessions import Session


@dataclass(frozen=True, slots=True)
class _Invitation:
    id: UUID
    email: str
    role: Role
    party_id: UUID
    by_admin: bool
    replaces_owners: bool = False


async def _likely_language(tx: Transaction, session: Session, invited: _Invitation) -> Language:
    """An admin's own language says little about a club abroad."""
    if invited.by_admin and invited.role is Role.OWNER:
        return mails.language_of_country((await club_on_file(tx, invited.party_id)).country)
    return session.language


async def _send(
    tx: Transaction, session: Session, actor: Actor, invited: _Invitation, language: Language | None
) -> str:
    now, language = session.now, language or await _likely_language(tx, session, invited)
    token, expires_at = new_token(), now + INVITATION_LIFETIME
    more = {"invited_by": actor.seat_id, "token_hash": hash_token(token), "expires_at": expires_at}
    await insert_row(tx, tables.invitation, asdict(invited) | more)
    party = await party_name(tx, invited.role, invited.party_id)
    mail = mails.invitation(invited.role, party, token, expires_at)
    await queue_mail(tx, invited.email, mail, now, language)
    return token


async def create(
    session: Session,
    email: str,
    role: Role,
    club_id: UUID | None,
    professional_id: UUID | None,
    agent_id: UUID | None,
    language: Language | None,
) -> Outcome:
    await rates.count_approach(session)

    async def work(tx: Transaction, actor: Actor) -> Outcome:
        party_id, field = invited_party(actor, role, club_id, professional_id, agent_id)
        invited = _Invitation(uuid4(), clean_email(email), role, party_id, actor.role is Role.ADMIN)
        await lock_party(tx, role, party_id, field)
        await hold_own_seat(tx, session, actor)
        if invited.by_admin:
            await check_has_no_seat(tx, party_id)
        token = await _send(tx, session, actor, invited, language)
        return Outcome(party_id, token=token, detail=f"{role} {invited.email}")

    return await change(session, work)


async def replace_owner(session: Session, club_id: UUID, email: str, reason: str) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_admin(actor)
        invited = _Invitation(uuid4(), clean_email(email), Role.OWNER, club_id, True, True)
        required_text(reason, "reason")
        await lock_party(tx, Role.OWNER, club_id, "clubId")
        owners = [seat for seat in await seats_of(tx, club_id) if seat.role is Role.OWNER]
        if not owners:
            raise invalid("That club has no owner to replace; invite its first.", "clubId")
        await _send(tx, session, actor, invited, None)
        for owner in owners:
            await queue_mail(tx, owner.email, mails.owner_replaced(reason), session.now)
        return Outcome(club_id, detail=f"{invited.email}: {reason}")

    return await change(session, work)


@statement(only)
def _revocable(viewer: Viewer) -> ClauseElement:
    view = invitations(viewer)
    return view.select(view.value("email")).where(view.value("id") == ID)


async def revoke(session: Session, id: UUID) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_invites(actor)
        await row_exists(tx, tables.invitation, id, lock=True)
        await confirm_actor(tx, session)
        email = await tx.first(_revocable(actor.role), session.values(id=id))
        if email is None:
            raise not_found("invitation", "id")
        await update_row(tx, tables.invitation, id, {"expires_at": session.now})
        return Outcome(id, detail=email)

    return await change(session, work)


@statement(_Invitation)
def _by_token() -> ClauseElement:
    view = OPEN_INVITATIONS
    return view.rows(_Invitation).where(view.value("token_hash") == TOKEN_HASH)


async def _open_invitation(
    source: Database | Transaction, session: Session, token: str
) -> _Invitation:
    session.read_clock()
    if found := await source.fetch(_by_token(), session.values(token_hash=hash_token(token))):
        return found[0]
    raise not_found("invitation, or it has been used or has expired", "token")


async def accept(session: Session, token: str, password: str) -> Outcome:
    """The password opens this seat only: an inviter holds the token, and must gain no other."""
    check_password(password)
    invited = await _open_invitation(session.platform.db, session, token)
    # The new seat shows which others share its password, so choosing one is a try at those.
    await rates.count_guess(session, invited.email)

    async def work(tx: Transaction) -> Outcome:
        user_id, salt = await ensure_user(tx, invited.email)
        password_hash = await hash_password(password, salt)
        await lock_party(tx, invited.role, invited.party_id, "token")
        await row_exists(tx, tables.invitation, invited.id, lock=True)
        # It may have been used or revoked, or its inviter removed, while this waited.
        await _open_invitation(tx, session, token)
        now = session.now
        await update_row(tx, tables.invitation, invited.id, {"accepted_at": now})
        await _make_room(tx, invited, user_id, now)
        seating = admit if invited.by_admin and not invited.replaces_owners else add_seat
        seat_id = await seating(
            tx, user_id, invited.role, invited.party_id, password_hash, now, session.language
        )
        await write_audit(tx, AuditEntry(now, session.action, seat_id, subject_id=invited.party_id))
        return await issue_session(tx, seat_id, now)

    return await transact(session, work)


async def _make_room(tx: Transaction, invited: _Invitation, user_id: UUID, now: datetime) -> None:
    for seat in await seats_of(tx, invited.party_id):
        if invited.replaces_owners and (seat.role is Role.OWNER or seat.user_id == user_id):
            await remove_seat(tx, seat.id, now)
        elif seat.user_id == user_id:
            raise forbidden("That address already has a seat there; sign in instead.")
    if invited.replaces_owners:
        await tx.fetch(voiding_invitations(), {"id": invited.party_id, "now": now})
