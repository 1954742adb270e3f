"""Use cases on a party's webhooks. Whoever changes a delivery holds its webhook's row first."""

from collections.abc import Collection
from datetime import datetime
from uuid import UUID, uuid4

from sqlalchemy import ClauseElement, Text, cast, func, null, or_, select, update

from app.db import tables
from app.db.database import Transaction
from app.db.log import AuditEntry, write_audit
from app.db.rows import delete_row, insert_row, row_exists, update_row
from app.db.statements import ID, NOW, among, as_tuple, statement
from app.domain import mails
from app.domain.events import EventType, Stream
from app.domain.parties import Actor
from app.domain.refusals import not_found
from app.domain.webhooks import (
    OLD_SECRET_LIFETIME,
    DeliveryState,
    WebhookStop,
    check_room_for_webhook,
    chosen_types,
    clean_url,
)
from app.policies.views import PARTY
from app.policies.webhooks import check_keeps_webhooks, check_may_lend_seat
from app.services.accounts.seats import hold_own_seat, mail_owners
from app.services.changes import change
from app.services.outcomes import Outcome
from app.services.reads import events
from app.services.reads import webhooks as reads
from app.services.secrets import new_signing_secret
from app.services.sessions import Session

_webhook, _delivery = tables.webhook, tables.delivery
_AFRESH = {
    "state": DeliveryState.PENDING.value,
    "attempts": 0,
    "due_at": null(),
    "expires_at": null(),
}


@statement(as_tuple)
def _holding_party() -> ClauseElement:
    """Agents, people and clubs have rows in different tables, and the admins have none."""
    return select(func.pg_advisory_xact_lock(func.hashtextextended(cast(PARTY, Text), 0)))


def _authority(actor: Actor) -> dict[str, UUID]:
    return {"seat_id": actor.seat_id, "credential_id": actor.credential_id}


async def create(session: Session, url: str, types: Collection[EventType] | None) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_may_lend_seat(actor)
        inside, id, secret = session.within(tx), uuid4(), new_signing_secret()
        row = {
            "id": id,
            "party_id": actor.party_id,
            **_authority(actor),
            "url": clean_url(url, session.platform.webhook_ranges),
            "types": chosen_types(list(EventType) if types is None else types),
            "language": session.language,
            "created_at": session.now,
            "secret": secret,
            "deals_read": await events.head(inside, Stream.DEALS),
            "market_read": await events.head(inside, Stream.MARKET),
        }
        await hold_own_seat(tx, session, actor)
        await inside.fetch(_holding_party())
        check_room_for_webhook(len(await reads.own(inside)))
        await insert_row(tx, _webhook, row)
        return Outcome(id, token=secret)

    return await change(session, work)


@statement(as_tuple)
def _holding_own() -> ClauseElement:
    own = select(_webhook.c.id).where(_webhook.c.id == ID, _webhook.c.party_id == PARTY)
    return own.with_for_update(key_share=True)


async def _hold(session: Session, tx: Transaction, actor: Actor, id: UUID) -> reads.WebhookRow:
    check_keeps_webhooks(actor)
    await tx.fetch(_holding_own(), session.values(id=id))
    (found,) = await reads.by_ids(session.within(tx), [id])
    if found is None:
        raise not_found("webhook of yours", "id")
    return found


async def _take_over(session: Session, tx: Transaction, actor: Actor, id: UUID) -> None:
    """Else an owner could point a colleague's webhook at himself, and keep it when he leaves."""
    check_may_lend_seat(actor)
    await hold_own_seat(tx, session, actor)
    if (await _hold(session, tx, actor, id)).stopped is WebhookStop.SEAT_ENDED:
        # It must not start again by itself under the new seat.
        await _stop(tx, id, WebhookStop.SEAT_ENDED)
    await update_row(tx, _webhook, id, _authority(actor))


async def edit(
    session: Session, id: UUID, url: str | None, types: Collection[EventType] | None
) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        await _take_over(session, tx, actor, id)
        if url is not None:
            await update_row(
                tx, _webhook, id, {"url": clean_url(url, session.platform.webhook_ranges)}
            )
        if types is not None:
            await update_row(tx, _webhook, id, {"types": chosen_types(types)})
        return Outcome(id)

    return await change(session, work)


