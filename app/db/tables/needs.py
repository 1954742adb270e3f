"""Needs, their candidates, and shortlists."""

from typing import Any

from sqlalchemy import (
    Column,
    ColumnElement,
    Date,
    Index,
    Numeric,
    SmallInteger,
    Table,
    Text,
    UniqueConstraint,
    func,
    text,
)
from sqlalchemy.dialects.postgresql import TSVECTOR

from app.db.columns import Choice, Document
from app.db.tables.base import Instant, flag, key, link, metadata, required
from app.domain.applications import ApplicationState
from app.domain.criteria import Criteria, Criterion, Result
from app.domain.needs import NeedState

need = Table(
    "need",
    metadata,
    key(),
    link("club_id", "club"),
    required("name", Text),
    required("search_keys", TSVECTOR),
    required("criteria", Document(Criteria)),
    flag("tests_pay"),
    Column("note", Text),
    flag("alerts"),
    flag("anonymous"),
    # Whether its club is one, kept by triggers.
    flag("by_member"),
    Column("budget_amount", Numeric),
    Column("budget_currency", Text),
    required("season", Text),
    required("created_at", Instant),
    Column("published_at", Instant),
    Column("deadline", Instant),
    # Only where its club closed it. The deadline and a registration close it with no write.
    Column("closed_as", Choice(NeedState)),
    Index(
        None,
        *("club_id", "created_at", "id"),
        postgresql_include=["closed_as", "published_at", "deadline"],
    ),
    Index(
        None,
        *("published_at", "id"),
        postgresql_include=["club_id", "by_member", "anonymous", "deadline", "closed_as"],
        postgresql_where="closed_as IS NULL",
    ),
    Index(None, "search_keys", postgresql_using="gin"),
    Index(
        "needs_by_position",
        text("""coalesce(criteria -> 'positions', '["*"]')"""),
        postgresql_using="gin",
        postgresql_with={"fastupdate": "off"},
        postgresql_where="closed_as IS NULL",
    ),
)

# The criteria that turn most people away.
_STORED_AS = {Criterion.POSITION: "positions", Criterion.NATIONALITY: "nationalities"}


def admitted_by_need(criterion: Criterion) -> ColumnElement[Any]:
    """The values of which a need requires one, or only "*" if it requires none."""
    return func.admitted_by(need.c.criteria, _STORED_AS[criterion], criterion.value)


Index(
    "alerting_needs",
    *map(admitted_by_need, _STORED_AS),
    postgresql_using="gin",
    postgresql_with={"fastupdate": "off"},
    postgresql_where="alerts AND closed_as IS NULL",
)

application = Table(
    "application",
    metadata,
    key(),
    link("need_id", "need"),
    link("professional_id", "professional", index=True),
    link("club_id", "club", optional=True, index=True),
    Column("asking_amount", Numeric),
    Column("asking_currency", Text),
    Column("note", Text),
    required("results", Document(tuple[Result, ...])),
    required("shortfall", SmallInteger),
    required("state", Choice(ApplicationState)),
    required("applied_at", Instant),
    Index(None, "need_id", "shortfall", "applied_at", "id"),
    Index(
        "one_application",
        "need_id",
        "professional_id",
        "club_id",
        unique=True,
        postgresql_nulls_not_distinct=True,
        postgresql_where="state <> 'WITHDRAWN'",
    ),
)

shortlist_entry = Table(
    "shortlist_entry",
    metadata,
    key(),
    link("club_id", "club"),
    link("professional_id", "professional"),
    Column("note", Text),
    required("added_at", Instant),
    # The first day of the free window that the club has been told of.
    Column("window_told", Date),
    UniqueConstraint("professional_id", "club_id"),
    Index(None, "club_id", "added_at", "id"),
)
