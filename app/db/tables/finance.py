"""Exchange rates, the admins' versions of the regulations, and each side's deductions."""

from sqlalchemy import Date, Index, Numeric, PrimaryKeyConstraint, Table, Text

from app.db.columns import Choice, Document
from app.db.tables.base import flag, key, link, metadata, required
from app.domain.finance.net import Deduction
from app.domain.regulations.book import Figures, Rule
from app.domain.words import Leg, Side

exchange_rate = Table(
    "exchange_rate",
    metadata,
    # The two codes in order, so that a day has one rate whichever way round it is quoted.
    required("pair", Text),
    required("dated", Date),
    required("base", Text),
    required("quote", Text),
    required("rate", Numeric),
    required("source", Text),
    PrimaryKeyConstraint("pair", "dated"),
    Index(None, "dated", "pair"),
    Index(None, "base", "dated", "pair"),
    Index(None, "quote", "dated", "pair"),
)

regulation = Table(
    "regulation",
    metadata,
    key(),
    required("rule", Choice(Rule)),
    link("competition_id", "competition", optional=True),
    required("starts_on", Date),
    flag("enabled"),
    required("figures", Document(Figures)),
    Index(
        "one_version_a_day",
        "rule",
        "competition_id",
        "starts_on",
        unique=True,
        postgresql_nulls_not_distinct=True,
    ),
)

deductions = Table(
    "deductions",
    metadata,
    link("deal_id", "deal"),
    required("leg", Choice(Leg)),
    required("side", Choice(Side)),
    required("entries", Document(tuple[Deduction, ...])),
    PrimaryKeyConstraint("deal_id", "leg", "side"),
)
