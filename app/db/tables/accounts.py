"""Users, their seats and credentials, agents and their mandates."""

from sqlalchemy import Column, Date, LargeBinary, Table, Text, UniqueConstraint, Uuid

from app.db.columns import Choice
from app.db.tables.base import Instant, flag, key, link, metadata, required
from app.domain.parties import Role

user = Table(
    "app_user", metadata, key(), required("email", Text, unique=True), required("salt", LargeBinary)
)

seat = Table(
    "seat",
    metadata,
    key(),
    link("user_id", "app_user"),
    required("role", Choice(Role)),
    required("party_id", Uuid, index=True),
    Column("password_hash", Text),
    required("created_at", Instant),
    UniqueConstraint("user_id", "party_id"),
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
    Column("expires_at", Instant),
    Column("revoked_at", Instant),
)

invitation = Table(
    "invitation",
    metadata,
    key(),
    required("email", Text),
    required("role", Choice(Role)),
    required("party_id", Uuid),
    flag("by_admin"),
    required("token_hash", LargeBinary, unique=True),
    required("expires_at", Instant),
    Column("accepted_at", Instant),
)

agent = Table("agent", metadata, key(), required("name", Text), Column("licence_number", Text))

mandate = Table(
    "mandate",
    metadata,
    key(),
    link("professional_id", "professional", index=True),
    link("agent_id", "agent", index=True),
    flag("proposed_by_agent"),
    required("ends_on", Date),
    flag("may_answer"),
    flag("may_consent"),
    Column("confirmed_at", Instant),
    required("until_at", Instant),
)
