"""What the market pays and asks: percentiles of sums in one currency."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate

from app.domain.finance.exchange import Converter, ExchangeRate
from app.domain.money import MAX_AMOUNT, Money, share

RECENT_DAYS = 90
# A comparable player was this many years older or younger at most when he moved,
COMPARABLE_YEARS = 2
# and was worth this many times more or less.
COMPARABLE_FACTOR = 2


@dataclass(frozen=True, slots=True)
class Spread:
    count: int
    p10: Money | None
    p50: Money | None
    p90: Money | None
    rates: list[ExchangeRate]
    unconverted: int


def spread_of(tallies: Iterable[tuple[Money, int]], converter: Converter) -> Spread:
    """Each tally is a sum and how often it occurs. Sums with no rate are left out, and counted."""
    usable, unconverted = [], 0
    for money, times in tallies:
        if converter.converts(money.currency):
            usable.append((converter.convert(money).amount, times, money.currency))
        else:
            unconverted += times
    usable.sort()
    ends = list(accumulate(times for _, times, _ in usable))
    count = ends[-1] if ends else 0

    def percentile(percent: int) -> Money | None:
        if not count:
            return None
        place, part = divmod(Fraction(percent * (count - 1), 100), 1)
        low, high = (usable[bisect_right(ends, min(at, count - 1))][0] for at in (place, place + 1))
        return Money(low + share(high - low, part, converter.currency), converter.currency)

    rates = converter.rates_for(currency for _, _, currency in usable)
    return Spread(count, percentile(10), percentile(50), percentile(90), rates, unconverted)


def comparable_values(value: Money) -> tuple[Money, Money]:
    least = share(value.amount, Fraction(1, COMPARABLE_FACTOR), value.currency)
    most = min(value.amount * COMPARABLE_FACTOR, Decimal(MAX_AMOUNT))
    return Money(least, value.currency), Money(most, value.currency)
