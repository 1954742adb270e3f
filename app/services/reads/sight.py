"""Reading who else sees a person's data: through a deal, or as an audience."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from operator import attrgetter
from typing import Any
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.statements import statement
from app.domain.listings import Listing
from app.domain.parties import Tier
from app.domain.strategy import Audience, DataType
from app.policies.audiences import stand_in
from app.policies.grants import grants
from app.policies.views import Viewer
from app.services.reads import listings, professionals
from app.services.reads.batches import Ids, many_each, rows_among
from app.services.reads.professionals import ProfessionalRow
from app.services.sessions import Session


@dataclass(slots=True)
class Grant:
    id: UUID
    professional_id: UUID
    acquiring_club_id: UUID
    data_types: frozenset[DataType]


@statement(Grant)
def _grants(viewer: Viewer) -> ClauseElement:
    view = grants(viewer)
    return rows_among(view, Grant, "professional_id").order_by(view.value("approached_at"))


async def grants_on(session: Session, ids: Ids) -> list[list[Grant]]:
    return await many_each(session, _grants(session.viewer), ids, attrgetter("professional_id"))


@dataclass(frozen=True, slots=True)
class Seen:
    row: ProfessionalRow
    listings: list[Listing]

    def __getattr__(self, name: str) -> Any:
        return getattr(self.row, name)


async def as_audience(
    session: Session, rows: Sequence[ProfessionalRow], audience: Audience, tier: Tier
) -> list[Seen | None]:
    """The real policies answer, for a member of that audience who does not exist."""
    stranger = session.actor and stand_in(session.actor, audience, tier)
    ids = [row.id if stranger and row.is_insider else None for row in rows]
    as_stranger = replace(session, actor=stranger)
    seen = await professionals.by_ids(as_stranger, ids)
    shown = {each.id for his in await listings.of_people(as_stranger, ids) for each in his}
    # The viewer's own rows: he may hide a listing from his club, and one id must read one way.
    listed = await listings.of_people(session, ids)
    return [
        Seen(row, [each for each in his if each.id in shown]) if row else None
        for row, his in zip(seen, listed, strict=True)
    ]
