"""What the search index of each process must read again. Only triggers write here."""

from sqlalchemy import BigInteger, Column, Table

from app.db.columns import Ids
from app.db.tables.base import flag, metadata, required

search_change = Table(
    "search_change",
    metadata,
    # The number of the writing transaction.
    required("writer", BigInteger, index=True),
    Column("person_ids", Ids),
    Column("club_ids", Ids),
    # What changed up to this writer is no longer known.
    flag("is_gap"),
)
