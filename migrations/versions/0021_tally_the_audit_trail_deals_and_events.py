"""Tally the audit trail, and the admins' deals and events"""

import sqlalchemy as sa
from alembic import op

revision = "0021"
down_revision = "0020"

_ADMINS = "'00000000-0000-0000-0000-000000000001'"
_TALLYING_AUDIT = """INSERT INTO audit_tally (hour, action, change)
    SELECT date_trunc('hour', at, 'UTC'), action, {} GROUP BY 1, 2"""
_TALLYING_PLACE = f"""IF {{0}}.party_id = {_ADMINS} THEN
    INSERT INTO deal_tally (box, change) VALUES ({{0}}.box, {{1}}); END IF"""
_ROUTINE = "'PERSON_NEEDS_INVITATION'"
_IS_ROUTINE = f"{{0}}.party_id = {_ADMINS} AND {{0}}.type = {_ROUTINE}"
_FUNCTIONS = {
    "tally_audit": _TALLYING_AUDIT.format("count(*) * TG_ARGV[0]::int FROM changed"),
    "tally_place": f"{_TALLYING_PLACE.format('OLD', -1)}; {_TALLYING_PLACE.format('NEW', 1)}",
    "tally_event": (
        "INSERT INTO event_tally SELECT coalesce(NEW.number, OLD.number) / 256, TG_ARGV[0]::int"
    ),
    "empty_tally": "EXECUTE format('DELETE FROM %I', TG_ARGV[0])",
}
# A command writes each place with a statement of its own, and most concern no tally.
_EACH_PLACE = "FOR EACH ROW WHEN ({}) EXECUTE FUNCTION tally_place()"
_EACH_EVENT = "FOR EACH ROW WHEN ({}) EXECUTE FUNCTION tally_event({})"
_TRIGGERS = {
    ("audit", "INSERT"): "REFERENCING NEW TABLE AS changed EXECUTE FUNCTION tally_audit(1)",
    ("audit", "DELETE"): "REFERENCING OLD TABLE AS changed EXECUTE FUNCTION tally_audit('-1')",
    ("audit", "TRUNCATE"): "EXECUTE FUNCTION empty_tally(audit_tally)",
    ("deal_party", "INSERT"): _EACH_PLACE.format(f"NEW.party_id = {_ADMINS}"),
    # No place ever passes to or from the admins.
    ("deal_party", "UPDATE"): _EACH_PLACE.format("OLD.box <> NEW.box"),
    ("deal_party", "DELETE"): _EACH_PLACE.format(f"OLD.party_id = {_ADMINS}"),
    ("deal_party", "TRUNCATE"): "EXECUTE FUNCTION empty_tally(deal_tally)",
    ("event", "INSERT"): _EACH_EVENT.format(_IS_ROUTINE.format("NEW"), 1),
    ("event", "DELETE"): _EACH_EVENT.format(_IS_ROUTINE.format("OLD"), "'-1'"),
    ("event", "TRUNCATE"): "EXECUTE FUNCTION empty_tally(event_tally)",
}


def upgrade() -> None:
    op.create_table(
        "audit_tally",
        sa.Column("hour", sa.DateTime(timezone=True), nullable=False),
        sa.Column("action", sa.Text(), nullable=False),
        sa.Column("change", sa.BigInteger(), nullable=False),
    )
    op.create_table(
        "deal_tally",
        sa.Column("box", sa.Text(), nullable=False),
        sa.Column("change", sa.BigInteger(), nullable=False),
    )
    op.create_table(
        "event_tally",
        sa.Column("block", sa.BigInteger(), nullable=False),
        sa.Column("change", sa.BigInteger(), nullable=False),
    )
    for name, body in _FUNCTIONS.items():
        op.execute(
            f"CREATE FUNCTION {name}() RETURNS trigger LANGUAGE plpgsql AS "
            f"$$ BEGIN {body}; RETURN NULL; END $$"
        )
    for (table, event), rest in _TRIGGERS.items():
        name = f"tally_follows_{event.lower()}"
        op.execute(f"CREATE TRIGGER {name} AFTER {event} ON {table} {rest}")
        # Also for a session that has switched triggers off.
        op.execute(f"ALTER TABLE {table} ENABLE ALWAYS TRIGGER {name}")
    # Making the triggers has locked every writer out, so no row is missed or counted twice.
    op.execute(_TALLYING_AUDIT.format("count(*) FROM audit"))
    op.execute(
        "INSERT INTO deal_tally (box, change) "
        f"SELECT box, count(*) FROM deal_party WHERE party_id = {_ADMINS} GROUP BY box"
    )
    op.execute(
        "INSERT INTO event_tally SELECT number / 256, count(*) FROM event "
        f"WHERE {_IS_ROUTINE.format('event')} GROUP BY 1"
    )
    for name, columns, sign in (
        ("tallied_events", ["by_seat_id", "number"], "="),
        ("admins_other_events", ["number"], "<>"),
    ):
        of_kind = f"party_id = {_ADMINS} AND type {sign} {_ROUTINE}"
        op.create_index(name, "event", columns, postgresql_where=of_kind)
