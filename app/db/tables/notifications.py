"""What each seat has read of the log."""

from sqlalchemy import BigInteger, PrimaryKeyConstraint, Table
from sqlalchemy.dialects.postgresql import ARRAY

from app.db.columns import Choice
from app.db.tables.base import link, metadata, required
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
