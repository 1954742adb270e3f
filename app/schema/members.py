"""Queries and mutations on who has a seat: invitations, claims, staff and verification."""

from strawberry import ID

from app.domain.claims import ClaimState
from app.domain.language import Language
from app.domain.parties import Role, Tier
from app.schema.fields import Info, asked_page
from app.schema.operations import key, mutation, query
from app.schema.types.accounts import Seat, SeatPayload, SessionPayload
from app.schema.types.clubs import ClubPayload
from app.schema.types.common import Connection, EmptyPayload
from app.schema.types.members import Claim, ClaimInput, ClaimPayload, Invitation, InvitePayload
from app.services.accounts import claims as claiming
from app.services.accounts import invitations as inviting
from app.services.accounts import membership, merging
from app.services.accounts import seats as seating
from app.services.outcomes import Outcome
from app.services.reads import accounts as reads


@query(Connection[Seat])
async def seats(
    info: Info, party_id: ID | None = None, first: int | None = None, after: str | None = None
) -> object:
    """Oldest first. An owner sees his club's, and an admin all."""
    return await reads.seats(info.context, key(party_id), asked_page(info, first, after))


@query(Connection[Invitation])
async def invitations(info: Info, first: int | None = None, after: str | None = None) -> object:
    """Those not yet accepted. An owner sees his club's own, and an admin the admins'."""
    return await reads.invitations(info.context, asked_page(info, first, after))


@query(Connection[Claim])
async def claims(
    info: Info, state: ClaimState | None = None, first: int | None = None, after: str | None = None
) -> object:
    """Confirmed claims, oldest first. Empty for anyone but an admin."""
    return await reads.claims(info.context, state, asked_page(info, first, after))


@mutation(InvitePayload)
async def invite_create(
    info: Info,
    email: str,
    role: Role,
    club_id: ID | None = None,
    professional_id: ID | None = None,
    agent_id: ID | None = None,
    language: Language | None = None,
) -> Outcome:
    """An admin invites a club's first owner, a person or an agent. An owner invites staff.
    `language` is that of the email, unless its reader has one of his own."""
    ids = key(club_id), key(professional_id), key(agent_id)
    return await inviting.create(info.context, email, role, *ids, language)


@mutation(SessionPayload)
async def invite_accept(info: Info, token: str, password: str) -> Outcome:
    """Takes up a seat and signs in to it. The password, of 8 characters or more, opens it later."""
    return await inviting.accept(info.context, token, password)


@mutation(EmptyPayload)
async def invite_revoke(info: Info, id: ID) -> Outcome:
    """Voids one of your `invitations`."""
    return await inviting.revoke(info.context, key(id))


@mutation(EmptyPayload)
async def sign_up(
    info: Info, email: str, claim: ClaimInput, evidence: str | None = None
) -> Outcome:
    """Claims a club, a profile or a licence, and emails a token for `signUpConfirm`. `evidence`
    tells the admins how to check it. The answer is the same for a known address."""
    return await claiming.sign_up(info.context, email, claim.read(), evidence)


@mutation(EmptyPayload)
async def sign_up_confirm(info: Info, token: str, password: str) -> Outcome:
    """Puts the claim before the admins. The password works once one of them has verified it."""
    return await claiming.confirm(info.context, token, password)


@mutation(ClaimPayload)
async def claim_verify(info: Info, id: ID) -> Outcome:
    """An admin gives the claimant the first seat of what he claims."""
    return await claiming.verify(info.context, key(id))


@mutation(ClaimPayload)
async def claim_reject(info: Info, id: ID, reason: str) -> Outcome:
    """An admin turns a claim down. The reason is emailed to the claimant."""
    return await claiming.reject(info.context, key(id), reason)


@mutation(SeatPayload)
async def seat_tier_set(info: Info, seat_id: ID, tier: Tier) -> Outcome:
    """An owner sets how much a seat reads: a negotiator FULL or SPORTING, a scout SPORTING or
    BASIC. Below FULL, a negotiator sees the personal leg by its state only."""
    return await seating.set_tier(info.context, key(seat_id), tier)


@mutation(EmptyPayload)
async def seat_remove(info: Info, seat_id: ID) -> Outcome:
    """An owner ends a seat of his club, with its credentials and the club's open invitations
    from it or to its address. One owner stays."""
    return await seating.remove(info.context, key(seat_id))


@mutation(EmptyPayload)
async def verification_revoke(info: Info, party_id: ID, reason: str) -> Outcome:
    """An admin ends every seat, mandate and invitation of a club, a person or an agent."""
    return await membership.revoke(info.context, key(party_id), reason)


@mutation(ClubPayload)
async def club_owner_replace(info: Info, club_id: ID, email: str, reason: str) -> Outcome:
    """An admin invites a new owner, by email only. The present owners are told, and their seats
    end when he accepts."""
    return await inviting.replace_owner(info.context, key(club_id), email, reason)


@mutation(ClubPayload)
async def club_merge(info: Info, duplicate_id: ID, into_id: ID) -> Outcome:
    """An admin moves the people, deals and history of a club that has never been a member to
    the club that it duplicates. It cannot be undone."""
    return await merging.merge(info.context, key(duplicate_id), key(into_id))
