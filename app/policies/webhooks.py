"""A party's webhooks are for those of its seats that read everything that it is told."""

from functools import cache

from sqlalchemy import and_, case, false, func, type_coerce

from app.db import tables
from app.db.statements import among
from app.domain.events import Stream
from app.domain.parties import Actor, Role
from app.domain.refusals import forbidden
from app.domain.webhooks import WebhookStop
from app.policies.accounts import is_held
from app.policies.events import reads_event
from app.policies.views import PARTY, Guarded, View, Viewer, opaque, shown

_webhook, _delivery = tables.webhook, tables.delivery
_KEEPERS = (Role.OWNER, Role.PROFESSIONAL, Role.AGENT, Role.ADMIN)


def check_keeps_webhooks(actor: Actor) -> None:
    if actor.role not in _KEEPERS:
        raise forbidden("Only its owners keep a club's webhooks.")


def check_may_lend_seat(actor: Actor) -> None:
    check_keeps_webhooks(actor)
    if actor.key_expires_at:
        raise forbidden("A webhook would outlive this key. Use a session, or a key with no expiry.")


@cache
def webhooks(viewer: Viewer) -> View:
    stopped = func.coalesce(_webhook.c.stopped, case((~is_held, WebhookStop.SEAT_ENDED.value)))
    return View(
        _webhook.join(tables.seat),
        shown(_webhook, "id", "seat_id", "url", "types", "created_at", "failures")
        | {"stopped": Guarded(type_coerce(stopped, _webhook.c.stopped.type))},
        _webhook.c.party_id == PARTY if viewer in _KEEPERS else false(),
    )


@cache
def deliveries(viewer: Viewer, *, in_bulk: bool = False) -> View:
    """Each is sent, and stays in the log, only while the viewer reads its event."""
    owned = webhooks(viewer)
    own_ids = func.array(owned.select(owned.value("id")).correlate(None).scalar_subquery())
    by_stream = {each.value: reads_event(viewer, each, _delivery, in_bulk) for each in Stream}
    is_read = case(by_stream, value=_delivery.c.stream)
    fields = shown(_delivery, *_delivery.c.keys()) | {"at": Guarded(_delivery.c.event_at)}
    # This leaves the planner one place to start: the deliveries that are asked for.
    return View(_delivery, fields, opaque(and_(among(_delivery.c.webhook_id, own_ids), is_read)))
