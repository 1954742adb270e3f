"""What is written beside every change: its audit row, its events and its mail."""

from sqlalchemy import (
    BigInteger,
    Column,
    Identity,
    Index,
    PrimaryKeyConstraint,
    SmallInteger,
    Table,
    Text,
    Uuid,
    text,
)

from app.db.columns import Choice
from app.db.tables.base import Instant, key, language, metadata, required
from app.domain.events import Announced, EventType, Stream
from app.domain.parties import ADMINS
from app.domain.words import Leg, Side

audit = Table(
    "audit",
    metadata,
    Column("number", BigInteger, Identity(always=True)),
    required("at", Instant),
    required("action", Text),
    # Empty for the clock and for the command line.
    Column("seat_id", Uuid),
    Column("deal_id", Uuid),
    Column("subject_id", Uuid),
    Column("detail", Text),
    PrimaryKeyConstraint("at", "number"),
    Index(None, "deal_id", "number", postgresql_where="deal_id IS NOT NULL"),
    Index(None, "seat_id", "at", "number"),
    Index(None, "seat_id", "action", "at", "number"),
    Index(None, "action", "at", "number"),
    Index(None, "subject_id"),
)

event_counter = Table(
    "event_counter",
    metadata,
    Column("party_id", Uuid, primary_key=True),
    Column("stream", Choice(Stream), primary_key=True, server_default="DEALS"),
    required("head", BigInteger),
    # The time of the head. No event of the stream is dated before an earlier one.
    Column("at", Instant),
)

# The admins read every event of this type, since they have a place in any deal that reaches him.
TALLIED_EVENT = EventType.PERSON_NEEDS_INVITATION
_OF_ADMINS = f"party_id = '{ADMINS}' AND type {{}} '{TALLIED_EVENT.value}'"
event = Table(
    "event",
    metadata,
    required("party_id", Uuid),
    required("number", BigInteger),
    required("type", Choice(EventType)),
    required("at", Instant),
    required("professional_id", Uuid),
    Column("deal_id", Uuid),
    Column("offer_id", Uuid),
    Column("leg", Choice(Leg)),
    Column("by_side", Choice(Side)),
    required("stream", Choice(Stream), server_default="DEALS"),
    Column("listing_id", Uuid),
    Column("need_id", Uuid),
    Column("application_id", Uuid),
    Column("entry_id", Uuid),
    Column("by_seat_id", Uuid),
    PrimaryKeyConstraint("party_id", "stream", "number"),
    Index(None, "deal_id", postgresql_where="deal_id IS NOT NULL"),
    Index(
        "alerts_by_section",
        # With the party first, the planner might sort all its alerts for any page of them.
        *(text("(type = 'NEED_MATCHED')"), "party_id", "number"),
        postgresql_where="stream = 'MARKET'",
    ),
    Index("tallied_events", "by_seat_id", "number", postgresql_where=_OF_ADMINS.format("=")),
    Index("admins_other_events", "number", postgresql_where=_OF_ADMINS.format("<>")),
)

announcement = Table(
    "announcement",
    metadata,
    Column("subject_id", Uuid, primary_key=True),
    required("kind", Choice(Announced)),
    required("at", Instant),
    Index(None, "kind", "at"),
)

outbox = Table(
    "outbox",
    metadata,
    key(),
    required("address", Text),
    required("subject", Text),
    required("body", Text),
    language(),
    # A place in the console, which the sending server puts under its public address.
    Column("link", Text),
    required("attempts", SmallInteger, server_default="0"),
    required("due_at", Instant, index=True),
)
