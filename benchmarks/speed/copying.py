"""Gives every person a copy of a model story, with his own ids, clubs and instants."""

from collections.abc import AsyncIterator, Sequence
from contextlib import asynccontextmanager
from typing import Any

from sqlalchemy import Column, DateTime, Table, Uuid

from app.db import tables
from app.domain.calendar import FOREVER

# In a copy, `actors` take the parts of `model_actors`, and all happens `delay` later.
CASTING = "CREATE TEMP TABLE casting (model uuid, delay interval, actors uuid[], person uuid)"

# Each copied table, and the id in a row by which its story is found.
_COPIED = {
    tables.tenure: "professional_id",
    tables.listing: "professional_id",
    tables.deal: "professional_id",
    tables.offer: "deal_id",
    tables.place: "deal_id",
    tables.conduct: "deal_id",
    tables.entry: "deal_id",
    tables.event: "professional_id",
    tables.audit: "coalesce(deal_id, subject_id)",
}
_FILLED = [table.name for table in (*_COPIED, tables.professional, tables.event_counter)]

_STORIES = """
    CREATE TEMP TABLE story (part, model) AS SELECT id, id FROM professional
    UNION ALL SELECT id, professional_id FROM listing
    UNION ALL SELECT id, professional_id FROM deal"""
# Triggers look each new row's person up by this key.
_KEPT = "'professional_pkey'"
_CONSTRAINTS = f"""
    SELECT format('ALTER TABLE %s DROP CONSTRAINT %I', conrelid::regclass, conname),
        format('ALTER TABLE %s ADD CONSTRAINT %I %s',
            conrelid::regclass, conname, pg_get_constraintdef(oid))
    FROM pg_constraint
    WHERE contype IN ('f', 'p', 'u', 'x') AND conname <> {_KEPT}
        AND ARRAY[conrelid::regclass::text, confrelid::regclass::text] && $1
    ORDER BY contype <> 'f'"""
_INDEXES = f"""
    SELECT format('DROP INDEX %I', indexname), indexdef FROM pg_indexes
    WHERE schemaname = 'public' AND tablename::text = ANY($1) AND indexname <> {_KEPT}"""


async def set_models_aside(sql: Any) -> None:
    await sql.execute(_STORIES)
    for table, part in _COPIED.items():
        await sql.execute(
            f"CREATE TEMP TABLE model_{table.name} AS "
            f"SELECT story.model, {table.name}.* FROM {table.name} JOIN story ON part = {part};"
            f"CREATE INDEX ON model_{table.name} (model); ANALYZE model_{table.name}"
        )


@asynccontextmanager
async def emptied_and_unindexed(sql: Any, filled: Sequence[str] = _FILLED) -> AsyncIterator[None]:
    """Indexes are quicker to build at the end, and each constraint then checks every row."""
    restoring = []
    for listing in (_CONSTRAINTS, _INDEXES):
        for drop, restore in await sql.fetch(listing, filled):
            await sql.execute(drop)
            restoring.append(restore)
    await sql.execute(
        "SET LOCAL session_replication_role = replica;"
        f"TRUNCATE {', '.join(filled)} RESTART IDENTITY;"
        "SET LOCAL session_replication_role = DEFAULT"
    )
    yield
    for restore in reversed(restoring):
        await sql.execute(restore)


async def copy_stories(sql: Any, model_actors: list[Any]) -> None:
    await sql.execute("ANALYZE casting")
    for table in _COPIED:
        await sql.execute(_copying(table), model_actors)
    await sql.execute(
        "INSERT INTO event_counter (party_id, head) "
        "SELECT party_id, max(number) FROM event GROUP BY party_id"
    )


def _copying(table: Table) -> str:
    values = {column.name: _copied(column) for column in table.c if column.identity is None}
    if table is tables.event:
        order = "m.at + delay, person, m.number"
        values["number"] = f"row_number() OVER (PARTITION BY {values['party_id']} ORDER BY {order})"
    return (
        f"INSERT INTO {table.name} ({', '.join(values)}) SELECT {', '.join(values.values())} "
        # OFFSET keeps the join as it is written, so rows are stored in the people's order.
        f"FROM casting, LATERAL (SELECT * FROM model_{table.name} "
        "WHERE model = casting.model OFFSET 0) AS m"
        + (" ORDER BY m.at + delay" if table is tables.audit else "")
    )


def _copied(column: Column[Any]) -> str:
    value = f"m.{column.name}"
    if isinstance(column.type, Uuid):
        return (
            f"CASE {value} WHEN casting.model THEN person "
            f"ELSE coalesce(actors[array_position($1::uuid[], {value})], "
            f"md5(uuid_send({value}) || uuid_send(person))::uuid) END"
        )
    # A contract ends with its last day, whenever it began.
    if isinstance(column.type, DateTime) and column is not tables.tenure.c.until_at:
        return f"CASE WHEN {value} < '{FOREVER}' THEN {value} + delay ELSE {value} END"
    return value
