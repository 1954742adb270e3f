"""Short ways to write days, terms and refusals."""

from contextlib import contextmanager
from datetime import UTC, date, datetime
from decimal import Decimal

import pytest

from app.domain.lines import FixedFee, Salary
from app.domain.money import Money
from app.domain.payments import PayPeriod
from app.domain.refusals import Refusal
from app.domain.terms import Terms
from app.domain.words import DealType

MILLION = Decimal(1_000_000)


def day(text):
    return text and date.fromisoformat(text)


def utc(text):
    return datetime.fromisoformat(text).replace(tzinfo=UTC)


def eur(amount):
    return Money(Decimal(amount), "EUR")


def terms(deal_type, *lines, starts=None, ends=None, currency="EUR", conditions=()):
    return Terms(
        deal_type=DealType(deal_type),
        currency=currency,
        starts_on=day(starts),
        ends_on=day(ends),
        lines=lines,
        conditions=conditions,
    )


def fee(millions=20, **more):
    return terms("PERMANENT", FixedFee(millions * MILLION), **more)


def loan(*lines, starts="2027-01-20", ends="2027-06-30"):
    return terms("LOAN", *lines, starts=starts, ends=ends)


def contract(*lines, deal_type="PERMANENT", starts="2027-01-20", ends="2031-06-30"):
    """Personal terms."""
    return terms(deal_type, Salary(MILLION, PayPeriod.YEAR), *lines, starts=starts, ends=ends)


def free(starts="2027-07-01", **more):
    return contract(deal_type="FREE", starts=starts, **more)


def renewal(starts="2027-07-01", **more):
    return contract(deal_type="RENEWAL", starts=starts, **more)


def last(deal):
    """The offer or draft that was written last."""
    return deal.offers[-1]


@contextmanager
def refused(code, field=None, *, changes_on=None, saying=""):
    """Expects that refusal, at that dotted field or at none, with that date or with none."""
    with pytest.raises(Refusal) as raised:
        yield raised
    refusal = raised.value
    assert refusal.code == code
    assert refusal.field == (field and tuple(field.split(".")))
    assert refusal.changes_on == day(changes_on)
    assert saying in str(refusal)
