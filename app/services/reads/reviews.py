"""Reading reviews and reputations."""

from collections.abc import Sequence
from operator import attrgetter
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.statements import statement
from app.domain.negotiation import reviewing
from app.domain.reviews import Capacity, Conduct, Reputation, Review, reputation_of
from app.policies.reviews import conduct, reviews
from app.policies.views import Viewer
from app.services.reads.batches import Ids, many_each, rows_among
from app.services.reads.dossiers import participants_in, unless_read_only
from app.services.sessions import Session


@statement(Review)
def _of_deals(viewer: Viewer) -> ClauseElement:
    view = reviews(viewer)
    return rows_among(view, Review, "deal_id").order_by(view.value("written_at"), view.value("id"))


async def of_deals(session: Session, ids: Ids) -> list[list[Review]]:
    return await many_each(session, _of_deals(session.viewer), ids, attrgetter("deal_id"))


@unless_read_only
async def reviewable(session: Session, ids: Sequence[UUID]) -> list[list[Capacity]]:
    pairs = zip(await participants_in(session, ids), await of_deals(session, ids), strict=True)
    return [reviewing.reviewable(me, known) if me else [] for me, known in pairs]


@statement(Conduct)
def _conduct() -> ClauseElement:
    return conduct()


async def reputations(session: Session, ids: Ids) -> list[Reputation | None]:
    if session.actor is None:
        return [None] * len(ids)
    records = await many_each(session, _conduct(), ids, attrgetter("party_id"))
    by_id = {
        id: reputation_of(record) for id, record in dict(zip(ids, records, strict=True)).items()
    }
    return [by_id[id] for id in ids]
