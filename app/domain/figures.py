"""What the market pays and asks: percentiles of sums in one currency."""

from bisect import bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from math import lcm

from app.domain.calendar import add_months, day_of
from app.domain.finance.exchange import Converter, ExchangeRate
from app.domain.money import MAX_AMOUNT, Money, share

RECENT_DAYS = 90
# A comparable player was this many years older or younger at most when he moved,
COMPARABLE_YEARS = 2
# and was worth this many times more or less.
COMPARABLE_FACTOR = 2
_FURTHEST_FROM_UTC = timedelta(hours=14)


@dataclass(frozen=True, slots=True)
class RecentDeals:
    active: int
    registered: int


@dataclass(frozen=True, slots=True)
class Births:
    """The first and last birth dates that give certain ages: in every time zone, and in some."""

    sure: tuple[date, date]
    possible: tuple[date, date]

    @property
    def whole_years(self) -> tuple[int, int]:
        return self.sure[0].year + 1, self.sure[1].year - 1

    @property
    def part_years(self) -> list[int]:
        return sorted({day.year for day in (*self.sure, *self.possible)})


def births_at(min_age: int | None, max_age: int | None, now: datetime) -> Births:
    def first(today: date) -> date:
        if max_age is None:
            return date.min
        return add_months(today, -12 * (max_age + 1)) + timedelta(days=1)

    def last(today: date) -> date:
        return add_months(today, -12 * min_age) if min_age else date.max

    west, east = (day_of(now + way * _FURTHEST_FROM_UTC, "UTC") for way in (-1, 1))
    return Births(sure=(first(east), last(west)), possible=(first(west), last(east)))


@dataclass(frozen=True, slots=True)
class Spread:
    count: int
    p10: Money | None
    p50: Money | None
    p90: Money | None
    rates: list[ExchangeRate]
    unconverted: int


def spread_of(tallies: Sequence[tuple[Decimal, str, int]], converter: Converter) -> Spread:
    """Each is an amount, its currency and how often it occurs. Those with no rate are counted."""
    currencies = {currency for _, currency, _ in tallies}
    factors = {each: converter.factor(each) for each in currencies if converter.converts(each)}
    usable = [tally for tally in tallies if tally[1] in factors]
    unconverted = sum(times for _, currency, times in tallies if currency not in factors)
    # Rounding keeps their order, so only the few sums that are picked need converting.
    common = lcm(*(factor.denominator for factor in factors.values()))
    weights = {each: int(factor * common) for each, factor in factors.items()}
    if len(factors) > 1:
        usable.sort(key=lambda tally: int(tally[0].scaleb(4)) * weights[tally[1]])
    else:
        usable.sort()
    ends = list(accumulate(times for _, _, times in usable))
    count = ends[-1] if ends else 0

    def percentile(percent: int) -> Money | None:
        if not count:
            return None
        place, part = divmod(Fraction(percent * (count - 1), 100), 1)
        picked = (usable[bisect_right(ends, min(at, count - 1))] for at in (place, place + 1))
        low, high = (converter.convert(Money(*tally[:2])).amount for tally in picked)
        return Money(low + share(high - low, part, converter.currency), converter.currency)

    rates = converter.rates_for(factors)
    return Spread(count, percentile(10), percentile(50), percentile(90), rates, unconverted)


def comparable_values(value: Money) -> tuple[Money, Money]:
    least = share(value.amount, Fraction(1, COMPARABLE_FACTOR), value.currency)
    most = min(value.amount * COMPARABLE_FACTOR, Decimal(MAX_AMOUNT))
    return Money(least, value.currency), Money(most, value.currency)
