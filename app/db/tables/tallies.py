"""Totals that would take too long to count. Each is the sum of `change` over its rows.

Triggers only ever add a row, so no writer waits for another, and tidying folds those of one key.
"""

from sqlalchemy import BigInteger, Index, SmallInteger, Table, Text

from app.db.columns import Choice
from app.db.tables.base import Instant, metadata, required
from app.domain.negotiation.progress import DealBox

audit_tally = Table(
    "audit_tally",
    metadata,
    # The instant at which it begins in UTC.
    required("hour", Instant),
    required("action", Text),
    required("change", BigInteger),
)

# Of the admins' places, since they have one in every deal.
deal_tally = Table(
    "deal_tally",
    metadata,
    required("box", Choice(DealBox)),
    required("change", BigInteger),
)

# Of the admins' places that are on the market, by the day of their last update.
market_tally = Table(
    "market_tally",
    metadata,
    # Blank if he has none.
    required("position", Text),
    required("day", Instant),
    required("change", BigInteger),
    # 0 if it is not known.
    required("birth_year", SmallInteger),
    Index(None, "position", "day"),
)

# Of the admins' events of the type `TALLIED_EVENT`.
EVENT_BLOCK = 256
event_tally = Table(
    "event_tally",
    metadata,
    # The event's number, divided by `EVENT_BLOCK`.
    required("block", BigInteger),
    required("change", BigInteger),
)
