"""What the search index of each process must read again."""

from sqlalchemy import BigInteger, Column, Index, Table

from app.db.columns import Ids
from app.db.tables.base import flag, metadata, required
from app.db.tables.deals import deal
from app.db.tables.market import tenure

# Only triggers write here.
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

# A club's search reads these people afresh.
Index(
    "loans_to_clubs",
    *tenure.c["club_id", "until_at"],
    postgresql_include=["from_at", "professional_id"],
    postgresql_where="is_loan",
)
Index(
    "disclosures_to_clubs",
    *deal.c["acquiring_club_id", "counterparty_until"],
    postgresql_where="disclosed <> '{}'",
)
