"""Reading a deal's milestones."""

from collections.abc import Sequence
from operator import attrgetter
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.statements import among, as_tuple, statement
from app.domain.milestones import Milestone
from app.domain.negotiation.fulfilling import MilestoneAction, milestone_actions
from app.policies.deals import deals
from app.policies.views import Viewer
from app.services.reads.dossiers import participants_in, unless_read_only
from app.services.sessions import Session


@statement(as_tuple)
def _on_both_legs(viewer: Viewer) -> ClauseElement:
    view = deals(viewer)
    columns = map(view.value, ("id", "club_milestones", "personal_milestones"))
    return view.select(*columns).where(among(view.value("id")))


async def of_deals(session: Session, ids: Sequence[UUID]) -> list[list[Milestone]]:
    rows = await session.fetch(_on_both_legs(session.viewer), ids=set(ids))
    found = {id: [*(club or ()), *(personal or ())] for id, club, personal in rows}
    return [sorted(found.get(id, ()), key=attrgetter("due_on")) for id in ids]


@unless_read_only
async def actions(session: Session, rows: Sequence[Milestone]) -> list[list[MilestoneAction]]:
    found = await participants_in(session, [row.deal_id for row in rows])
    return [milestone_actions(me, row) if me else [] for row, me in zip(rows, found, strict=True)]
