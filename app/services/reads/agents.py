"""Reading agents and mandates."""

from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.statements import NOW, statement
from app.domain.agents import Availability
from app.domain.mandates import Mandate
from app.policies.mandates import agents, mandates
from app.policies.views import Viewer
from app.services.reads.batches import Ids, one_each, rows_among
from app.services.sessions import Session


@dataclass(slots=True)
class AgentRow:
    id: UUID
    name: str
    licence_number: str | None
    verified: bool
    tags: tuple[str, ...]
    availability: Availability


@statement(AgentRow)
def _by_ids(viewer: Viewer) -> ClauseElement:
    return rows_among(agents(viewer), AgentRow)


async def by_ids(session: Session, ids: Ids) -> list[AgentRow | None]:
    return await one_each(session, _by_ids(session.viewer), ids)


@statement(Mandate)
def _mandates_by_ids(viewer: Viewer) -> ClauseElement:
    return rows_among(mandates(viewer), Mandate)


async def mandates_by_ids(session: Session, ids: Ids) -> list[Mandate | None]:
    return await one_each(session, _mandates_by_ids(session.viewer), ids)


@statement(Mandate)
def _own_mandates(viewer: Viewer) -> ClauseElement:
    view = mandates(viewer)
    unended = view.rows(Mandate).where(view.value("until_at") > NOW)
    return unended.order_by(view.value("ends_on"), view.value("id"))


async def own_mandates(session: Session) -> list[Mandate]:
    return await session.fetch(_own_mandates(session.viewer))
