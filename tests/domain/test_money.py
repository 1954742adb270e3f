from decimal import Decimal
from fractions import Fraction

import pytest

from app.domain.money import Money, checked_money, money_or_none, share, split, total
from tests.domain.notation import eur, refused

THREE_DECIMALS = ("BHD", "IQD", "JOD", "KWD", "LYD", "OMR", "TND")


def written(amount, currency):
    return str(checked_money(Money(Decimal(amount), currency), "asking"))


@pytest.mark.parametrize(
    ("currency", "text"),
    [
        ("JPY", "JPY 1,500"),
        (" eur ", "EUR 1,500.00"),
        *((code, f"{code} 1,500.000") for code in THREE_DECIMALS),
        *((code, f"{code} 1,500.0000") for code in ("CLF", "UYW")),
    ],
)
def test_an_amount_is_written_in_its_currencys_minor_units(currency, text):
    assert written("1500", currency) == text


@pytest.mark.parametrize(
    ("amount", "currency", "cause"),
    [
        ("0.5", "JPY", "decimals"),
        ("0.001", "EUR", "decimals"),
        ("-0.01", "EUR", "from 0"),
        ("1000000000000000.01", "EUR", "10^15"),
    ],
)
def test_nothing_is_rounded_negative_or_above_ten_to_the_fifteenth(amount, currency, cause):
    with refused("INVALID", "asking.amount", saying=cause):
        written(amount, currency)


def test_zero_and_the_greatest_amount_are_valid():
    assert written("-0", "EUR") == "EUR 0.00"
    assert written("1e15", "JPY") == "JPY 1,000,000,000,000,000"


def test_a_currency_is_an_iso_code():
    with refused("INVALID", "asking.currency"):
        written("1", "EURO")


def test_money_needs_both_an_amount_and_a_currency():
    assert money_or_none(Decimal(0), "EUR") == eur(0)
    assert money_or_none(None, "EUR") is money_or_none(Decimal(1), None) is None


def test_a_split_gives_its_remainder_to_the_first_parts():
    parts = split(Decimal(20_000_000), 3, "EUR")
    assert list(map(str, parts)) == ["6666666.67", "6666666.67", "6666666.66"]
    assert (total(parts, "EUR"), str(total([], "KWD"))) == (20_000_000, "0.000")


@pytest.mark.parametrize(("thousandths", "yen"), [(499, 0), (500, 1), (1499, 1), (2500, 3)])
def test_a_share_rounds_half_a_minor_unit_up(thousandths, yen):
    assert share(Decimal(1), Fraction(thousandths, 1000), "JPY") == yen
