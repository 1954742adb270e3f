"""Who may do what outside a deal. Inside one, that is part of the deal's own rules."""

from collections.abc import Collection
from uuid import UUID

from app.domain.parties import CLUB_ROLES, NEGOTIATING_ROLES, Actor, Role, Tier, tier_reads
from app.domain.refusals import forbidden, invalid
from app.domain.squads import SquadField
from app.domain.strategy import LEAST_TIER
from app.domain.tenures import Contract
from app.domain.words import Leg, Side

_CONTACT_DETAILS = frozenset({"email", "phone"})
_FULL_TIER_FIELDS = _CONTACT_DETAILS | {"fitness", "medical_note"}


def signed_in(actor: Actor | None) -> Actor:
    if actor is None:
        raise forbidden("Sign in, or send an API key, to do that.")
    return actor


def check_may_change(actor: Actor | None) -> None:
    if actor and actor.read_only:
        raise forbidden("This key is read-only.")


def check_admin(actor: Actor) -> None:
    if actor.role is not Role.ADMIN:
        raise forbidden("Only an admin can do that.")


def check_club_owner(actor: Actor) -> None:
    if actor.role is not Role.OWNER:
        raise forbidden("Only a club's owner can do that.")


def check_may_name_club(actor: Actor, club_id: UUID) -> None:
    if actor.role is not Role.ADMIN and (actor.role, actor.party_id) != (Role.OWNER, club_id):
        raise forbidden("Only its owner or an admin names a club.")


def check_may_set_strategy(actor: Actor) -> None:
    if actor.role not in (Role.OWNER, Role.PROFESSIONAL):
        raise forbidden("Only a club's owner, or a person for himself, sets who sees what.")


def check_may_create_professional(actor: Actor, contract: Contract | None) -> None:
    if actor.role is not Role.ADMIN and not (contract and actor.negotiates_for(contract.club_id)):
        raise forbidden("A club adds only its own people, with their contracts.")


def check_may_edit_profile(
    actor: Actor, person_id: UUID, club_id: UUID | None, unkept: bool, fields: Collection[str]
) -> None:
    """Whoever keeps the record edits it. Under contract, he keeps his own contact details."""
    if actor.role is Role.PROFESSIONAL and actor.party_id == person_id:
        if club_id and not set(fields) <= _CONTACT_DETAILS:
            raise forbidden("Your club keeps your record; you change your email and phone only.")
    elif actor.negotiates_for(club_id):
        if actor.tier is not Tier.FULL and not _FULL_TIER_FIELDS.isdisjoint(fields):
            raise forbidden("Your seat does not read contact or medical data.")
    elif not (actor.role is Role.ADMIN and unkept):
        raise forbidden("Only whoever keeps his record edits it.")


def check_reads_budget(actor: Actor) -> None:
    if actor.role not in NEGOTIATING_ROLES or actor.tier is not Tier.FULL:
        raise forbidden("A budget is for a club's owners, and its negotiators who read pay.")


def check_keeps_squad(actor: Actor) -> None:
    if actor.role not in NEGOTIATING_ROLES:
        raise forbidden("Only a club's owners and negotiators upload its squad.")


def check_exports(actor: Actor) -> None:
    if actor.role not in CLUB_ROLES:
        raise forbidden("Only a club's seat exports what the club holds.")


def reads_field(actor: Actor, field: SquadField) -> bool:
    return actor.tier.rank >= LEAST_TIER[field.data_type].rank


def side_for_deductions(actor: Actor, side: Side | None, leg: Leg) -> Side:
    if side is None or side not in leg.sides or not tier_reads(actor.tier, leg):
        raise forbidden(f"You take no part in the {leg.spoken} leg.")
    return side


def check_invites(actor: Actor) -> None:
    if actor.role not in (Role.ADMIN, Role.OWNER):
        raise forbidden("Only an admin or a club's owner invites.")


def check_may_invite_as(actor: Actor, role: Role, club_id: UUID | None = None) -> None:
    check_invites(actor)
    if actor.role is Role.OWNER:
        if role not in CLUB_ROLES or club_id not in (None, actor.party_id):
            raise forbidden("A club's owner invites that club's staff, and nobody else.")
    elif role not in (Role.OWNER, Role.PROFESSIONAL, Role.AGENT):
        raise forbidden("An admin invites a club's first owner, a person or an agent.")


def invited_party(
    actor: Actor,
    role: Role,
    club_id: UUID | None,
    professional_id: UUID | None,
    agent_id: UUID | None,
) -> tuple[UUID, str]:
    """The party that the actor invites someone to, and the argument that names it."""
    check_may_invite_as(actor, role, club_id)
    club_id = actor.club_id or club_id
    named = {"clubId": club_id, "professionalId": professional_id, "agentId": agent_id}
    field = {Role.PROFESSIONAL: "professionalId", Role.AGENT: "agentId"}.get(role, "clubId")
    party_id = named.pop(field)
    if party_id is None or any(named.values()):
        raise invalid(f"An invitation as {role} takes {field}, and no other id.", field)
    return party_id, field
