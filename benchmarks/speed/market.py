"""Builds the market in a data directory, or finds it there from an earlier run."""

import json
from collections.abc import Sequence
from datetime import UTC, datetime, timedelta
from pathlib import Path
from random import Random
from typing import Any
from uuid import UUID

import asyncpg

from app.db import tables
from app.db.bulk import insert_rows
from app.db.database import Transaction
from app.db.tallies import TALLIES, fold_tallies
from app.domain.parties import ADMINS
from app.errors import OperatorError
from app.services.platform import open_platform
from benchmarks.speed import copying
from benchmarks.speed.population import Member, add_club, new_id, new_profile, person_row
from benchmarks.speed.stories import CLUBS_IN_A_STORY, PLOTS, StoryClock, Storyteller

CLUBS_AT_SCALE_1 = 500
SMALLEST_SCALE = CLUBS_IN_A_STORY / CLUBS_AT_SCALE_1
_PEOPLE_IN_A_CLUB = 100
_MOST_STORIES = 250
_BATCH = 5_000
_SEED = 1
# The stories start evenly over the first period, and each is over within the second.
_STARTS, _LONGEST_STORY = timedelta(days=20), timedelta(days=2)
_RECORD = "benchmark.json"

Keys = dict[UUID, str]


def check_usable(data_dir: Path, clubs: int) -> None:
    """The benchmark empties tables and sends offers, so it keeps to a directory of its own."""
    if (data_dir / _RECORD).exists():
        if (found := len(_kept_keys(data_dir))) != clubs:
            raise OperatorError(f"{data_dir} holds --scale {found / CLUBS_AT_SCALE_1:g}.")
    elif data_dir.exists() and (data_dir.is_file() or any(data_dir.iterdir())):
        raise OperatorError(f"{data_dir} is neither empty nor a finished benchmark market.")


async def ensure_market(url: str, data_dir: Path, clubs: int, now: datetime | None = None) -> Keys:
    """Returns each club's API key. The stories end before `now`."""
    if not (data_dir / _RECORD).exists():
        print(f"Building a market of {clubs:,} clubs in {data_dir}", flush=True)
        members = await _build(url, clubs, now or datetime.now(UTC))
        keys = {str(each.actor.party_id): each.key for each in members}
        (data_dir / _RECORD).touch(mode=0o600)
        (data_dir / _RECORD).write_text(json.dumps(keys))
    return _kept_keys(data_dir)


def _kept_keys(data_dir: Path) -> Keys:
    return {UUID(id): key for id, key in json.loads((data_dir / _RECORD).read_text()).items()}


async def _build(url: str, clubs: int, now: datetime) -> list[Member]:
    rng, start = Random(_SEED), now - _STARTS - _LONGEST_STORY
    sql = await asyncpg.connect(url, server_settings={"timezone": "UTC", "jit": "off"})
    try:
        await sql.execute("SET work_mem = '256MB'; SET maintenance_work_mem = '512MB'")
        tx = Transaction(sql)
        positions = await sql.fetchval("SELECT array_agg(code ORDER BY code) FROM playing_position")
        async with sql.transaction():
            members = [await add_club(tx, rng, start) for _ in range(clubs)]
        cast = members[:CLUBS_IN_A_STORY]
        stories = min(_MOST_STORIES, clubs - clubs % len(PLOTS))
        models = await _play(url, rng, start, positions, cast, stories)
        async with sql.transaction():
            await copying.set_models_aside(sql)
            async with copying.emptied_and_unindexed(sql):
                await _add_people(tx, rng, start, positions, members, models)
                await copying.copy_stories(sql, _actor_ids(cast))
        await tidy_after_copying(sql)
    finally:
        await sql.close()
    return members


async def tidy_after_copying(sql: Any) -> None:
    """What the tidying job and autovacuum would have done while the market grew."""
    await fold_tallies(Transaction(sql))
    await sql.execute(f"VACUUM FULL {', '.join(tally.name for tally in TALLIES)}")
    await sql.execute("VACUUM ANALYZE")
    await sql.execute("CHECKPOINT")


async def _play(
    url: str, rng: Random, start: datetime, positions: list[str], cast: list[Member], count: int
) -> list[UUID]:
    clock, actors = StoryClock(start), [member.actor for member in cast]
    async with open_platform(url, clock) as platform:
        teller = Storyteller(platform, clock, rng)
        return [
            await teller.play(number, new_profile(rng, positions, start.date()), actors)
            for number in range(count)
        ]


async def _add_people(
    tx: Transaction,
    rng: Random,
    start: datetime,
    positions: list[str],
    members: list[Member],
    models: list[UUID],
) -> None:
    await tx.connection.execute(copying.CASTING)
    total = len(members) * _PEOPLE_IN_A_CLUB
    for first in range(0, total, _BATCH):
        people, casting = [], []
        for number in range(first, min(first + _BATCH, total)):
            id, delay = new_id(rng), _STARTS * (number / total)
            people.append(person_row(id, new_profile(rng, positions, start.date()), start + delay))
            actors = _actor_ids(rng.sample(members, CLUBS_IN_A_STORY))
            casting.append((models[number % len(models)], delay, actors, id))
        await insert_rows(tx, tables.professional, people)
        await tx.connection.copy_records_to_table("casting", records=casting)


def _actor_ids(cast: Sequence[Member]) -> list[UUID]:
    return [ADMINS, *(id for each in cast for id in (each.actor.party_id, each.actor.seat_id))]
