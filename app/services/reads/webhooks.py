"""Reading a party's webhooks and their deliveries."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.statements import ID, statement
from app.domain.events import EventType
from app.domain.webhooks import DeliveryFault, DeliveryState, WebhookStop
from app.policies.views import Viewer
from app.policies.webhooks import deliveries, webhooks
from app.services.reads.batches import Ids, one_each, rows_among
from app.services.reads.events import EventRow
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session


@dataclass(slots=True)
class WebhookRow:
    id: UUID
    seat_id: UUID
    url: str
    types: frozenset[EventType]
    created_at: datetime
    stopped: WebhookStop | None
    failures: int


@dataclass(slots=True)
class DeliveryRow(EventRow):
    id: UUID
    webhook_id: UUID
    state: DeliveryState
    attempts: int
    attempted_at: datetime | None
    status: int | None
    fault: DeliveryFault | None
    due_at: datetime | None


@statement(WebhookRow)
def _own(viewer: Viewer) -> ClauseElement:
    view = webhooks(viewer)
    return view.rows(WebhookRow).order_by(view.value("created_at"), view.value("id"))


async def own(session: Session) -> list[WebhookRow]:
    return await session.fetch(_own(session.viewer))


async def by_ids(session: Session, ids: Ids) -> list[WebhookRow | None]:
    found = {row.id: row for row in await own(session)} if any(ids) else {}
    return [found.get(id) if id else None for id in ids]


@statement(DeliveryRow)
def _deliveries_by_ids(viewer: Viewer) -> ClauseElement:
    return rows_among(deliveries(viewer), DeliveryRow)


async def deliveries_by_ids(session: Session, ids: Ids) -> list[DeliveryRow | None]:
    return await one_each(session, _deliveries_by_ids(session.viewer), ids)


@cache
def _pager(viewer: Viewer, state: DeliveryState | None) -> Pager[DeliveryRow]:
    view, owned = deliveries(viewer), webhooks(viewer)
    # Asked once, so that a stranger's id takes no longer for a long log.
    is_own = owned.select(owned.value("id")).where(owned.value("id") == ID).correlate(None).exists()
    filters = [is_own, view.value("webhook_id") == ID]
    filters += [view.value("state") == state.value] if state else []
    keys = [view["event_at"], view["number"], view["id"]]
    total = deliveries(viewer, in_bulk=True).count().where(*filters).scalar_subquery()
    return Pager(
        view, DeliveryRow, "DELIVERIES", keys, descending=True, filters=filters, total=total
    )


async def log(
    session: Session, webhook_id: UUID, state: DeliveryState | None, request: PageRequest
) -> Page[DeliveryRow]:
    return await _pager(session.viewer, state).page(session, request, id=webhook_id)
