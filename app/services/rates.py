"""The rate limits that all servers count together, in PostgreSQL."""

from datetime import timedelta
from hashlib import sha256

from sqlalchemy import ClauseElement, bindparam, case, delete
from sqlalchemy.dialects.postgresql import insert

from app.db import tables
from app.db.database import Transaction
from app.db.rows import parameters
from app.db.statements import NOW, as_tuple, statement
from app.domain.parties import Role
from app.domain.rates import Rate, RateLimited
from app.services.sessions import Session

_counter = tables.rate_counter
_GUESSES = "tries at one account's password"


@statement(as_tuple)
def _counting() -> ClauseElement:
    adding = insert(_counter).values(count=1, **parameters(_counter, ("key_hash", "expires_at")))
    running = _counter.c.expires_at > NOW
    return adding.on_conflict_do_update(
        index_elements=[_counter.c.key_hash],
        set_={
            "count": case((running, _counter.c["count"] + 1), else_=1),
            "expires_at": case((running, _counter.c.expires_at), else_=adding.excluded.expires_at),
        },
    ).returning(_counter.c["count"], _counter.c.expires_at)


def _key(what: str, whose: object) -> bytes:
    return sha256(f"{what} {whose}".encode()).digest()


async def _count(session: Session, rate: Rate, what: str, whose: object) -> None:
    """Outside the use case's transaction, so that a refused try counts too."""
    key_hash = _key(what, whose)
    expires_at = session.now + timedelta(seconds=rate.seconds)
    ((count, until),) = await session.fetch(_counting(), key_hash=key_hash, expires_at=expires_at)
    if count > rate.count:
        raise RateLimited(rate, what, (until - session.now).total_seconds())


async def _count_for_account(session: Session, what: str, email: str) -> None:
    if limits := session.platform.rate_limits:
        await _count(
            session, limits.sign_in, "tries from one network address", session.caller.address
        )
        await _count(session, limits.account, what, email)


async def count_guess(session: Session, email: str) -> None:
    await _count_for_account(session, _GUESSES, email)


@statement(as_tuple)
def _forgetting() -> ClauseElement:
    return delete(_counter).where(_counter.c.key_hash == bindparam("key_hash"))


async def forget_guesses(tx: Transaction, email: str) -> None:
    """Else a stranger's guesses would lock out even one who has proved the address to be his."""
    await tx.fetch(_forgetting(), {"key_hash": _key(_GUESSES, email)})


async def count_mail(session: Session, email: str) -> None:
    await _count_for_account(session, "emails to one address", email)


async def count_digest(session: Session) -> None:
    """By seat, so that it uses up no address's resets."""
    if session.actor and (limits := session.platform.rate_limits):
        await _count(session, limits.account, "digests on demand", session.actor.seat_id)


async def count_approach(session: Session) -> None:
    """Whatever makes a stranger hear from the actor's party."""
    actor, limits = session.actor, session.platform.rate_limits
    if limits and actor and actor.role not in (Role.ADMIN, Role.SCOUT):
        await _count(session, limits.approach, "new approaches and invitations", actor.party_id)
