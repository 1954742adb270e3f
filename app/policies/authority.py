"""Who may do what outside a deal. Inside one, that is part of the deal's own rules."""

from uuid import UUID

from app.domain.parties import CLUB_ROLES, Actor, Role
from app.domain.refusals import forbidden, invalid
from app.domain.tenures import Contract


def signed_in(actor: Actor | None) -> Actor:
    if actor is None:
        raise forbidden("Sign in, or send an API key, to do that.")
    return actor


def check_admin(actor: Actor) -> None:
    if actor.role is not Role.ADMIN:
        raise forbidden("Only an admin can do that.")


def check_club_owner(actor: Actor) -> None:
    if actor.role is not Role.OWNER:
        raise forbidden("Only a club's owner can do that.")


def check_may_set_strategy(actor: Actor) -> None:
    if actor.role not in (Role.OWNER, Role.PROFESSIONAL):
        raise forbidden("Only a club's owner, or a person for himself, sets who sees what.")


def check_may_create_professional(actor: Actor, contract: Contract | None) -> None:
    if actor.role is not Role.ADMIN and not (contract and actor.negotiates_for(contract.club_id)):
        raise forbidden("A club adds only its own people, with their contracts.")


def invited_party(
    actor: Actor,
    role: Role,
    club_id: UUID | None,
    professional_id: UUID | None,
    agent_id: UUID | None,
) -> tuple[UUID, str]:
    """The party that the actor invites someone to, and the argument that names it."""
    if actor.role is Role.OWNER:
        if role not in CLUB_ROLES or club_id not in (None, actor.party_id):
            raise forbidden("A club's owner invites that club's staff, and nobody else.")
        club_id = actor.party_id
    elif actor.role is not Role.ADMIN:
        raise forbidden("Only an admin or a club's owner invites.")
    elif role not in (Role.OWNER, Role.PROFESSIONAL, Role.AGENT):
        raise forbidden("An admin invites a club's first owner, a person or an agent.")
    named = {"clubId": club_id, "professionalId": professional_id, "agentId": agent_id}
    field = {Role.PROFESSIONAL: "professionalId", Role.AGENT: "agentId"}.get(role, "clubId")
    party_id = named.pop(field)
    if party_id is None or any(named.values()):
        raise invalid(f"An invitation as {role} takes {field}, and no other id.", field)
    return party_id, field
