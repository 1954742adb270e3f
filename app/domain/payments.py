"""What a line is worth, and how pay adds up over a period."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from enum import auto
from fractions import Fraction
from functools import lru_cache

from dateutil.relativedelta import relativedelta

from app.domain.calendar import DAY, add_months, season_start
from app.domain.money import share
from app.domain.words import DealType, Word


class PayPeriod(Word):
    """The period that a salary is stated for."""

    WEEK = auto()
    MONTH = auto()
    YEAR = auto()


PERIODS_IN_A_YEAR = {PayPeriod.WEEK: 52, PayPeriod.MONTH: 12, PayPeriod.YEAR: 1}


class Weight(Word):
    GUARANTEED = auto()
    CONTINGENT = auto()
    IN_KIND = auto()
    APART = auto()


@dataclass(frozen=True, slots=True)
class Move:
    """The part of an offer's terms that its lines are read against."""

    deal_type: DealType
    currency: str
    starts_on: date | None = None
    ends_on: date | None = None


@dataclass(frozen=True, slots=True)
class Payment:
    amount: Decimal
    due_on: date | None = None


@dataclass(frozen=True, slots=True)
class Worth:
    weight: Weight
    amount: Decimal
    # A short line can stand for many payments, so they are worked out only when asked for.
    schedule: Callable[[], Sequence[Payment]] = tuple

    @property
    def payments(self) -> Sequence[Payment]:
        return self.schedule()

    @staticmethod
    def paid(payments: list[Payment]) -> "Worth":
        amount = sum((payment.amount for payment in payments), Decimal())
        return Worth(Weight.GUARANTEED, amount, lambda: payments)


def wages(rate: Decimal, per: PayPeriod, move: Move, part: Fraction = Fraction(1)) -> Worth | None:
    """Pay over the whole move, as one payment at the end of each of its seasons."""
    if move.starts_on is None or move.ends_on is None:
        return None
    payments: list[Payment] = []
    paid = Decimal()
    until, end = move.starts_on, move.ends_on + DAY
    while until < end:
        until = min(_next_season(until), end)
        # Rounding the running total keeps the payments adding up to the rounded whole.
        earned = share(rate, part * _periods(move.starts_on, until, per), move.currency)
        payments.append(Payment(earned - paid, until - DAY))
        paid = earned
    return Worth.paid(payments)


def _next_season(day: date) -> date:
    return add_months(season_start(day), 12)


def years_of(first: date, last: date) -> Fraction:
    return _periods(first, last + DAY, PayPeriod.YEAR)


@lru_cache(4096)
def _periods(first: date, until: date, per: PayPeriod) -> Fraction:
    """Whole periods, and what is left as a fraction by days."""
    if per is PayPeriod.WEEK:
        return Fraction((until - first).days, 7)
    if per is PayPeriod.YEAR and until == season_start(until):
        # Counted back from a season's end, a whole season is a year even with a leap day in it.
        july = _next_season(first - DAY)
        return until.year - july.year + Fraction((july - first).days, 365)
    span = relativedelta(until, first)
    if per is PayPeriod.YEAR:
        return span.years + Fraction((until - add_months(first, 12 * span.years)).days, 365)
    months = 12 * span.years + span.months
    month_length = add_months(first, months + 1) - add_months(first, months)
    return months + Fraction(span.days, month_length.days)
