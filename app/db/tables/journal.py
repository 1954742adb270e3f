"""What is said and decided between a deal's offers, and who arbitrates."""

from sqlalchemy import (
    Column,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    SmallInteger,
    Table,
    Text,
    Uuid,
)

from app.db.columns import Choice, Document, TermsDocument
from app.db.tables.base import Instant, flag, key, link, metadata, required
from app.domain.finance.net import Deduction
from app.domain.journal import EntryKind
from app.domain.parties import Role
from app.domain.talks import NextStep, Step
from app.domain.words import Leg, Side

entry = Table(
    "entry",
    metadata,
    key(),
    link("deal_id", "deal"),
    Column("leg", Choice(Leg)),
    required("kind", Choice(EntryKind)),
    required("at", Instant),
    required("position", SmallInteger),
    Column("by_side", Choice(Side)),
    Column("by_role", Choice(Role)),
    Column("text", Text),
    Column("asks", Text),
    Column("step", Choice(Step)),
    Column("next_step", Choice(NextStep)),
    link("offer_id", "offer", optional=True),
    link("replies_to", "entry", optional=True),
    Column("terms", TermsDocument),
    Column("deductions", Document(tuple[Deduction, ...])),
    Column("size", Integer),
    Index(None, "deal_id", "leg", "at", "position", "id"),
    Index(None, "deal_id", "kind", "at"),
)

document = Table(
    "document",
    metadata,
    Column(
        "entry_id",
        Uuid,
        ForeignKey(entry.c.id, deferrable=True, initially="DEFERRED"),
        primary_key=True,
    ),
    required("content", LargeBinary),
)

arbitrator = Table(
    "arbitrator",
    metadata,
    Column("id", Uuid, ForeignKey("seat.id"), primary_key=True),
    required("name", Text),
    flag("available"),
)
