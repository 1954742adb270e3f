"""What the market pays and asks: percentiles of sums in one currency."""

from bisect import bisect_right
from collections.abc import Iterable
from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from itertools import accumulate
from math import lcm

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
    every = list(tallies)
    currencies = {money.currency for money, _ in every}
    factors = {each: converter.factor(each) for each in currencies if converter.converts(each)}
    usable = [(money, times) for money, times in every if money.currency in factors]
    unconverted = sum(times for money, times in every if money.currency not in factors)
    # Rounding keeps their order, so only the few sums that are picked need converting.
    common = lcm(*(factor.denominator for factor in factors.values()))
    weights = {each: int(factor * common) for each, factor in factors.items()}
    usable.sort(key=lambda tally: int(tally[0].amount.scaleb(4)) * weights[tally[0].currency])
    ends = list(accumulate(times for _, times in usable))
    count = ends[-1] if ends else 0

    def percentile(percent: int) -> Money | None:
        if not count:
            return None
        place, part = divmod(Fraction(percent * (count - 1), 100), 1)
        picked = (usable[bisect_right(ends, min(at, count - 1))][0] for at in (place, place + 1))
        low, high = (converter.convert(money).amount for money in picked)
        return Money(low + share(high - low, part, converter.currency), converter.currency)

    rates = converter.rates_for(factors)
    return Spread(count, percentile(10), percentile(50), percentile(90), rates, unconverted)


def comparable_values(value: Money) -> tuple[Money, Money]:
    least = share(value.amount, Fraction(1, COMPARABLE_FACTOR), value.currency)
    most = min(value.amount * COMPARABLE_FACTOR, Decimal(MAX_AMOUNT))
    return Money(least, value.currency), Money(most, value.currency)
