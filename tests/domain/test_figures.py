"""Percentiles of sums, and whose value counts as comparable."""

from decimal import Decimal

from app.domain.figures import Spread, comparable_values, spread_of
from app.domain.finance.exchange import Converter, ExchangeRate
from app.domain.money import MAX_AMOUNT, Money
from tests.domain.notation import day, eur

POUND = ExchangeRate("GBP", "EUR", Decimal(2), day("2027-01-15"), "The bank")
DOLLAR = ExchangeRate("USD", "EUR", Decimal(1), day("2027-01-15"), "The bank")


def spread(*tallies):
    flat = [(money.amount, money.currency, times) for money, times in tallies]
    return spread_of(flat, Converter("EUR", [POUND, DOLLAR]))


def test_no_sums_have_no_percentiles_and_one_sum_is_all_of_them():
    assert spread() == Spread(0, None, None, None, [], 0)
    assert spread((eur(7), 1)) == Spread(1, eur(7), eur(7), eur(7), [], 0)


def test_a_percentile_lies_between_the_two_nearest_sums():
    assert spread((eur(200), 1), (eur(100), 1)) == Spread(2, eur(110), eur(150), eur(190), [], 0)


def test_a_sum_counts_as_often_as_it_occurs():
    found = spread((eur(900), 1), (eur(100), 3), (eur(300), 2))
    assert found == Spread(6, eur(100), eur(200), eur(600), [], 0)


def test_sums_are_ranked_once_converted_and_those_with_no_rate_are_only_counted():
    pounds, yen, riyals = (Money(Decimal(100), each) for each in ("GBP", "JPY", "SAR"))
    found = spread((pounds, 1), (eur(150), 1), (yen, 2), (riyals, 3))
    assert found == Spread(2, eur(155), eur(175), eur(195), [POUND], 5)


def test_a_comparable_value_is_from_half_to_double_and_still_an_amount():
    assert comparable_values(eur(30)) == (eur(15), eur(60))
    assert comparable_values(eur(MAX_AMOUNT))[1] == eur(MAX_AMOUNT)


def test_each_currency_with_no_rate_is_named_once():
    (warning,) = Converter("EUR", [POUND]).warnings(["JPY", "GBP", "EUR", "JPY"])
    assert (warning.code, warning.field) == ("EXCHANGE_RATE_MISSING", ("rates",))
    assert "between JPY and EUR" in str(warning)
