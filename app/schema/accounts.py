"""Queries and mutations on seats, keys and mandates."""

from datetime import date
from functools import partial

from strawberry import ID

from app.domain.negotiation import representation
from app.domain.negotiation.representation import Powers
from app.domain.parties import Role
from app.schema.fields import Info
from app.schema.operations import key, mutation, query
from app.schema.types.accounts import (
    ApiKeyPayload,
    AuditEntry,
    InvitePayload,
    MandatePayload,
    SessionPayload,
    Viewer,
)
from app.schema.types.common import Connection
from app.services import accounts, invitations, professionals
from app.services.changes import Outcome
from app.services.commands import About, run_on
from app.services.reads import accounts as reads
from app.services.reads.paging import PageRequest


@query(Viewer | None)
async def viewer(info: Info) -> object:
    """The seat that your credential acts in. Null when anonymous."""
    return reads.own_seat(info.context)


@query(Connection[AuditEntry])
async def audit_trail(
    info: Info, deal_id: ID | None = None, first: int | None = None, after: str | None = None
) -> object:
    """Every change, newest first. Empty for anyone but an admin."""
    return await reads.audit(info.context, key(deal_id), PageRequest(first, after))


@mutation(InvitePayload)
async def invite_create(
    info: Info,
    email: str,
    role: Role,
    club_id: ID | None = None,
    professional_id: ID | None = None,
    agent_id: ID | None = None,
) -> Outcome:
    """An admin invites a club's first owner, a person or an agent. An owner invites staff."""
    ids = key(club_id), key(professional_id), key(agent_id)
    return await invitations.create(info.context, email, role, *ids)


@mutation(SessionPayload)
async def invite_accept(info: Info, token: str, password: str) -> Outcome:
    """Takes up a seat and signs in to it. The password, of 8 characters or more, opens it later."""
    return await invitations.accept(info.context, token, password)


@mutation(SessionPayload)
async def sign_in(info: Info, email: str, password: str, seat_id: ID | None = None) -> Outcome:
    """Opens a session in the named seat, or in the oldest that the password opens."""
    return await accounts.sign_in(info.context, email, password, key(seat_id))


@mutation(SessionPayload)
async def sign_out(info: Info) -> Outcome:
    """Revokes the credential that this request carries."""
    return await accounts.sign_out(info.context)


@mutation(ApiKeyPayload)
async def api_key_create(info: Info, name: str) -> Outcome:
    """Makes a key for your seat. It lasts until it is revoked."""
    return await accounts.create_key(info.context, name)


@mutation(ApiKeyPayload)
async def api_key_revoke(info: Info, id: ID) -> Outcome:
    """Revokes one of your seat's keys. Its open subscriptions end within a second."""
    return await accounts.revoke_key(info.context, key(id))


@mutation(MandatePayload)
async def mandate_propose(
    info: Info,
    professional_id: ID,
    agent_id: ID,
    ends_on: date,
    may_answer: bool | None = None,
    may_consent: bool | None = None,
) -> Outcome:
    """The person or the agent proposes a mandate of two years at most."""
    powers = Powers(ends_on, bool(may_answer), bool(may_consent))
    return await professionals.propose_mandate(
        info.context, key(professional_id), key(agent_id), powers
    )


@mutation(MandatePayload)
async def mandate_confirm(info: Info, id: ID) -> Outcome:
    """The other of the two confirms it, and the agent joins the person's live deals."""
    command = partial(representation.confirm, mandate_id=key(id))
    return await run_on(info.context, About.MANDATE, key(id), command)


@mutation(MandatePayload)
async def mandate_end(info: Info, id: ID) -> Outcome:
    """Either of the two ends or declines it, and the agent leaves its deals at once."""
    command = partial(representation.end, mandate_id=key(id))
    return await run_on(info.context, About.MANDATE, key(id), command)
