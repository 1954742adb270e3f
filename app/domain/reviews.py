"""Reviews, and the reputation that they and a party's answers add up to."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Decimal
from enum import auto
from math import ceil
from statistics import median
from typing import TypeVar
from uuid import UUID

from app.domain.words import Word

Value = TypeVar("Value")

LEAST_DEALS = 5
LATEST_DEALS = 100
# A sender must not be able to spoil a record with offers that expire at once.
FAIR_TIME_TO_ANSWER = timedelta(hours=24)


class Capacity(Word):
    """What a participant is in a deal. Unlike a side, it tells the person from his agent."""

    OWNING_CLUB = auto()
    ACQUIRING_CLUB = auto()
    PROFESSIONAL = auto()
    AGENT = auto()


@dataclass(frozen=True, slots=True)
class Review:
    id: UUID
    deal_id: UUID
    author: Capacity
    author_id: UUID
    subject: Capacity
    subject_id: UUID
    rating: int
    comment: str | None
    written_at: datetime


@dataclass(frozen=True, slots=True)
class Conduct:
    """One party's, in one deal."""

    party_id: UUID
    ratings: Sequence[int]
    # For each offer that it owed an answer, how long it took. Empty where the offer expired.
    waits: Sequence[timedelta | None]


@dataclass(frozen=True, slots=True)
class Reputation:
    mean_rating: Decimal | None
    percent_answered: int | None
    median_hours_to_answer: int | None


def _mean(total: int, count: int, step: str) -> Decimal:
    return (Decimal(total) / count).quantize(Decimal(step), ROUND_HALF_UP)


def _from_enough_deals(by_deal: Sequence[Sequence[Value]]) -> list[Value]:
    enough = sum(map(bool, by_deal)) >= LEAST_DEALS
    return [value for values in by_deal for value in values] if enough else []


def reputation_of(record: Sequence[Conduct]) -> Reputation:
    """Each figure needs enough deals of its own, and is rounded, so that none stands out."""
    ratings = _from_enough_deals([deal.ratings for deal in record])
    owed = _from_enough_deals([deal.waits for deal in record])
    hours = _from_enough_deals(
        [[wait / timedelta(hours=1) for wait in deal.waits if wait is not None] for deal in record]
    )
    answered = sum(wait is not None for wait in owed)
    return Reputation(
        _mean(sum(ratings), len(ratings), "0.1") if ratings else None,
        int(_mean(100 * answered, len(owed), "1")) if owed else None,
        ceil(median(hours)) if hours else None,
    )
