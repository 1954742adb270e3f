"""The audit trail."""

from datetime import datetime

from strawberry import ID

from app.domain.parties import Role
from app.schema.fields import Info, asked_page, batched, output, plain
from app.schema.operations import key, query
from app.schema.types.common import Connection
from app.schema.types.deals import Deal
from app.services.reads import audit, deals


@output
class AuditEntry:
    """One change: who made it, in which seat, and when. It holds no terms."""

    at: datetime = plain("When.")
    action: str = plain("The mutation or command, or `settle` for the clock.")
    email: str | None = plain("The user's address.")
    seat_id: ID | None = plain("The seat.")
    role: Role | None = plain("The seat's kind.")
    party_id: ID | None = plain("The club, person or agent that the seat belongs to.")
    deal: Deal | None = batched("The deal, once it has been sent.", deals.by_ids, "deal_id")
    subject_id: ID | None = plain("What was made or changed.")
    detail: str | None = plain("A setting's new value, or an admin's reason.")


@query(Connection[AuditEntry])
async def audit_trail(
    info: Info,
    deal_id: ID | None = None,
    seat_id: ID | None = None,
    party_id: ID | None = None,
    subject_id: ID | None = None,
    action: str | None = None,
    since: datetime | None = None,
    until: datetime | None = None,
    first: int | None = None,
    after: str | None = None,
) -> object:
    """The changes that pass every given filter, newest first. Empty for anyone but an admin."""
    return await audit.page(
        info.context,
        asked_page(info, first, after),
        deal_id=key(deal_id),
        seat_id=key(seat_id),
        party_id=key(party_id),
        subject_id=key(subject_id),
        action=action,
        since=since,
        until=until,
    )
