"""Member clubs in bulk, each with an owner and his keys."""

from dataclasses import dataclass
from datetime import UTC, date, datetime
from random import Random
from typing import Any
from uuid import UUID, uuid4

from app.db import tables
from app.db.bulk import insert_rows
from app.db.database import Transaction
from app.domain.events import Stream
from app.domain.parties import Role
from app.domain.tenures import Contract
from app.services import professionals
from app.services.market import club_columns
from app.services.platform import Platform
from app.services.secrets import hash_token, new_token
from app.services.sessions import Caller, open_session
from benchmarks.speed.population import new_profile


@dataclass(frozen=True, slots=True)
class Club:
    id: UUID
    keys: list[str]


async def add_clubs(platform: Platform, count: int, keys_each: int) -> list[Club]:
    now = datetime.now(UTC)
    clubs = [Club(uuid4(), [new_token() for _ in range(keys_each)]) for _ in range(count)]
    # A club's owner and his seat have its id.
    rows: dict[Any, list[dict[str, Any]]] = {
        tables.club: [
            club_columns(f"Club {number}", "ES") | {"id": club.id, "is_member": True}
            for number, club in enumerate(clubs)
        ],
        tables.user: [
            {"id": club.id, "email": f"{club.id}@example.test", "salt": ""} for club in clubs
        ],
        tables.seat: [
            dict.fromkeys(("id", "user_id", "party_id"), club.id)
            | {"role": Role.OWNER, "created_at": now}
            for club in clubs
        ],
        tables.credential: [
            {"id": uuid4(), "seat_id": club.id, "name": "benchmark", "created_at": now}
            | {"token_hash": "\\x" + hash_token(key).hex()}
            for club in clubs
            for key in club.keys
        ],
        tables.event_counter: [
            {"party_id": club.id, "stream": stream, "head": 0}
            for club in clubs
            for stream in Stream
        ],
    }

    async def work(tx: Transaction) -> None:
        for table, batch in rows.items():
            await insert_rows(tx, table, batch)
            await tx.connection.execute(f"ANALYZE {table.name}")

    await platform.db.transact(work)
    return clubs


async def add_player(platform: Platform, club: Club, rng: Random) -> UUID:
    session = await open_session(platform, Caller(club.keys[0]))
    session.action, today = "professionalCreate", session.now.date()
    contract = Contract(club.id, date(today.year + 3, 6, 30))
    profile = new_profile(rng, ["CF"], today.replace(year=today.year - 2, day=1))
    player = (await professionals.create(session, profile, contract)).id
    assert player
    return player
