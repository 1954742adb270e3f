"""A seat's second factor: six digits from an authenticator app."""

from datetime import datetime
from hmac import compare_digest

import pyotp

from app.db import tables
from app.db.database import Transaction
from app.db.rows import update_row
from app.domain.parties import Actor
from app.domain.refusals import invalid
from app.services.accounts.passwords import Lock, hold, own_locks
from app.services.changes import change
from app.services.outcomes import Outcome
from app.services.sessions import Session


async def use_code(tx: Transaction, lock: Lock, code: str | None, now: datetime) -> None:
    """A code works once, and for half a minute either side of its own."""
    if not code or not lock.totp_secret:
        raise invalid("This seat needs the code from its authenticator app.", "code")
    totp, typed = pyotp.TOTP(lock.totp_secret), "".join(code.split()).encode()
    current = totp.timecode(now)
    for step in range(max(current - 1, (lock.totp_step or 0) + 1), current + 2):
        if compare_digest(totp.generate_otp(step).encode(), typed):
            return await update_row(tx, tables.seat, lock.id, {"totp_step": step})
    raise invalid("The code is wrong, or has been used; try the next one.", "code")


async def begin(session: Session, password: str) -> Outcome:
    opened = await own_locks(session, password)

    async def work(tx: Transaction, actor: Actor) -> Outcome:
        lock, secret = (await hold(tx, opened))[actor.seat_id], pyotp.random_base32()
        if lock.totp_step is not None:
            raise invalid("This seat has a second factor; switch that one off first.")
        await update_row(tx, tables.seat, lock.id, {"totp_secret": secret})
        uri = pyotp.TOTP(secret, name=lock.email, issuer="Mercato").provisioning_uri()
        return Outcome(lock.id, token=uri)

    return await change(session, work)


async def switch(session: Session, password: str, code: str, enabled: bool) -> Outcome:
    opened = await own_locks(session, password)

    async def work(tx: Transaction, actor: Actor) -> Outcome:
        lock = (await hold(tx, opened))[actor.seat_id]
        if lock.totp_secret is None:
            raise invalid("This seat has no second factor; call totpBegin for one.")
        await use_code(tx, lock, code, session.now)
        if not enabled:
            await update_row(tx, tables.seat, lock.id, {"totp_secret": None, "totp_step": None})
        return Outcome(lock.id, detail="on" if enabled else "off")

    return await change(session, work)
