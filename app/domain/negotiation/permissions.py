"""The owning club's standing consent."""

from datetime import date
from uuid import UUID

from app.domain.dossier import Dossier, Permission
from app.domain.negotiation.participants import check_approval
from app.domain.parties import Actor
from app.domain.refusals import forbidden, invalid, not_found


def _check_owning_club(dossier: Dossier, actor: Actor) -> None:
    if not actor.negotiates_for(dossier.owner_id):
        raise forbidden("Only his own club's owner or negotiator gives or revokes a permission.")
    check_approval(dossier, actor)


def grant(
    dossier: Dossier, actor: Actor, club_ids: frozenset[UUID] | None, ends_on: date | None
) -> Permission:
    _check_owning_club(dossier, actor)
    if club_ids is not None and not club_ids:
        raise invalid("Name at least one club, or leave the list out to permit any.", "clubIds")
    if club_ids and not club_ids.issubset(dossier.clubs):
        raise not_found("club", "clubIds")
    if ends_on and ends_on < dossier.today:
        raise invalid("That day has passed.", "endsOn")
    permission = Permission(
        id=dossier.new_id(),
        professional_id=dossier.person.id,
        club_id=actor.party_id,
        club_ids=club_ids or frozenset(),
        ends_on=ends_on,
    )
    dossier.permissions.append(permission)
    return permission


def revoke(dossier: Dossier, actor: Actor, permission_id: UUID) -> None:
    _check_owning_club(dossier, actor)
    for permission in dossier.permissions:
        if permission.id == permission_id and not permission.revoked_at:
            permission.revoked_at = dossier.now
            return
    raise not_found("permission", "id")
