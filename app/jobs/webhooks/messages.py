"""What a webhook is to send next, read as its seat would read it at this moment."""

from dataclasses import asdict, dataclass, field
from uuid import UUID

import orjson
from sqlalchemy import ClauseElement, case, delete, func, select

from app.db import tables
from app.db.statements import NOW, among, as_tuple, statement
from app.domain.language import Language
from app.domain.parties import Actor, Role, Tier
from app.domain.webhooks import WebhookStop
from app.jobs.webhooks.leases import IS_DUE, IS_LEASED, Lease
from app.policies.accounts import is_held
from app.services.platform import Platform
from app.services.reads import headlines, journal, offers
from app.services.reads.webhooks import DeliveryRow, deliveries_by_ids
from app.services.sessions import Caller, Session
from app.services.webhooks import stop_with_notice

_AT_ONCE = 25
_webhook, _delivery, _seat = tables.webhook, tables.delivery, tables.seat


@dataclass(frozen=True, slots=True)
class Message:
    delivery: DeliveryRow
    url: str
    body: bytes
    secrets: list[str] = field(repr=False)


@dataclass(frozen=True, slots=True, repr=False)
class _Sender:
    seat_id: UUID
    url: str
    language: str
    secret: str
    old_secret: str | None
    role: Role
    tier: Tier
    is_held: bool
    due: list[UUID]


@statement(_Sender)
def _sender() -> ClauseElement:
    due = select(_delivery.c.id).where(IS_DUE).order_by(_delivery.c.stream, _delivery.c.number)
    return (
        select(*_webhook.c["seat_id", "url", "language", "secret"])
        .add_columns(case((_webhook.c.old_secret_until > NOW, _webhook.c.old_secret)))
        .add_columns(_seat.c.role, _seat.c.tier, is_held)
        .add_columns(func.array(due.limit(_AT_ONCE).scalar_subquery()))
        .join_from(_webhook, _seat)
        .where(IS_LEASED, _webhook.c.stopped.is_(None))
    )


@statement(as_tuple)
def _dropping() -> ClauseElement:
    return delete(_delivery).where(among(_delivery.c.id))


async def next_messages(platform: Platform, lease: Lease) -> list[Message]:
    now = platform.clock()
    found = await platform.db.fetch(_sender(), asdict(lease) | {"now": now})
    if not found:
        return []
    (sender,) = found
    if not sender.is_held:
        await platform.db.transact(
            lambda tx: stop_with_notice(tx, [lease.id], WebhookStop.SEAT_ENDED, now)
        )
        return []
    actor = Actor(lease.id, sender.seat_id, sender.role, lease.party_id, sender.tier, True)
    session = Session(platform, Caller(language=Language(sender.language)), now, actor)
    rows = [row for row in await deliveries_by_ids(session, sender.due) if row]
    if withheld := set(sender.due) - {row.id for row in rows}:
        await session.fetch(_dropping(), ids=withheld)
    secrets = [each for each in (sender.secret, sender.old_secret) if each]
    bodies = zip(rows, await _bodies(session, rows), strict=True)
    return [Message(row, sender.url, body, secrets) for row, body in bodies]


async def _bodies(session: Session, rows: list[DeliveryRow]) -> list[bytes]:
    """The policy passes an event by its deal, which says nothing of its offer or its entry."""
    parts = zip(
        rows,
        await headlines.of_events(session, rows),
        await offers.by_ids(session, [row.offer_id for row in rows]),
        await journal.by_ids(session, [row.entry_id for row in rows]),
        strict=True,
    )
    return [
        _body(row, headline, offer.id if offer else None, entry.id if entry else None)
        for row, headline, offer, entry in parts
    ]


def _body(row: DeliveryRow, headline: str, offer_id: UUID | None, entry_id: UUID | None) -> bytes:
    data = {
        "webhookId": row.webhook_id,
        "stream": row.stream,
        "cursor": row.cursor,
        "headline": headline,
        "professionalId": row.professional_id,
        "dealId": row.deal_id,
        "leg": row.leg,
        "offerId": offer_id,
        "entryId": entry_id,
        "applicationId": row.application_id,
        "listingId": row.listing_id,
        "needId": row.need_id,
    }
    # The driver's ids are of a subclass that orjson does not know.
    return orjson.dumps({"type": row.type, "timestamp": row.at, "data": data}, default=str)
