"""A party's webhooks are for those of its seats that read everything that it is told."""

from functools import cache

from sqlalchemy import case, false, func, or_, select, true, type_coerce

from app.db import tables
from app.domain.events import Stream
from app.domain.parties import Actor, Role
from app.domain.refusals import forbidden
from app.domain.webhooks import WebhookStop
from app.policies.accounts import is_held
from app.policies.events import events
from app.policies.views import PARTY, Guarded, View, Viewer, opaque, shown

_webhook, _delivery, _event = tables.webhook, tables.delivery, tables.event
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
def deliveries(viewer: Viewer) -> View:
    """Each is sent, and stays in the log, only while the viewer reads its event."""
    owned, names = webhooks(viewer), events(viewer).fields
    its_webhook = owned.select(owned.value("id")).where(_webhook.c.id == _delivery.c.webhook_id)
    its_event = select(*(events(viewer).value(name).label(name) for name in names)).where(
        _event.c.party_id == PARTY,
        _event.c.stream == _delivery.c.stream,
        _event.c.number == _delivery.c.number,
        opaque(or_(*(events(viewer, each).allowed for each in Stream))),
    )
    # As subqueries, they leave the planner one place to start: the deliveries that are asked for.
    told = its_event.limit(1).correlate(_delivery).lateral("told")
    return View(
        _delivery.join(told, true()),
        shown(told, *names) | shown(_delivery, *_delivery.c.keys()),
        its_webhook.correlate(_delivery).scalar_subquery().is_not(None),
    )
