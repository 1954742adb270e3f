"""Arguments as users would give them, drawn from the market's own people."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import UTC, date, datetime, timedelta
from random import Random
from typing import Any
from uuid import UUID

import asyncpg

from app.domain.names import words_of
from app.services.reads import cursors

Variables = dict[str, Any]
_TODAY = datetime.now(UTC).date()

# Adults at clubs that hide nobody, so that every viewer must find them.
_SAMPLE = """
    SELECT person.id::text, person.name, position, nationalities, club.name AS club,
        club.country, competition_id::text
    FROM professional AS person JOIN tenure ON professional_id = person.id AND NOT is_loan
        JOIN club ON club.id = club_id
    WHERE club.profile_audience = 'PUBLIC' AND position IS NOT NULL
        AND born_on < current_date - interval '19 years' AND until_at > now()
    ORDER BY person.id LIMIT 2000"""
_COMMONEST = """
    SELECT word FROM professional, string_to_table(sort_name, ' ') AS word
    WHERE length(word) > 2 GROUP BY word ORDER BY count(*) DESC, word LIMIT 20"""


def eur(amount: int) -> Variables:
    return {"amount": str(amount), "currency": "EUR"}


@dataclass(frozen=True)
class Draws:
    rng: Random
    people: list[Any]
    common_words: list[str]
    need_ids: list[str]

    @staticmethod
    async def read(url: str) -> "Draws":
        sql = await asyncpg.connect(url)
        try:
            words = [row["word"] for row in await sql.fetch(_COMMONEST)]
            needs = [str(row["id"]) for row in await sql.fetch("SELECT id FROM need ORDER BY id")]
            return Draws(Random(1), await sql.fetch(_SAMPLE), words, needs)
        finally:
            await sql.close()

    def of_someone(self, column: str) -> Any:
        return self.rng.choice(self.people)[column]

    def need_id(self) -> str:
        return self.rng.choice(self.need_ids)

    def word(self) -> str:
        return self.rng.choice(words_of(self.of_someone("name")))

    def common_word(self) -> str:
        return self.rng.choice(self.common_words)

    def slipped_name(self) -> str:
        name = " ".join(words_of(self.of_someone("name")))
        at = self.rng.choice([at for at, letter in enumerate(name) if letter != " "])
        return f"{name[:at]}x{name[at + 1 :]}"

    def age_band(self) -> Variables:
        youngest = self.rng.randint(17, 33)
        return {"minAge": youngest, "maxAge": youngest + 3}

    def criteria(self, count: int) -> Variables:
        chosen = self.rng.sample(list(CRITERIA.values()), count)
        return {name: value for draw in chosen for name, value in draw(self).items()}

    def far_cursor(self, sort: str, of_listings: bool) -> str:
        """Near the end of the rows that have a value, or else of the whole list."""
        descending = sort in ("NEWEST", "AGE")
        id = UUID(int=(1 if descending else 255) << 120)
        long_ago = datetime.now(UTC) - timedelta(days=175 if of_listings else 1090)
        far: dict[str, list[Any]] = {
            "NEWEST": [long_ago],
            "NAME": ["zo"],
            "AGE": [_TODAY - timedelta(days=41 * 365)],
            "VALUE": ["USD", "50000000"],
            "ASKING": ["USD", "50000000"],
            "CONTRACT_END": [date(_TODAY.year + 4, 6, 30)],
        }
        values = far[sort]
        if sort not in ("NEWEST", "NAME") and self.rng.random() < 0.5:
            values = [None] * len(values)
        return cursors.encode(sort + "+-"[descending], [*values, id])


CRITERIA: dict[str, Callable[[Draws], Variables]] = {
    "position": lambda draw: {"positions": [draw.of_someone("position")]},
    "age": Draws.age_band,
    "nationality": lambda draw: {"nationalities": draw.of_someone("nationalities")},
    "foot": lambda draw: {"foot": draw.rng.choice(["LEFT", "RIGHT", "BOTH"])},
    "height": lambda draw: {"minHeightCm": draw.rng.randint(175, 203)},
    "profile type": lambda draw: {"profileType": draw.rng.choice(["PLAYER", "COACH"])},
    "deal type": lambda draw: {"dealTypes": [draw.rng.choice(["FREE", "LOAN", "RENEWAL"])]},
    "value": lambda draw: {draw.rng.choice(["minValue", "maxValue"]): _sum(draw)},
    "asking": lambda draw: {"maxAsking": _sum(draw)},
    "salary": lambda draw: {"maxYearlySalary": _sum(draw)},
    "contract end": lambda draw: {
        "contractEndsBy": str(_TODAY + timedelta(days=draw.rng.randint(1, 900)))
    },
    "club country": lambda draw: {"clubCountries": [draw.of_someone("country")]},
    "competition": lambda draw: {"competitionIds": [draw.of_someone("competition_id")]},
}


def _sum(draw: Draws) -> Variables:
    return eur(round(10 ** draw.rng.uniform(4, 8)))
