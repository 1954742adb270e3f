"""The clubs, their keys and the people, drawn from a seed."""

from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import product
from random import Random
from typing import Any
from uuid import UUID

from app.db import tables
from app.db.bulk import insert_rows
from app.db.database import Transaction
from app.db.statements import field_names
from app.domain.money import Money
from app.domain.parties import Actor, Role
from app.domain.people import Foot, Profile
from app.domain.strategy import Audience, DataType
from app.services.accounts.credentials import issue
from app.services.accounts.seats import add_seat, ensure_user
from app.services.market import club_columns
from app.services.professionals import profile_columns

# These share their clocks, so a contract ends at the same instant whichever club holds it.
_COUNTRIES = ("AT", "BE", "DE", "DK", "ES", "FR", "IT", "NL", "PL", "SE")
_SYLLABLES = ["".join(pair) for pair in product("bdfgklmnprstvz", "aeiou")]
_ENDINGS = ("", "n", "r", "s", "l")
_WITHHELD = (DataType.VALUATION, DataType.CONTRACT)
_AUDIENCES = (Audience.CLUBS, Audience.CLUBS, Audience.COUNTERPARTY, Audience.NOBODY)


@dataclass(frozen=True)
class Member:
    """A club's owner, and his API key."""

    actor: Actor
    key: str


def new_id(rng: Random) -> UUID:
    return UUID(int=rng.getrandbits(128), version=4)


def _word(rng: Random, syllables: int) -> str:
    return ("".join(rng.choices(_SYLLABLES, k=syllables)) + rng.choice(_ENDINGS)).title()


async def add_club(tx: Transaction, rng: Random, now: datetime) -> Member:
    id = new_id(rng)
    club = club_columns(f"{_word(rng, 3)} FC", rng.choice(_COUNTRIES))
    strategy = {tables.audience_column(kind): rng.choice(_AUDIENCES) for kind in _WITHHELD}
    await insert_rows(tx, tables.club, [club | strategy | {"id": id, "is_member": True}])
    user_id, _ = await ensure_user(tx, f"{id}@example.test")
    seat_id = await add_seat(tx, user_id, Role.OWNER, id, None, now)
    key = await issue(tx, seat_id, now, name="benchmark")
    assert key.id and key.token
    return Member(Actor(key.id, seat_id, Role.OWNER, id), key.token)


def new_profile(rng: Random, positions: list[str], today: date) -> Profile:
    return Profile(
        name=f"{_word(rng, 2)} {_word(rng, 3)}",
        born_on=today - timedelta(days=rng.randrange(17 * 365, 37 * 365)),
        position=rng.choice(positions),
        nationalities=(rng.choice(_COUNTRIES),),
        foot=rng.choice((Foot.LEFT, Foot.RIGHT, Foot.RIGHT)),
        height_cm=rng.randint(165, 200),
        market_value=Money(Decimal(f"{rng.randint(1, 4_000) * 25_000}.00"), "EUR"),
    )


def person_row(id: UUID, profile: Profile, created_at: datetime) -> dict[str, Any]:
    return profile_columns(profile, field_names(Profile)) | {
        "id": id,
        "vouched": True,
        "created_at": created_at,
    }
