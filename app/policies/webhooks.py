"""A party's webhooks are for those of its seats that read everything that it is told."""

from functools import cache

from sqlalchemy import (
    BigInteger,
    ColumnElement,
    and_,
    case,
    cast,
    false,
    func,
    or_,
    select,
    true,
    type_coerce,
)

from app.db import tables
from app.db.statements import ID, Condition
from app.domain.events import Stream
from app.domain.parties import Actor, Role
from app.domain.refusals import forbidden
from app.domain.webhooks import WebhookStop
from app.policies.accounts import is_held
from app.policies.events import events, numbered_from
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


def is_of_own_webhook(viewer: Viewer) -> Condition:
    """The delivery is of the webhook `id`. Whose that is gets asked once, so that a stranger's id
    takes no longer for a long log."""
    owned = webhooks(viewer)
    is_own = owned.select(owned.value("id")).where(owned.value("id") == ID).correlate(None).exists()
    return and_(is_own, _delivery.c.webhook_id == ID)


def _count_in(viewer: Viewer, stream: Stream, *filters: Condition) -> ColumnElement[int]:
    asked_for = is_of_own_webhook(viewer), _delivery.c.stream == stream.value, *filters
    ends = func.min(_delivery.c.number), func.max(_delivery.c.number)
    log = select(func.count(), *ends).where(*asked_for).subquery()
    count, low, high = log.c
    its = _delivery.c.event_at == _event.c.at, _delivery.c.number == _event.c.number
    logged = select(func.count()).where(*asked_for, *its).correlate(_event).scalar_subquery()
    withheld = select(func.coalesce(func.sum(logged), 0)).where(
        _event.c.party_id == PARTY,
        _event.c.stream == stream.value,
        numbered_from(low, high, stream),
        ~opaque(events(viewer, stream, in_bulk=True).allowed),
    )
    return select(count - withheld.correlate(log).scalar_subquery()).scalar_subquery()


def delivery_count(viewer: Viewer, *filters: Condition) -> ColumnElement[int]:
    """How many `deliveries` the webhook `id` has: all, less those whose events are withheld.

    One pass through the events finds those sooner than a look-up for each delivery would.
    """
    first, *others = (_count_in(viewer, stream, *filters) for stream in Stream)
    return cast(sum(others, first), BigInteger)
