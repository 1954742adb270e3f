"""What follows a registration: payments, reviews and each party's conduct."""

from sqlalchemy import (
    Column,
    Date,
    Index,
    Interval,
    Numeric,
    PrimaryKeyConstraint,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    Uuid,
)
from sqlalchemy.dialects.postgresql import ARRAY

from app.db.columns import Choice
from app.db.tables.base import Instant, key, link, metadata, required
from app.domain.ledger import OUTSTANDING, PAYMENT_ORDER, PaymentState
from app.domain.reviews import Capacity
from app.domain.words import Leg

_IS_OUTSTANDING = f"state IN {tuple(state.value for state in OUTSTANDING)}"
_IN_ORDER = (*PAYMENT_ORDER, "id")

payment = Table(
    "payment",
    metadata,
    key(),
    link("deal_id", "deal"),
    required("leg", Choice(Leg)),
    link("offer_id", "offer"),
    required("line_index", SmallInteger),
    link("payer_id", "club"),
    required("payee_id", Uuid),
    required("amount", Numeric),
    required("currency", Text),
    required("due_on", Date),
    required("state", Choice(PaymentState)),
    Column("evidence", Text),
    Column("note", Text),
    Column("marked_at", Instant),
    Column("confirmed_at", Instant),
    Index("payments_by_deal", "deal_id", "due_on", "leg", "line_index", "id"),
    Index("payments_by_payer", "payer_id", *_IN_ORDER),
    Index("payments_by_payee", "payee_id", *_IN_ORDER),
    Index("outstanding_by_payer", "payer_id", *_IN_ORDER, postgresql_where=_IS_OUTSTANDING),
    Index("outstanding_by_payee", "payee_id", *_IN_ORDER, postgresql_where=_IS_OUTSTANDING),
)

review = Table(
    "review",
    metadata,
    key(),
    link("deal_id", "deal"),
    required("author", Choice(Capacity)),
    required("author_id", Uuid),
    required("subject", Choice(Capacity)),
    required("subject_id", Uuid),
    required("rating", SmallInteger),
    Column("comment", Text),
    required("written_at", Instant),
    UniqueConstraint("deal_id", "author", "subject"),
)

# A row for each place that is on record. `app.db.conduct` writes it.
conduct = Table(
    "conduct",
    metadata,
    link("deal_id", "deal"),
    required("party_id", Uuid),
    required("on_record_at", Instant),
    required("ratings", ARRAY(SmallInteger)),
    # NULL where they are too many for the index.
    Column("waits", ARRAY(Interval)),
    PrimaryKeyConstraint("deal_id", "party_id"),
    Index(None, "party_id", "on_record_at", "deal_id", postgresql_include=["ratings", "waits"]),
)
