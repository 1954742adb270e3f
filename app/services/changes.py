"""What every mutation passes through, and the transaction round one that concerns no deal."""

from collections.abc import Awaitable, Callable
from typing import Any

from app.db.database import Transaction
from app.db.log import AuditEntry, write_audit
from app.domain.parties import Actor
from app.domain.rates import RateLimited
from app.domain.refusals import Refusal
from app.policies.authority import check_may_change, signed_in
from app.services import retries
from app.services.outcomes import Outcome
from app.services.sessions import BadCredential, Session, actor_by_credential


async def mutate(
    session: Session,
    action: str,
    arguments: dict[str, Any],
    use_case: Callable[[], Awaitable[Outcome]],
) -> Outcome:
    check_may_change(session.actor)
    session.action = action
    retries.note_content(session, arguments)
    try:
        return await use_case()
    except (Refusal, RateLimited):
        # A retry can be refused before its transaction, by what its first try has changed.
        if earlier := await retries.replay(session):
            return earlier
        raise
    finally:
        session.dossiers = None


async def transact(session: Session, work: Callable[[Transaction], Awaitable[Outcome]]) -> Outcome:
    """Does the work, unless it has been done under the request's idempotency key."""

    async def once(tx: Transaction) -> Outcome:
        if earlier := await retries.claim(tx, session):
            return earlier
        outcome = await work(tx)
        await retries.keep(tx, session, outcome)
        return outcome

    return await session.platform.db.transact(once)


async def confirm_actor(tx: Transaction, session: Session) -> Actor:
    """The actor with the authority that he has now."""
    session.read_clock()
    values = session.values(id=signed_in(session.actor).credential_id)
    if actor := await tx.first(actor_by_credential(), values):
        return actor
    raise BadCredential


async def change(
    session: Session, work: Callable[[Transaction, Actor], Awaitable[Outcome]]
) -> Outcome:
    signed_in(session.actor)

    async def audited(tx: Transaction) -> Outcome:
        actor = await confirm_actor(tx, session)
        outcome = await work(tx, actor)
        entry = AuditEntry(
            session.now, session.action, actor.seat_id, None, outcome.id, outcome.detail
        )
        await write_audit(tx, entry)
        return outcome

    return await transact(session, audited)
