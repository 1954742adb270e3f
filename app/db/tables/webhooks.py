"""Webhooks, and what each has sent or has yet to send."""

from sqlalchemy import (
    BigInteger,
    Column,
    ForeignKey,
    Index,
    SmallInteger,
    Table,
    Text,
    Uuid,
)

from app.db.columns import Choice, Choices
from app.db.tables.base import Instant, flag, key, link, metadata, required
from app.db.tables.log import event
from app.domain.events import EventType, Stream
from app.domain.webhooks import DeliveryFault, DeliveryState, WebhookStop

webhook = Table(
    "webhook",
    metadata,
    key(),
    required("party_id", Uuid, index=True),
    link("seat_id", "seat", index=True),
    # What its seat last used on it. A session's row is deleted when it expires.
    Column("credential_id", Uuid, index=True),
    required("url", Text),
    required("types", Choices(EventType)),
    required("language", Text),
    required("created_at", Instant),
    # Signing needs the secret itself, so no hash will do.
    required("secret", Text),
    Column("old_secret", Text),
    Column("old_secret_until", Instant),
    Column("stopped", Choice(WebhookStop)),
    required("failures", SmallInteger, server_default="0"),
    # Its cursors: events up to these have been made into deliveries.
    required("deals_read", BigInteger),
    required("market_read", BigInteger),
    # Empty while nothing waits, and while it is off.
    Column("due_at", Instant),
    # A server is sending for it under `lease`, or it rests after a failure.
    Column("busy_until", Instant),
    Column("lease", Uuid),
    flag("ailing"),
    Index(None, "ailing", "due_at", postgresql_where="due_at IS NOT NULL"),
)

# Events never change. With these, a long log is checked without a look-up for each delivery.
COPIED_FROM_EVENT = event.c[
    "type",
    "professional_id",
    "deal_id",
    "offer_id",
    "leg",
    "by_side",
    "listing_id",
    "need_id",
    "application_id",
    "entry_id",
]

delivery = Table(
    "delivery",
    metadata,
    key(),
    required("webhook_id", Uuid, ForeignKey("webhook.id", ondelete="CASCADE")),
    required("stream", Choice(Stream)),
    required("number", BigInteger),
    required("event_at", Instant),
    *(Column(each.name, each.type, nullable=each.nullable) for each in COPIED_FROM_EVENT),
    required("state", Choice(DeliveryState), server_default=DeliveryState.PENDING.value),
    required("attempts", SmallInteger, server_default="0"),
    # Empty for a try that waits for nothing, so that no server's clock changes the order.
    Column("due_at", Instant),
    Column("attempted_at", Instant),
    Column("status", SmallInteger),
    Column("fault", Choice(DeliveryFault)),
    Column("expires_at", Instant),
    Index(None, "expires_at", postgresql_where="expires_at IS NOT NULL"),
    Index(None, "webhook_id", "event_at", "number", "id"),
    Index(
        "failed_deliveries",
        *("webhook_id", "event_at", "number", "id"),
        postgresql_where="state = 'FAILED'",
    ),
    Index(None, "webhook_id", "stream", "number", postgresql_where="state = 'PENDING'"),
)
