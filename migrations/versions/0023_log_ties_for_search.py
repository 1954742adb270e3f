"""Log ties for search"""

from alembic import op

revision = "0023"
down_revision = "0022"

# A counter-offer changes none of these, and so fires no trigger.
_TYING = ("acquiring_club_id", "owning_club_id", "counterparty_until")


def _trigger(table: str, event: str, action: str, columns: str = "") -> None:
    name = f"search_follows_{event.lower()}"
    op.execute(f"CREATE TRIGGER {name} AFTER {event} {columns} ON {table} {action}")
    # Also for a session that has switched triggers off.
    op.execute(f"ALTER TABLE {table} ENABLE ALWAYS TRIGGER {name}")


def _noting(rows: str) -> str:
    return f"REFERENCING {rows} TABLE AS changed EXECUTE FUNCTION note_their_people()"


def upgrade() -> None:
    op.execute(
        """CREATE FUNCTION note_its_person() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN
            INSERT INTO search_change (writer, person_ids)
            VALUES (pg_current_xact_id()::text::bigint, ARRAY[NEW.professional_id]);
            RETURN NULL;
        END $$"""
    )
    for table in ("deal", "mandate"):
        _trigger(table, "INSERT", _noting("NEW"))
        _trigger(table, "DELETE", _noting("OLD"))
        _trigger(table, "TRUNCATE", "EXECUTE FUNCTION note_emptying()")
    _trigger("mandate", "UPDATE", _noting("NEW"))
    differs = " OR ".join(f"OLD.{name} IS DISTINCT FROM NEW.{name}" for name in _TYING)
    action = f"FOR EACH ROW WHEN ({differs}) EXECUTE FUNCTION note_its_person()"
    _trigger("deal", "UPDATE", action, f"OF {', '.join(_TYING)}")
    op.create_index(
        "disclosures_to_clubs",
        "deal",
        ["acquiring_club_id", "counterparty_until"],
        postgresql_where="disclosed <> '{}'",
    )