@statement(as_tuple)
def _retiring_secret() -> ClauseElement:
    return update(_webhook).where(_webhook.c.id == ID).values(old_secret=_webhook.c.secret)


async def rotate_secret(session: Session, id: UUID) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        await _take_over(session, tx, actor, id)
        await tx.fetch(_retiring_secret(), {"id": id})
        secret, until = new_signing_secret(), session.now + OLD_SECRET_LIFETIME
        await update_row(tx, _webhook, id, {"secret": secret, "old_secret_until": until})
        return Outcome(id, token=secret)

    return await change(session, work)


@statement(as_tuple)
def _retrying_undelivered() -> ClauseElement:
    held_up = or_(_delivery.c.state == DeliveryState.FAILED.value, _delivery.c.due_at.is_not(None))
    return update(_delivery).where(_delivery.c.webhook_id == ID, held_up).values(_AFRESH)


async def switch_on(session: Session, id: UUID) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        await _take_over(session, tx, actor, id)
        await tx.fetch(_retrying_undelivered(), {"id": id})
        await update_row(tx, _webhook, id, {"stopped": None, "failures": 0, "due_at": session.now})
        return Outcome(id, detail="on")

    return await change(session, work)


@statement(as_tuple)
def _keeping_failed() -> ClauseElement:
    failed = _delivery.c.webhook_id == ID, _delivery.c.state == DeliveryState.FAILED.value
    return update(_delivery).where(*failed).values(expires_at=null())


async def _stop(tx: Transaction, id: UUID, why: WebhookStop) -> None:
    await update_row(tx, _webhook, id, {"stopped": why, "due_at": None})
    await tx.fetch(_keeping_failed(), {"id": id})


async def switch_off(session: Session, id: UUID) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        await _hold(session, tx, actor, id)
        await _stop(tx, id, WebhookStop.BY_HAND)
        return Outcome(id, detail="off")

    return await change(session, work)


@statement(as_tuple)
def _holding_running(column: str) -> ClauseElement:
    running = select(_webhook.c.id, _webhook.c.party_id, _webhook.c.url).where(
        among(_webhook.c[column]), _webhook.c.stopped.is_(None)
    )
    return running.order_by(_webhook.c.id).with_for_update(key_share=True)


async def stop_with_notice(
    tx: Transaction, ids: Collection[UUID], why: WebhookStop, now: datetime, *, by: str = "id"
) -> None:
    for id, party_id, url in await tx.fetch(_holding_running(by), {"ids": ids}):
        await _stop(tx, id, why)
        await write_audit(tx, AuditEntry(now, "webhookSwitch", subject_id=id, detail=why))
        await mail_owners(tx, party_id, mails.webhook_switched_off(url, why), now)


async def stop_after_reset(tx: Transaction, seat_ids: Collection[UUID], now: datetime) -> None:
    await stop_with_notice(tx, seat_ids, WebhookStop.PASSWORD_RESET, now, by="seat_id")


async def stop_with_key(tx: Transaction, key_id: UUID, now: datetime) -> None:
    await stop_with_notice(tx, [key_id], WebhookStop.KEY_REVOKED, now, by="credential_id")


async def delete(session: Session, id: UUID) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        await _hold(session, tx, actor, id)
        await delete_row(tx, _webhook, id)
        return Outcome(id)

    return await change(session, work)


@statement(as_tuple)
def _replaying() -> ClauseElement:
    return update(_delivery).where(_delivery.c.id == ID).values(_AFRESH)


@statement(as_tuple)
def _making_due() -> ClauseElement:
    on = _webhook.c.id == ID, _webhook.c.stopped.is_(None)
    return update(_webhook).where(*on).values(due_at=NOW)


async def replay(session: Session, delivery_id: UUID) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        check_keeps_webhooks(actor)
        (delivery,) = await reads.deliveries_by_ids(session.within(tx), [delivery_id])
        if not (delivery and await row_exists(tx, _webhook, delivery.webhook_id, lock=True)):
            raise not_found("delivery of yours", "deliveryId")
        await tx.fetch(_replaying(), {"id": delivery_id})
        await tx.fetch(_making_due(), session.values(id=delivery.webhook_id))
        return Outcome(delivery_id)

    return await change(session, work)
