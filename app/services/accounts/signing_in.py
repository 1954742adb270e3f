"""From an address, a password and perhaps a code, to a session."""

from uuid import UUID

from app.db.database import Transaction
from app.db.log import AuditEntry, write_audit
from app.domain.accounts import clean_email
from app.domain.refusals import invalid, not_found
from app.services.accounts.credentials import issue_session
from app.services.accounts.passwords import hold, opened_by
from app.services.accounts.totp import use_code
from app.services.outcomes import Outcome
from app.services.sessions import Session


async def sign_in(
    session: Session, email: str, password: str, seat_id: UUID | None, code: str | None
) -> Outcome:
    opened = await opened_by(session, clean_email(email), password)
    if not opened:
        raise invalid("The address or the password is wrong.", "password")

    async def work(tx: Transaction) -> Outcome:
        lock = (await hold(tx, opened)).get(seat_id or opened[0].id)
        if lock is None:
            raise not_found("seat", "seatId")
        now = session.read_clock()
        if lock.totp_step is not None:
            await use_code(tx, lock, code, now)
        await write_audit(tx, AuditEntry(now, session.action, lock.id))
        return await issue_session(tx, lock.id, now)

    # It takes no idempotency key: a replay could not hand the token out again.
    return await session.platform.db.transact(work)
