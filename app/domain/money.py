"""Exact amounts in a currency's own minor units."""

from dataclasses import dataclass
from decimal import Decimal
from fractions import Fraction
from functools import cache

from babel.numbers import list_currencies

from app.domain.frozen import maker_of
from app.domain.refusals import invalid, within

MAX_AMOUNT = 10**15

# ISO 4217's own figures. Babel reports cash habits, which give the Iraqi dinar no decimals.
_NO_DECIMALS = "BIF CLP DJF GNF ISK JPY KMF KRW PYG RWF UGX UYI VND VUV XAF XOF XPF"
_DECIMALS = (
    dict.fromkeys(_NO_DECIMALS.split(), 0)
    | dict.fromkeys(("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND"), 3)
    | dict.fromkeys(("CLF", "UYW"), 4)
)


@dataclass(frozen=True, slots=True)
class Money:
    amount: Decimal
    currency: str

    def __str__(self) -> str:
        return f"{self.currency} {self.amount:,}"


_make_money = maker_of(Money)


def checked_money(money: Money | None, field: str) -> Money | None:
    if money is None:
        return None
    with within(field):
        currency = clean_currency(money.currency)
        return Money(clean_amount(money.amount, currency, "amount"), currency)


def amount_of(money: Money | None) -> Decimal | None:
    return money.amount if money else None


def currency_of(money: Money | None) -> str | None:
    return money.currency if money else None


def money_or_none(amount: Decimal | None, currency: str | None) -> Money | None:
    return None if amount is None or currency is None else _make_money(amount, currency)


def decimals_of(currency: str) -> int:
    return _DECIMALS.get(currency, 2)


@cache
def _currencies() -> frozenset[str]:
    return frozenset(list_currencies())


def clean_currency(text: str, field: str = "currency") -> str:
    code = text.strip().upper()
    if code not in _currencies():
        raise invalid(f"'{text}' is not an ISO 4217 currency code, such as EUR.", field)
    return code


def clean_amount(amount: Decimal, currency: str, field: str) -> Decimal:
    """The same amount, written with exactly the currency's decimals."""
    if not 0 <= amount <= MAX_AMOUNT:
        raise invalid(f"An amount must be from 0 to 10^15, not {amount}.", field)
    written = abs(amount.quantize(from_minor(1, currency)))
    if written != amount:
        raise invalid(f"{currency} has {decimals_of(currency)} decimals; {amount} has more.", field)
    return written


def total(amounts: list[Decimal], currency: str) -> Decimal:
    return sum(amounts, from_minor(0, currency))


def split(amount: Decimal, parts: int, currency: str) -> list[Decimal]:
    """Even parts that add up, the first ones taking the remainder."""
    each, remainder = divmod(to_minor(amount, currency), parts)
    larger, smaller = from_minor(each + 1, currency), from_minor(each, currency)
    return [larger] * remainder + [smaller] * (parts - remainder)


def share(amount: Decimal, factor: Fraction, currency: str) -> Decimal:
    """The amount times the factor, with half a minor unit rounded up."""
    # In whole numbers, since each step on fractions would reduce them.
    over, under = amount.as_integer_ratio()
    over, under = over * factor.numerator * 10 ** decimals_of(currency), under * factor.denominator
    return from_minor(rounded(over, under), currency)


def rounded(over: int, under: int) -> int:
    return (2 * over + under) // (2 * under)


def to_minor(amount: Decimal, currency: str) -> int:
    return int(amount.scaleb(decimals_of(currency)))


def from_minor(units: int, currency: str) -> Decimal:
    return Decimal(units).scaleb(-decimals_of(currency))
