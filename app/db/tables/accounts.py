"""Users, their seats and credentials, agents and their mandates."""

from sqlalchemy import BigInteger, Column, Date, Index, LargeBinary, Table, Text, Uuid, text
from sqlalchemy.dialects.postgresql import TSVECTOR

from app.db.columns import Choice, Texts
from app.db.tables.base import Instant, flag, key, language, link, metadata, required
from app.domain.agents import Availability
from app.domain.claims import ClaimState
from app.domain.parties import Role, Tier

user = Table(
    "app_user", metadata, key(), required("email", Text, unique=True), required("salt", LargeBinary)
)

seat = Table(
    "seat",
    metadata,
    key(),
    link("user_id", "app_user", index=True),
    required("role", Choice(Role)),
    required("party_id", Uuid, index=True),
    Column("password_hash", Text),
    required("created_at", Instant),
    required("tier", Choice(Tier), server_default=Tier.FULL.value),
    language(),
    Column("totp_secret", Text),
    # The half-minute of the last code that was accepted. The second factor is on once it is set.
    Column("totp_step", BigInteger),
    # The row stays, because the audit trail names it.
    Column("removed_at", Instant),
    Index(None, "created_at", "id", postgresql_where="removed_at IS NULL"),
    Index("one_seat", "user_id", "party_id", unique=True, postgresql_where="removed_at IS NULL"),
)

# An API key has a name; a session has none, and expires.
credential = Table(
    "credential",
    metadata,
    key(),
    link("seat_id", "seat", index=True),
    Column("name", Text),
    required("token_hash", LargeBinary, unique=True),
    required("created_at", Instant),
    Column("expires_at", Instant, index=True),
    Column("revoked_at", Instant),
    flag("read_only"),
)

invitation = Table(
    "invitation",
    metadata,
    key(),
    required("email", Text),
    required("role", Choice(Role)),
    required("party_id", Uuid, index=True),
    link("invited_by", "seat", optional=True, index=True),
    flag("by_admin"),
    flag("replaces_owners"),
    required("token_hash", LargeBinary, unique=True),
    required("expires_at", Instant, index=True),
    Column("accepted_at", Instant),
    Index(
        "admins_invitations",
        "expires_at",
        "id",
        postgresql_where="by_admin AND accepted_at IS NULL",
    ),
)

claim = Table(
    "claim",
    metadata,
    key(),
    required("email", Text),
    required("role", Choice(Role)),
    # Empty for an agent, whose record is found or made when the claim is verified.
    Column("party_id", Uuid, index=True),
    Column("agent_name", Text),
    Column("licence_number", Text),
    Column("evidence", Text),
    language(),
    required("state", Choice(ClaimState)),
    required("token_hash", LargeBinary, unique=True),
    Column("password_hash", Text),
    required("created_at", Instant),
    Column("expires_at", Instant, index=True),
    Column("decided_at", Instant),
    Column("reason", Text),
    Index(None, "state", "created_at", "id"),
)

password_reset = Table(
    "password_reset",
    metadata,
    Column("token_hash", LargeBinary, primary_key=True),
    required("email", Text, index=True),
    required("expires_at", Instant, index=True),
)

agent = Table(
    "agent",
    metadata,
    key(),
    required("name", Text),
    required("sort_name", Text(collation="C")),
    required("search_keys", TSVECTOR),
    Column("licence_number", Text),
    required("tags", Texts, server_default="{}"),
    required("availability", Choice(Availability), server_default=Availability.AVAILABLE.value),
    # Whether he holds a seat. A trigger on the seats keeps it.
    flag("verified"),
    Index(None, "sort_name", "id"),
    Index("unverified_agents", "sort_name", "id", postgresql_where="NOT verified"),
    Index(None, "availability", "sort_name", "id"),
    Index(None, "search_keys", postgresql_using="gin"),
    Index(None, "tags", postgresql_using="gin"),
    Index("agent_by_licence", text("upper(licence_number)")),
)

mandate = Table(
    "mandate",
    metadata,
    key(),
    link("professional_id", "professional", index=True),
    link("agent_id", "agent"),
    flag("proposed_by_agent"),
    required("ends_on", Date),
    flag("may_answer"),
    flag("may_consent"),
    Column("confirmed_at", Instant),
    required("until_at", Instant),
    # Every read by an agent finds his clients, and this spares it the table.
    Index(None, "agent_id", "until_at", postgresql_include=["professional_id", "confirmed_at"]),
)
