"""Tally the admins' events and each hour of the audit trail, and name the seller in each place"""

import sqlalchemy as sa
from alembic import op

revision = "0035"
down_revision = "0034"

_ADMINS = "'00000000-0000-0000-0000-000000000001'"
_ROUTINE = "'PERSON_NEEDS_INVITATION'"
_IS_TALLIED = f"{{0}}.party_id = {_ADMINS} AND {{0}}.type = {_ROUTINE}"
_EACH_EVENT = "FOR EACH ROW WHEN ({}) EXECUTE FUNCTION tally_event({})"
_TRIGGERS = {
    "INSERT": _EACH_EVENT.format(_IS_TALLIED.format("NEW"), 1),
    "DELETE": _EACH_EVENT.format(_IS_TALLIED.format("OLD"), "'-1'"),
    "TRUNCATE": "EXECUTE FUNCTION empty_tally(event_tally)",
}
_TALLYING_AUDIT = """INSERT INTO audit_tally (hour, action, change)
    SELECT date_trunc('hour', at, 'UTC'), action, {} GROUP BY 1, 2"""
_FUNCTION = (
    "CREATE OR REPLACE FUNCTION {}() RETURNS trigger LANGUAGE plpgsql AS "
    "$$ BEGIN {}; RETURN NULL; END $$"
)


def upgrade() -> None:
    _tally_events()
    _tally_each_hour()
    _name_sellers()
    op.create_index(
        "audit_by_seat_id_action_at_number", "audit", ["seat_id", "action", "at", "number"]
    )


def _tally_events() -> None:
    op.create_table(
        "event_tally",
        sa.Column("block", sa.BigInteger(), nullable=False),
        sa.Column("change", sa.BigInteger(), nullable=False),
    )
    adding = (
        "INSERT INTO event_tally SELECT coalesce(NEW.number, OLD.number) / 256, TG_ARGV[0]::int"
    )
    op.execute(_FUNCTION.format("tally_event", adding))
    for event, rest in _TRIGGERS.items():
        name = f"tally_follows_{event.lower()}"
        op.execute(f"CREATE TRIGGER {name} AFTER {event} ON event {rest}")
        # Also for a session that has switched triggers off.
        op.execute(f"ALTER TABLE event ENABLE ALWAYS TRIGGER {name}")
    op.execute(
        "INSERT INTO event_tally SELECT number / 256, count(*) FROM event "
        f"WHERE {_IS_TALLIED.format('event')} GROUP BY 1"
    )
    for name, columns, sign in (
        ("tallied_events", ["by_seat_id", "number"], "="),
        ("admins_other_events", ["number"], "<>"),
    ):
        of_kind = f"party_id = {_ADMINS} AND type {sign} {_ROUTINE}"
        op.create_index(name, "event", columns, postgresql_where=of_kind)


def _tally_each_hour() -> None:
    op.alter_column("audit_tally", "day", new_column_name="hour")
    following = _TALLYING_AUDIT.format("count(*) * TG_ARGV[0]::int FROM changed")
    op.execute(_FUNCTION.format("tally_audit", following))
    op.execute("TRUNCATE audit_tally")
    op.execute(_TALLYING_AUDIT.format("count(*) FROM audit"))


def _name_sellers() -> None:
    op.drop_index("places_on_the_market")
    op.execute(
        "UPDATE deal_party SET seller_id = owning_club_id FROM deal "
        "WHERE deal.id = deal_id AND side IS NOT NULL"
    )
    op.create_index(
        "places_on_the_market",
        "deal_party",
        ["party_id", "position", "updated_at"],
        postgresql_include=["filed_at", "professional_id", "seller_id"],
        postgresql_where="on_market",
    )
