"""Those whom the viewer can put forward: a club's squad, an agent's clients, or himself."""

from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.statements import only, statement
from app.domain.limits import MAX_MATCHED_PEOPLE
from app.domain.parties import CLUB_ROLES, Role
from app.policies.mandates import mandate_runs, mandates
from app.policies.needs import might_be_nominated
from app.policies.people import own_squad
from app.policies.views import Viewer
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
    return might_be_nominated(viewer)


async def nominable(session: Session) -> list[UUID]:
    """Those represented who might open talks. The rules decide, on these few dossiers."""
    represents = session.viewer in (Role.AGENT, Role.PROFESSIONAL)
    return await session.fetch(_nominable(session.viewer)) if represents else []


@statement(only)
def _squad(viewer: Viewer) -> ClauseElement:
    view = own_squad(viewer)
    by_name = view.select(view.value("id")).where(~view.value("is_loan"))
    return by_name.order_by(view.value("sort_name"), view.value("id")).limit(MAX_MATCHED_PEOPLE)


async def held_or_represented(session: Session) -> list[UUID]:
    if session.viewer in CLUB_ROLES:
        return await session.fetch(_squad(session.viewer))
    return await represented(session)
