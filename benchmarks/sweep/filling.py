"""Plays each story through the API, takes it back, and stores copies of the rows that it made."""

from collections.abc import Iterator
from math import ceil
from pathlib import Path
from random import Random
from typing import Any
from uuid import UUID

from sqlalchemy import Column, Table, Uuid

from app.db import tables
from app.db.budgets import revalue
from app.db.database import Transaction
from benchmarks.speed.market import CLUBS_AT_SCALE_1, tidy_after_copying
from benchmarks.sweep.stories import STORIES, Story, with_new_person
from benchmarks.sweep.undo import noting_changes, undone

_BEFORE, _AFTER = (Path(__file__).with_name(name) for name in ("backdrop.sql", "finishing.sql"))
# The busy seller and the busy agent have these shares of the busy buyer's stories.
_SHARES = (1 / 4, 1, 1 / 16)
# Queues, which the jobs would have emptied; counters; and what the whole market shares.
_NOT_COPIED = {"announcement", "outbox", "event_counter", "arbitrator", "competition", "regulation"}
_SPREAD_IN_TIME = {"at", "active_at", "updated_at", "created_at", "published_at", "added_at"}
_PROFILE = ("name", "sort_name", "search_keys", "born_on", "position", "nationalities", "foot")
# Where copies must differ. `donor` is someone from the speed benchmark's market.
_VARIED = {
    **{f"professional.{name}": f"donor.{name}" for name in _PROFILE},
    **{f"professional.{name}": f"donor.{name}" for name in ("value_amount", "value_currency")},
    "app_user.email": "n || '.' || m.email",
    "seat.password_hash": "NULL",
    "need.criteria": """jsonb_build_object('positions', ARRAY[donor.position],
        'nationalities', donor.nationalities, 'max_age', 21 + n % 12, 'preferred', ARRAY['AGE'])""",
}

_TEMPORARY = """
    CREATE TEMP TABLE model (story int, relation regclass, stored text);
    CREATE TEMP TABLE casting (story int, n serial, actors uuid[], donor_id uuid)"""
_KEEPING_NEW_ROWS = """
    INSERT INTO model SELECT $1, * FROM (
        SELECT relation, new FROM sweep.change WHERE number > $2 AND new IS NOT NULL
        EXCEPT ALL SELECT relation, old FROM sweep.change WHERE number > $2
    ) AS made"""
_SEATS = "SELECT party_id, id FROM seat WHERE role = $1 AND password_hash IS NULL ORDER BY party_id"
_ENDED_EARLY = "SELECT deal_id FROM tenure, today WHERE until_at = at AND deal_id IS NOT NULL"
_COUNTING_EVENTS = """
    INSERT INTO event_counter (party_id, stream, head)
    SELECT party_id, stream, max(number) FROM event GROUP BY party_id, stream
    ON CONFLICT (party_id, stream) DO UPDATE SET head = excluded.head
    WHERE event_counter.head <> excluded.head"""

# A party's id and its seat's.
Actor = tuple[UUID, UUID]


async def fill(world: Any, clubs: int) -> None:
    sql, rng = world.sql, Random(1)
    busy = [
        (UUID(each.id), UUID(await each.seat_id()))
        for each in (world.seller, world.buyer, world.agent)
    ]
    await world.admin.arbitrator_set(name="The Panel")
    await world.admin.regulation_set(rule="LOAN_CAP", starts_on="2027-01-01")
    await sql.execute(_TEMPORARY)
    async with noting_changes(sql):
        for number, story in enumerate(STORIES):
            async with undone(sql) as mark:
                await story.scene(await with_new_person(world))
                await sql.execute(_KEEPING_NEW_ROWS, number, mark)
    async with sql.transaction():
        await sql.execute("SELECT set_config('sweep.now', $1, true)", str(world.clock.now))
        await sql.execute(_BEFORE.read_text())
        owners, agents = [await sql.fetch(_SEATS, role) for role in ("OWNER", "AGENT")]
        donors = await sql.fetchval("SELECT array_agg(id) FROM professional WHERE foot IS NOT NULL")
        casting = [
            (number, [id for actor in cast for id in actor], rng.choice(donors))
            for number, story in enumerate(STORIES)
            for cast in _casts(story, clubs / CLUBS_AT_SCALE_1, rng, owners, agents, busy)
        ]
        rng.shuffle(casting)
        columns = ("story", "actors", "donor_id")
        await sql.copy_records_to_table("casting", records=casting, columns=columns)
        await _copy(sql, [id for actor in busy for id in actor])
        await sql.execute(_COUNTING_EVENTS)
        await sql.execute(_AFTER.read_text())
        await revalue(Transaction(sql), [id for (id,) in await sql.fetch(_ENDED_EARLY)])
        await sql.execute(_COUNTING_EVENTS)
    await tidy_after_copying(sql)


