"""Awkward amounts and dates, and exchange rates."""

from datetime import date, timedelta
from decimal import Decimal

from app.domain.finance.exchange import Converter, ExchangeRate
from tests.domain.notation import day

DECIMALS = {"JPY": 0, "EUR": 2, "KWD": 3}


def amount_in(currency, random):
    units = random.choice([random.randint(0, 20), random.randint(0, 10**10)])
    return Decimal(units).scaleb(-DECIMALS[currency])


def some_period(random):
    """Its ends lie within two days of a month's first, most often around leap days and July."""

    def near(year):
        return date(year, random.choice([1, 2, 3, 3, 7, 7, 9]), 1) + timedelta(
            random.randint(-2, 1)
        )

    year = random.randint(2027, 2029)
    return sorted([near(year), near(year + random.randint(0, 5))])


def rate(base="GBP", quote="EUR", figure="1.25", dated="2027-01-01", source="a bank"):
    return ExchangeRate(base, quote, Decimal(figure), day(dated), source)


def into(currency, *rates):
    return Converter(currency, rates)
