"""One server at a time sends for a webhook. If it dies, its lease runs out and another goes on."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from datetime import timedelta
from uuid import UUID, uuid4

from sqlalchemy import ClauseElement, Integer, bindparam, case, func, null, or_, select, update

from app.db import tables
from app.db.database import Transaction
from app.db.rows import parameters, updating
from app.db.statements import ID, NOW, as_tuple, only, statement
from app.domain.webhooks import (
    MAX_FAILURES_IN_A_ROW,
    Attempt,
    DeliveryState,
    WebhookStop,
    failures_after,
    progress_after,
)
from app.services.platform import Platform
from app.services.reads.webhooks import DeliveryRow
from app.services.webhooks import stop_with_notice

LEASE = timedelta(seconds=30)
# However long its backlog, a failing receiver gets one request a second.
_REST = timedelta(seconds=1)

_webhook, _delivery = tables.webhook, tables.delivery
_given = parameters(_webhook, ("lease", "busy_until", "failures", "ailing"))
IS_LEASED = (_webhook.c.id == ID) & (_webhook.c.lease == _given["lease"])
_IS_PENDING = (_delivery.c.webhook_id == ID) & (_delivery.c.state == DeliveryState.PENDING.value)
IS_DUE = _IS_PENDING & or_(_delivery.c.due_at.is_(None), _delivery.c.due_at <= NOW)

_OUTCOME = ("state", "attempts", "due_at", "expires_at", "attempted_at", "status", "fault")

Tried = Sequence[tuple[DeliveryRow, Attempt]]


@dataclass(frozen=True, slots=True)
class Lease:
    id: UUID
    party_id: UUID
    lease: UUID


@statement(Lease)
def _leasing() -> ClauseElement:
    is_free = or_(_webhook.c.busy_until.is_(None), _webhook.c.busy_until <= NOW)
    due = (
        select(_webhook.c.id)
        .where(_webhook.c.ailing == _given["ailing"], _webhook.c.due_at <= NOW, is_free)
        .order_by(_webhook.c.due_at)
        .limit(bindparam("most", type_=Integer))
        .with_for_update(key_share=True, skip_locked=True)
        .correlate(None)
    )
    return (
        update(_webhook)
        .where(_webhook.c.id == func.any(func.array(due.scalar_subquery())))
        .values(lease=_given["lease"], busy_until=_given["busy_until"])
        .returning(_webhook.c.id, _webhook.c.party_id, _webhook.c.lease)
    )


async def take_leases(platform: Platform, most: int, *, ailing: bool) -> list[Lease]:
    now = platform.clock()
    values = {"lease": uuid4(), "busy_until": now + LEASE, "ailing": ailing, "most": most}
    return await platform.db.fetch(_leasing(), values | {"now": now})


@statement(as_tuple)
def _holding() -> ClauseElement:
    held = select(_webhook.c.failures, _webhook.c.ailing, _webhook.c.stopped).where(IS_LEASED)
    return held.with_for_update(key_share=True)


@statement(only)
def _releasing() -> ClauseElement:
    at_once = select(NOW).where(IS_DUE).limit(1).scalar_subquery()
    later = select(func.min(_delivery.c.due_at)).where(_IS_PENDING).scalar_subquery()
    due_at = case((_webhook.c.stopped.is_(None), func.coalesce(at_once, later)))
    return update(_webhook).where(IS_LEASED).values({**_given, "lease": null(), "due_at": due_at})


async def release(platform: Platform, lease: Lease, tried: Tried, *, was_slow: bool) -> None:
    """Writes down what was tried, unless the webhook is gone or has passed to another server."""

    async def work(tx: Transaction) -> None:
        values = asdict(lease) | {"now": (now := platform.clock())}
        if (held := await tx.first(_holding(), values)) is None:
            return
        (failures, ailing, stopped), rows = held, []
        for delivery, attempt in tried:
            progress = progress_after(attempt, delivery.attempts)
            failures = failures_after(progress.state, failures)
            last = {"attempted_at": attempt.at, "status": attempt.status, "fault": attempt.fault}
            # A webhook that is off keeps what has failed until it is on again.
            kept = {"expires_at": None} if stopped and attempt.fault else {}
            rows.append(asdict(progress) | last | kept | {"row_id": delivery.id})
        await tx.run_many(updating(_delivery, _OUTCOME), rows)
        failed = any(attempt.fault for _, attempt in tried)
        values["failures"], values["busy_until"] = failures, now + _REST if failed else None
        values["ailing"] = (failed or was_slow) if tried else ailing
        await tx.fetch(_releasing(), values)
        if failures >= MAX_FAILURES_IN_A_ROW:
            await stop_with_notice(tx, [lease.id], WebhookStop.FAILING, now)

    await platform.db.transact(work)
