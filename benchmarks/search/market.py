"""Builds the large market in a data directory, or finds it there from an earlier run."""

import csv
import json
from collections.abc import Iterator
from datetime import UTC, datetime
from pathlib import Path
from random import Random
from typing import Any

import asyncpg

from app.db.database import Transaction
from app.db.rows import arabic_name_columns, name_columns
from app.domain.countries import TIME_ZONES
from app.domain.parties import ADMINS, CLUB_ROLES, Role
from app.errors import OperatorError
from app.services.accounts.credentials import issue
from app.services.accounts.seats import add_seat, ensure_user
from benchmarks.speed.copying import emptied_and_unindexed

_RECORD = "search-benchmark.json"
_PEOPLE_TO_A_CLUB, _CLUBS_TO_A_LEAGUE = 25, 20
_FILLED = ("professional", "tenure", "listing", "past_transfer", "deal", "deal_party", "mandate")
_LARGE = ("BR", "ES", "FR", "GB-ENG", "DE", "IT", "AR", "PT", "NL", "TR", "SA", "EG")
_COUNTRIES = [*_LARGE, *sorted(set(TIME_ZONES) - set(_LARGE))]
# The largest country has 8% of the people, and the smallest 0.1%.
_SIZES = [1 / (rank + 3) for rank in range(len(_COUNTRIES))]
_ARABIC = ("محمد", "أحمد", "عبد الله", "علي", "خالد", "يوسف", "إبراهيم", "حمزة", "مصطفى", "سالم")
_NAMES = """
    CREATE TEMP TABLE club_name (
        n int, name text, sort_name text, search_keys text[], country text, time_zone text);
    CREATE TEMP TABLE person_name (n int, name text, sort_name text, search_keys text[],
        arabic_name text, arabic_keys text[], nationalities text[])"""

# An API key for each kind of viewer.
Keys = dict[str, str | None]


def check_usable(data_dir: Path, names: Path | None) -> None:
    """The benchmark empties tables, so it keeps to a directory of its own."""
    if (data_dir / _RECORD).exists():
        return
    if data_dir.exists() and (data_dir.is_file() or any(data_dir.iterdir())):
        raise OperatorError(f"{data_dir} is neither empty nor a finished benchmark market.")
    if names is None or not names.is_file():
        raise OperatorError("To build the market, give --names: a CSV file with a name column.")


async def ensure_market(url: str, data_dir: Path, people: int, names: Path | None) -> Keys:
    record = data_dir / _RECORD
    if names and not record.exists():
        print(f"Building a market of {people:,} people in {data_dir}", flush=True)
        with names.open(encoding="utf-8", newline="") as file:
            models = [words for row in csv.DictReader(file) if (words := row["name"].split())]
        keys = await _build(url, people, models)
        record.touch(mode=0o600)
        record.write_text(json.dumps(keys))
    return {"anonymous": None, **json.loads(record.read_text())}


async def warm(url: str) -> None:
    """Reads every table and index into PostgreSQL's memory, where a running market's are."""
    sql = await asyncpg.connect(url)
    try:
        await sql.execute(
            """CREATE EXTENSION IF NOT EXISTS pg_prewarm;
            SELECT pg_prewarm(oid) FROM pg_class
            WHERE relnamespace = 'public'::regnamespace AND relkind IN ('r', 'i')"""
        )
    finally:
        await sql.close()


def _clubs(rng: Random, count: int, models: list[list[str]]) -> Iterator[tuple[Any, ...]]:
    countries = rng.choices(_COUNTRIES, _SIZES, k=count)
    for number in range(count):
        name = f"{rng.choice(models)[-1]} {rng.choice(('FC', 'United', 'Sporting', 'City'))}"
        country = countries[number // _CLUBS_TO_A_LEAGUE]
        yield number, *name_columns(name).values(), country, TIME_ZONES[country]


def _people(rng: Random, count: int, models: list[list[str]]) -> Iterator[tuple[Any, ...]]:
    """Each is one model's name with another's last word, so words are as common as they were."""
    countries = rng.choices(_COUNTRIES, _SIZES, k=count)
    for number in range(count):
        name = " ".join([*rng.choice(models)[:-1], rng.choice(models)[-1]])
        arabic = " ".join(rng.sample(_ARABIC, 3)) if rng.random() < 0.03 else None
        nationalities = {countries[number], countries[number - (rng.random() < 0.15)]}
        names = name_columns(name) | arabic_name_columns(arabic)
        yield number, *names.values(), sorted(nationalities)


async def _build(url: str, people: int, models: list[list[str]]) -> Keys:
    settings = {"timezone": "UTC", "jit": "off", "benchmark.admins": str(ADMINS)}
    sql, rng = await asyncpg.connect(url, server_settings=settings), Random(1)
    try:
        await sql.execute(f"SET work_mem = '256MB'; SET maintenance_work_mem = '512MB'; {_NAMES}")
        clubs = _clubs(rng, people // _PEOPLE_TO_A_CLUB, models)
        await sql.copy_records_to_table("club_name", records=clubs)
        await sql.copy_records_to_table("person_name", records=_people(rng, people, models))
        async with sql.transaction():
            async with emptied_and_unindexed(sql, _FILLED):
                await sql.execute(Path(__file__).with_suffix(".sql").read_text())
            keys: Keys = {role.lower(): await _key(Transaction(sql), role) for role in Role}
        await sql.execute("VACUUM ANALYZE")
        await sql.execute("CHECKPOINT")
    finally:
        await sql.close()
    return keys


async def _key(tx: Transaction, role: Role) -> str | None:
    kind = "club" if role in CLUB_ROLES else "agent" if role is Role.AGENT else "person"
    first = await tx.connection.fetchval("SELECT pg_temp.id_of($1, 0)", kind)
    now, (user_id, _) = datetime.now(UTC), await ensure_user(tx, f"{role.lower()}@example.test")
    seat_id = await add_seat(tx, user_id, role, ADMINS if role is Role.ADMIN else first, None, now)
    return (await issue(tx, seat_id, now, name="benchmark")).token
