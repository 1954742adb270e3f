"""What servers share about recent requests. Each row is deleted once it has expired."""

from sqlalchemy import Column, Integer, LargeBinary, PrimaryKeyConstraint, Table, Text

from app.db.tables.base import Instant, metadata, required

idempotency_key = Table(
    "idempotency_key",
    metadata,
    # Of the seat and the key together.
    required("key_hash", LargeBinary),
    # Which of the operation's root mutations.
    required("step", Integer),
    required("request_hash", LargeBinary),
    Column("outcome", Text),
    required("expires_at", Instant, index=True),
    PrimaryKeyConstraint("key_hash", "step"),
)

rate_counter = Table(
    "rate_counter",
    metadata,
    Column("key_hash", LargeBinary, primary_key=True),
    required("count", Integer),
    required("expires_at", Instant, index=True),
)
