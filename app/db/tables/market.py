"""Clubs, people, who holds whom, and listings."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Column,
    ColumnElement,
    Date,
    ForeignKey,
    FromClause,
    Index,
    Numeric,
    SmallInteger,
    Table,
    Text,
    Uuid,
    column,
    func,
)
from sqlalchemy.dialects.postgresql import TSVECTOR, ExcludeConstraint

from app.db.columns import Choice, Choices, Document, Ids, Texts
from app.db.tables.base import Instant, flag, key, link, metadata, required
from app.domain.briefs import Brief
from app.domain.listings import ListingPolicy
from app.domain.parties import ActorType
from app.domain.people import Fitness, Foot, ProfileType
from app.domain.strategy import DEFAULT_AUDIENCE, Audience, DataType
from app.domain.training import Spell
from app.domain.words import Side


def audience_column(data_type: DataType) -> str:
    return f"{data_type.lower()}_audience"


def _strategy() -> list[Column[Any]]:
    return [
        required(audience_column(data_type), Choice(Audience), server_default=str(audience))
        for data_type, audience in DEFAULT_AUDIENCE.items()
    ]


def _findable_name() -> list[Column[Any]]:
    return [
        required("name", Text),
        required("sort_name", Text(collation="C")),
        required("search_keys", TSVECTOR),
        Column("arabic_name", Text),
        Column("arabic_keys", TSVECTOR),
    ]


def name_keys(named: FromClause) -> ColumnElement[Any]:
    """The keys of both names. Each has a column, so that either can change alone."""
    return func.coalesce(named.c.search_keys.op("||")(named.c.arabic_keys), named.c.search_keys)


# One row.
market_settings = Table(
    "market_settings",
    metadata,
    key(),
    required("barred_from_approaching", Choices(ActorType), server_default="{}"),
    required("offer_days", SmallInteger, server_default="7"),
)

position = Table(
    "playing_position", metadata, Column("code", Text, primary_key=True), required("name", Text)
)

competition = Table(
    "competition",
    metadata,
    key(),
    required("name", Text),
    Column("country", Text),
    Column("kind", Text),
    Column("source_id", Text, unique=True),
)

window = Table(
    "registration_window",
    metadata,
    key(),
    required("country", Text, index=True),
    required("season", Text),
    required("opens_at", Instant),
    required("closes_at", Instant),
    required("time_zone", Text),
)

club = Table(
    "club",
    metadata,
    key(),
    *_findable_name(),
    required("country", Text),
    required("time_zone", Text),
    link("competition_id", "competition", optional=True),
    Column("contact_email", Text),
    flag("is_member"),
    flag("approval_required"),
    link("merged_into", "club", optional=True),
    *_strategy(),
    Column("source_id", BigInteger, unique=True),
    Index(None, "sort_name", "id"),
    Index(None, "country", postgresql_include=["id"]),
    Index(None, "competition_id"),
    Index(None, "merged_into", postgresql_where="merged_into IS NOT NULL"),
)

professional = Table(
    "professional",
    metadata,
    key(),
    *_findable_name(),
    required("profile_type", Choice(ProfileType)),
    Column("born_on", Date),
    Column("position", Text, ForeignKey(position.c.code)),
    required("nationalities", Texts, server_default="{}"),
    Column("foot", Choice(Foot)),
    Column("height_cm", SmallInteger),
    Column("value_amount", Numeric),
    Column("value_currency", Text),
    Column("email", Text),
    Column("phone", Text),
    Column("fitness", Choice(Fitness)),
    Column("medical_note", Text),
    required("training", Document(tuple[Spell, ...]), server_default="[]"),
    flag("vouched"),
    flag("has_seat"),
    *_strategy(),
    required("created_at", Instant),
    Column("source_id", BigInteger, unique=True),
    Index(None, "id", postgresql_using="hash"),
    Index(None, "created_at", "id"),
    Index(None, "sort_name", "id"),
    Index(None, "born_on", "id"),
    Index(None, "value_currency", "value_amount", "id"),
)

for _named in (club, professional):
    Index(f"{_named.name}_by_search_keys", name_keys(_named), postgresql_using="gin")

tenure = Table(
    "tenure",
    metadata,
    key(),
    link("professional_id", "professional", index=True),
    link("club_id", "club"),
    flag("is_loan"),
    required("season", Text),
    Column("starts_on", Date),
    Column("ends_on", Date),
    required("from_at", Instant),
    required("until_at", Instant),
    link("deal_id", "deal", optional=True),
    Column("salary_amount", Numeric),
    Column("salary_currency", Text),
    Column("release_amount", Numeric),
    Column("release_currency", Text),
    Column("release_from", Date),
    Column("release_until", Date),
    required("release_disclosed_to", Ids, server_default="{}"),
    link("followed_by", "deal", optional=True),
    Column("signed_ends_on", Date),
    required("end_asked_by", Choices(Side), server_default="{}"),
    # The person's, which triggers copy here so that a squad is listed from this table alone.
    Column("person_name", Text),
    Column("person_arabic_name", Text),
    Column("person_sort_name", Text(collation="C")),
    Column("person_born_on", Date),
    Index(
        None,
        *("club_id", "until_at"),
        postgresql_include=[
            *("from_at", "professional_id"),
            *("person_name", "person_arabic_name", "person_born_on"),
        ],
    ),
    Index("squads_by_name", "club_id", "person_sort_name", "professional_id", "until_at"),
    Index("contracts_by_end", "until_at", postgresql_where="NOT is_loan AND followed_by IS NULL"),
    Index(None, "ends_on", "professional_id"),
    Index(
        None,
        "release_disclosed_to",
        postgresql_using="gin",
        postgresql_where="release_disclosed_to <> '{}'",
    ),
    # Every policy looks these up for each person. By hash that reads one page in any market.
    Index("contracts", "professional_id", postgresql_using="hash", postgresql_where="NOT is_loan"),
    Index("loans", "professional_id", postgresql_using="hash", postgresql_where="is_loan"),
    Index(
        "payrolls",
        "club_id",
        postgresql_include=[
            *("deal_id", "is_loan", "starts_on", "ends_on", "from_at"),
            *("salary_amount", "salary_currency"),
        ],
        postgresql_where="salary_currency IS NOT NULL",
    ),
    ExcludeConstraint(
        ("professional_id", "="),
        ("is_loan", "="),
        (func.tstzrange(column("from_at"), column("until_at")), "&&"),
        name="one_holder_at_a_time",
        # Empty ranges overlap nothing. Saying so keeps look-ups off this index, which is slow.
        where="from_at < until_at",
        deferrable=True,
        initially="DEFERRED",
    ),
)

contract_request = Table(
    "contract_request",
    metadata,
    key(),
    link("professional_id", "professional"),
    link("club_id", "club", index=True),
    # No foreign key: a request simply lapses when that contract is gone.
    Column("tenure_id", Uuid, index=True),
    required("asked_at", Instant),
    Column("starts_on", Date),
    Column("ends_on", Date),
    Column("salary_amount", Numeric),
    Column("salary_currency", Text),
    Column("release_amount", Numeric),
    Column("release_currency", Text),
    Index(None, "professional_id", postgresql_using="hash"),
    Index(None, "asked_at", "id"),
)

past_transfer = Table(
    "past_transfer",
    metadata,
    key(),
    link("professional_id", "professional", index=True),
    required("moved_on", Date),
    required("season", Text),
    link("from_club_id", "club", optional=True, index=True),
    link("to_club_id", "club", optional=True, index=True),
    Column("from_club_name", Text),
    Column("to_club_name", Text),
    Column("fee_amount", Numeric),
    Column("value_amount", Numeric),
    required("currency", Text),
    required("source_id", Text, unique=True),
    Index(
        "paid_transfers",
        "moved_on",
        "id",
        postgresql_include=[
            "professional_id",
            "from_club_id",
            "fee_amount",
            "value_amount",
            "currency",
        ],
        postgresql_where="fee_amount > 0",
    ),
)

listing = Table(
    "listing",
    metadata,
    key(),
    link("professional_id", "professional", index=True),
    link("club_id", "club", optional=True),
    required("season", Text),
    Column("asking_amount", Numeric),
    Column("asking_currency", Text),
    required("policy", Document(ListingPolicy)),
    Column("note", Text),
    required("published_at", Instant),
    Column("withdrawn_at", Instant),
    Column("brief", Document(Brief)),
    # The person's, which triggers copy here so that one index serves the market's usual page.
    Column("position", Text),
    Index(None, "published_at", "id", postgresql_where="withdrawn_at IS NULL"),
    Index(None, "position", "published_at", "id", postgresql_where="withdrawn_at IS NULL"),
    Index(None, "asking_currency", "asking_amount", "id", postgresql_where="withdrawn_at IS NULL"),
    Index(
        "one_active_listing",
        "professional_id",
        "club_id",
        unique=True,
        postgresql_nulls_not_distinct=True,
        postgresql_where="withdrawn_at IS NULL",
    ),
)

permission = Table(
    "permission",
    metadata,
    key(),
    link("professional_id", "professional"),
    link("club_id", "club"),
    required("club_ids", Ids),
    Column("ends_on", Date),
    Column("revoked_at", Instant),
    Index(None, "professional_id", postgresql_using="hash"),
    Index(None, "club_ids", postgresql_using="gin", postgresql_where="club_ids <> '{}'"),
)
