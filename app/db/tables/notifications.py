"""What each seat has read of the log, and when it is sent a digest."""

from sqlalchemy import (
    BigInteger,
    Column,
    ForeignKey,
    Index,
    PrimaryKeyConstraint,
    SmallInteger,
    Table,
    Uuid,
    text,
)
from sqlalchemy.dialects.postgresql import ARRAY

from app.db.columns import Choice
from app.db.tables.base import Instant, link, metadata, required
from app.domain.digests import DigestInterval
from app.domain.events import Stream

read_mark = Table(
    "read_mark",
    metadata,
    link("seat_id", "seat"),
    required("stream", Choice(Stream)),
    required("read_through", BigInteger),
    required("also_read", ARRAY(BigInteger)),
    PrimaryKeyConstraint("seat_id", "stream"),
)

digest = Table(
    "digest",
    metadata,
    Column("seat_id", Uuid, ForeignKey("seat.id"), primary_key=True),
    Column("every", Choice(DigestInterval)),
    Column("due_at", Instant),
    # The number of the last alert that a digest has covered.
    required("told_through", BigInteger, server_default="0"),
    Column("leased_until", Instant),
    required("attempts", SmallInteger, server_default="0"),
    Index(
        "digest_by_turn",
        text("greatest(due_at, leased_until)"),
        postgresql_where="due_at IS NOT NULL",
    ),
)
