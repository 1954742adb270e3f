"""Amounts in different currencies meet only through a dated rate, which the result names."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from fractions import Fraction

from app.domain.inputs import clean_name
from app.domain.money import Money, clean_currency, decimals_of, rounded, share
from app.domain.refusals import ErrorCode, Refusal, invalid, within

_LARGEST_RATE = 10**9


@dataclass(frozen=True, slots=True)
class ExchangeRate:
    """One unit of `base` buys `rate` units of `quote`."""

    base: str
    quote: str
    rate: Decimal
    dated: date
    source: str

    def checked(self) -> "ExchangeRate":
        base, quote = clean_currency(self.base, "base"), clean_currency(self.quote, "quote")
        if base == quote:
            raise invalid("A rate is between two different currencies.", "quote")
        if not Fraction(1, _LARGEST_RATE) <= self.rate <= _LARGEST_RATE:
            raise invalid("A rate must be from 10^-9 to 10^9.", "rate")
        return replace(self, base=base, quote=quote, source=clean_name(self.source, "source"))


def pair_of(one: str, other: str) -> str:
    return "".join(sorted((one, other)))


def checked_rates(rates: Iterable[ExchangeRate]) -> list[ExchangeRate]:
    checked: dict[tuple[str, date], ExchangeRate] = {}
    for index, given in enumerate(rates):
        with within("rates", str(index)):
            rate = given.checked()
            if checked.setdefault((pair_of(rate.base, rate.quote), rate.dated), rate) != rate:
                raise invalid(f"{rate.base} and {rate.quote} have two rates on {rate.dated}.")
    return list(checked.values())


class Converter:
    """Into one currency, at the caller's latest rate, or else at the latest on file."""

    def __init__(
        self, currency: str, on_file: Iterable[ExchangeRate], given: Iterable[ExchangeRate] = ()
    ) -> None:
        self.currency = currency
        self._rates = {
            rate.quote if rate.base == currency else rate.base: rate
            for rates in (on_file, given)
            for rate in sorted(rates, key=lambda rate: rate.dated)
            if currency in (rate.base, rate.quote)
        }
        self._of_minor_units: dict[str, Callable[[int], int]] = {}

    def rate_for(self, currency: str) -> ExchangeRate | None:
        return self._rates.get(currency)

    def rates_for(self, currencies: Iterable[str]) -> list[ExchangeRate]:
        return [rate for each in sorted(set(currencies)) if (rate := self.rate_for(each))]

    def converts(self, currency: str) -> bool:
        return currency == self.currency or currency in self._rates

    def warnings(self, currencies: Iterable[str]) -> list[Refusal]:
        said = "There is no rate between {} and {}, so those sums are not converted or compared."
        return [
            Refusal(ErrorCode.EXCHANGE_RATE_MISSING, said.format(each, self.currency), ("rates",))
            for each in sorted(set(currencies))
            if not self.converts(each)
        ]

    def convert(self, money: Money) -> Money:
        if money.currency == self.currency:
            return money
        factor = self.factor(money.currency)
        return Money(share(money.amount, factor, self.currency), self.currency)

    def of_minor_units(self, currency: str) -> Callable[[int], int]:
        """`convert` in whole numbers, for thousands of sums."""
        if currency not in self._of_minor_units:
            scale = Fraction(10 ** decimals_of(self.currency), 10 ** decimals_of(currency))
            over, under = (self.factor(currency) * scale).as_integer_ratio()
            self._of_minor_units[currency] = lambda units: rounded(units * over, under)
        return self._of_minor_units[currency]

    def factor(self, currency: str) -> Fraction:
        if currency == self.currency:
            return Fraction(1)
        rate = self._rates[currency]
        return Fraction(rate.rate) if rate.base == currency else 1 / Fraction(rate.rate)


def equivalents(money: Money, rates: Iterable[ExchangeRate]) -> dict[str, Decimal]:
    """The sum in its own currency, and in each that has a rate with it."""
    amounts = {money.currency: money.amount}
    for rate in rates:
        if money.currency in (rate.base, rate.quote):
            other = rate.quote if rate.base == money.currency else rate.base
            amounts[other] = Converter(other, [rate]).convert(money).amount
    return amounts