def _casts(
    story: Story,
    scale: float,
    rng: Random,
    owners: list[Actor],
    agents: list[Actor],
    busy: list[Actor],
) -> Iterator[list[Actor]]:
    """Each is a seller, a buyer and an agent, of whom at most one is a busy one."""
    for _ in range(ceil(story.usual * scale)):
        yield [*rng.sample(owners, 2), rng.choice(agents)]
    for part, share in enumerate(_SHARES):
        for _ in range(min(ceil(story.busy * scale * share), story.most_busy or 10**9)):
            cast = [*rng.sample(owners, 2), rng.choice(agents)]
            cast[part] = busy[part]
            yield cast


async def _copy(sql: Any, model_actors: list[UUID]) -> None:
    changed = {name for (name,) in await sql.fetch("SELECT relation::text FROM model")}
    copied = [each for each in tables.metadata.sorted_tables if each.name in changed - _NOT_COPIED]
    new_ids = []
    for table in copied:
        await sql.execute(
            f"CREATE TEMP TABLE model_{table.name} AS SELECT story, (stored::{table.name}).* "
            f"FROM model WHERE relation = '{table.name}'::regclass; ANALYZE model_{table.name}"
        )
        if "id" in table.c:
            new_ids.append(f"SELECT id FROM model_{table.name} EXCEPT SELECT id FROM {table.name}")
    await sql.execute(
        f"CREATE TEMP TABLE new_id AS ({') UNION ('.join(new_ids)}); ANALYZE new_id, casting"
    )
    for table in copied:
        await sql.execute(_copying(table), model_actors)


def _copying(table: Table) -> str:
    stored = [column for column in table.c if not (column.identity or column.computed)]
    values = {column.name: _copied(column) for column in stored}
    if table is tables.event:
        party = values["party_id"]
        head = f"SELECT head FROM event_counter WHERE party_id = {party} AND stream = m.stream"
        order = f"PARTITION BY {party}, m.stream ORDER BY n, m.number"
        values["number"] = f"coalesce(({head}), 0) + row_number() OVER ({order})"
    # A story may also have changed a row that was there before.
    is_new = "WHERE m.id IN (TABLE new_id)" if "id" in table.c else ""
    return (
        f"INSERT INTO {table.name} ({', '.join(values)}) SELECT {', '.join(values.values())} "
        f"FROM casting JOIN model_{table.name} AS m USING (story) "
        f"LEFT JOIN professional AS donor ON donor.id = donor_id {is_new} ORDER BY n"
    )


def _copied(column: Column[Any]) -> str:
    value = f"m.{column.name}"
    if varied := _VARIED.get(f"{column.table.name}.{column.name}"):
        return varied
    if isinstance(column.type, Uuid):
        return (
            f"CASE WHEN {value} IN (TABLE new_id) "
            f"THEN md5(uuid_send({value}) || int4send(n))::uuid "
            f"ELSE coalesce(actors[array_position($1::uuid[], {value})], {value}) END"
        )
    if column.name == "token_hash":
        return f"sha256({value} || int4send(n))"
    if column.name in _SPREAD_IN_TIME:
        return f"{value} - interval '6 hours' * (1 - n / (SELECT max(n)::float8 FROM casting))"
    return value
