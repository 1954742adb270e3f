"""The transaction round a change that concerns no one person's deals."""

from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID

from app.db.database import Transaction
from app.db.log import AuditEntry, write_audit
from app.domain.parties import Actor
from app.domain.refusals import Refusal
from app.policies.authority import signed_in
from app.services.sessions import BadCredential, Session, actor_by_credential


@dataclass(slots=True)
class Outcome:
    """What a use case returns: ids, from which its payload is read after the commit."""

    id: UUID | None = None
    deal_id: UUID | None = None
    offer_id: UUID | None = None
    token: str | None = None
    result: Any = None
    # A few words for the audit trail. Never terms.
    detail: str | None = None
    errors: list[Refusal] = field(default_factory=list)
    warnings: list[Refusal] = field(default_factory=list)


async def change(
    session: Session, work: Callable[[Transaction, Actor], Awaitable[Outcome]]
) -> Outcome:
    actor = signed_in(session.actor)

    async def audited(tx: Transaction) -> Outcome:
        session.read_clock()
        if not await tx.fetch(actor_by_credential(), session.values(id=actor.credential_id)):
            raise BadCredential
        outcome = await work(tx, actor)
        entry = AuditEntry(
            session.now, session.action, actor.seat_id, None, outcome.id, outcome.detail
        )
        await write_audit(tx, entry)
        return outcome

    return await session.platform.db.transact(audited)
