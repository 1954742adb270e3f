"""Log changes for search"""

import sqlalchemy as sa
from alembic import op
from sqlalchemy.dialects import postgresql

revision = "0018"
down_revision = "0017"

_WRITER = "pg_current_xact_id()::text::bigint"
_NOTING = "INSERT INTO search_change (writer, {}) SELECT " + _WRITER
_FUNCTIONS = {
    "note_people": _NOTING.format("person_ids") + ", array_agg(id) FROM changed",
    "note_their_people": _NOTING.format("person_ids") + ", array_agg(professional_id) FROM changed",
    "note_clubs": _NOTING.format("club_ids") + ", array_agg(id) FROM changed",
    "note_gap": "INSERT INTO search_change (writer, is_gap) SELECT max(writer), true FROM changed",
}
_ALL_WRITES = ("INSERT", "UPDATE", "DELETE")
# No row ever passes from one person to another, so an update's new rows name everyone.
_WATCHED = {
    "professional": ("note_people", _ALL_WRITES),
    "tenure": ("note_their_people", _ALL_WRITES),
    "listing": ("note_their_people", _ALL_WRITES),
    "past_transfer": ("note_their_people", _ALL_WRITES),
    "club": ("note_clubs", ("UPDATE",)),
    "search_change": ("note_gap", ("DELETE",)),
}
# The filters that these served now run on the search index.
_NEEDLESS = (
    "clubs_that_list_in_public",
    "people_who_list_in_public",
    "professional_by_position_born_on",
    "professional_by_nationalities",
    "professional_by_height_cm",
    "professional_by_profile_type",
    "tenure_by_salary_amount",
    "listed_people_by_asking",
)


def _function(name: str, statement: str) -> None:
    op.execute(
        f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS "
        f"$$ BEGIN {statement}; RETURN NULL; END $$"
    )


def _trigger(table: str, event: str, function: str, rows: str = "") -> None:
    name = f"search_follows_{event.lower()}"
    op.execute(
        f"CREATE TRIGGER {name} AFTER {event} ON {table} {rows} EXECUTE FUNCTION {function}()"
    )
    # Also for a session that has switched triggers off.
    op.execute(f"ALTER TABLE {table} ENABLE ALWAYS TRIGGER {name}")


def upgrade() -> None:
    op.create_table(
        "search_change",
        sa.Column("writer", sa.BigInteger(), nullable=False),
        sa.Column("person_ids", postgresql.ARRAY(sa.Uuid()), nullable=True),
        sa.Column("club_ids", postgresql.ARRAY(sa.Uuid()), nullable=True),
        sa.Column("is_gap", sa.Boolean(), server_default=sa.text("false"), nullable=False),
    )
    op.create_index(op.f("search_change_by_writer"), "search_change", ["writer"])
    for name, statement in _FUNCTIONS.items():
        _function(name, f"{statement} HAVING count(*) > 0")
    _function("note_emptying", _NOTING.format("is_gap") + ", true")
    for table, (function, events) in _WATCHED.items():
        for event in events:
            rows = "OLD" if event == "DELETE" else "NEW"
            _trigger(table, event, function, f"REFERENCING {rows} TABLE AS changed")
        _trigger(table, "TRUNCATE", "note_emptying")
    for name in _NEEDLESS:
        op.drop_index(name)
