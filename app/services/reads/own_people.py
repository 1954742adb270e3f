"""Those whom the viewer can put forward: a club's squad, an agent's clients, or himself."""

from uuid import UUID

from sqlalchemy import ClauseElement, union

from app.db.statements import only, statement
from app.domain.limits import MAX_MATCHED_PEOPLE
from app.domain.parties import CLUB_ROLES, Role
from app.domain.words import DealType
from app.policies.audiences import is_himself
from app.policies.mandates import mandate_runs, mandates
from app.policies.people import fitting_types, people, permissions, squads
from app.policies.views import PARTY, Viewer
from app.services.sessions import Session


@statement(only)
def _clients() -> ClauseElement:
    view = mandates(Role.AGENT)
    return view.select(view.value("professional_id")).where(mandate_runs(view.source))


async def represented(session: Session) -> list[UUID]:
    actor = session.actor
    if actor and actor.role is Role.PROFESSIONAL:
        return [actor.party_id]
    return await session.fetch(_clients()) if session.viewer is Role.AGENT else []


@statement(only)
def _nominable(viewer: Viewer) -> ClauseElement:
    view, granted = people(viewer), permissions(viewer)
    permitted = granted.select(granted.value("professional_id")).where(
        granted.value("revoked_at").is_(None), is_himself(viewer)
    )
    free = view.select(view.value("id")).where(
        is_himself(viewer), fitting_types(viewer)[DealType.FREE]
    )
    return union(free, permitted)


async def nominable(session: Session) -> list[UUID]:
    """Those represented who might open talks. The rules decide, on these few dossiers."""
    represents = session.viewer in (Role.AGENT, Role.PROFESSIONAL)
    return await session.fetch(_nominable(session.viewer)) if represents else []


@statement(only)
def _squad(viewer: Viewer) -> ClauseElement:
    view = squads(viewer)
    held = view.value("squad_id") == PARTY, view.value("club_id") == PARTY
    by_name = view.select(view.value("id")).where(*held)
    return by_name.order_by(view.value("sort_name"), view.value("id")).limit(MAX_MATCHED_PEOPLE)


async def held_or_represented(session: Session) -> list[UUID]:
    if session.viewer in CLUB_ROLES:
        return await session.fetch(_squad(session.viewer))
    return await represented(session)
