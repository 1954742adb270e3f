"""Which briefs are valid, and the arithmetic of one counter."""

from dataclasses import replace
from decimal import Decimal
from uuid import UUID

import pytest

from app.domain import lines
from app.domain.briefs import Brief
from app.domain.limits import MAX_BRIEF_ROUNDS
from app.domain.payments import Payment, PayPeriod
from app.domain.valuation import Valuation
from app.domain.words import DealType, Leg, Side
from tests.domain.notation import day, refused, terms

SELLER, BUYER = Side.OWNING_CLUB, Side.ACQUIRING_CLUB


def brief(ideal, walk_away=None, rounds=3, deal_type="PERMANENT", **more):
    values = Decimal(ideal), Decimal(walk_away or ideal)
    return Brief(DealType(deal_type), "EUR", *values, rounds, **more)


def fixed(amount):
    return lines.FixedFee(Decimal(amount))


def sale(*items, **more):
    return terms("PERMANENT", *items, **more)


def asks(value, ours, theirs=None):
    """The counter of a seller who asked less than he now must."""
    return brief(value).counter(SELLER, Leg.CLUB, theirs or sale(), ours, gated=False)


def bids(value, ours):
    return brief(value).counter(BUYER, Leg.CLUB, sale(fixed(9_999)), ours, gated=False)


def test_a_walk_away_value_is_no_better_than_the_ideal():
    for side, wishes, bound in ((SELLER, brief(20, 30), "above"), (BUYER, brief(30, 20), "below")):
        with refused("INVALID", "brief.walkAway", saying=bound):
            wishes.checked(side, Leg.CLUB)
        assert brief(20).checked(side, Leg.CLUB) == brief(20)


def test_its_rounds_lines_and_deal_type_are_checked():
    for field, wishes in (
        ("rounds", brief(20, rounds=1)),
        ("rounds", brief(20, rounds=MAX_BRIEF_ROUNDS + 1)),
        ("refusedLines", brief(20, refused_lines=("bribe",))),
        ("dealType", brief(20, deal_type="FREE")),
    ):
        with refused("INVALID", f"brief.{field}"):
            wishes.checked(SELLER, Leg.CLUB)
    strictest = brief(20, rounds=2, refused_lines=tuple(lines.LINE_KINDS))
    assert strictest.checked(SELLER, Leg.CLUB) == strictest


@pytest.mark.parametrize("ends", [(30_001, 20_001), (20_001, 30_001)])
def test_its_first_and_last_steps_are_exact_and_every_step_concedes(ends):
    for seed in range(10):
        steps = [brief(*ends, rounds=4, seed=UUID(int=seed)).step(number) for number in range(4)]
        assert (steps[0], steps[-1], len(set(steps))) == (*ends, 4)


def test_a_step_is_rounded_in_its_own_sides_favour():
    assert (brief(1_010, 1_000).step(1), brief(1_000, 1_010).step(1)) == (1_010, 1_000)


def test_it_judges_no_other_currency_on_either_side():
    assert asks(30, sale(fixed(10)), sale(fixed(1), currency="GBP")) is None
    assert asks(30, sale(fixed(10), currency="GBP")) is None


def test_it_answers_terms_without_a_price_only_if_its_side_offered_them_too():
    right, medical = lines.MatchingRight(), {"conditions": ("A medical",)}
    ours = sale(fixed(10), right, **medical)
    assert asks(30, ours, sale(fixed(1), right, **medical)) == sale(fixed(30), right, **medical)
    assert asks(30, sale(fixed(10)), sale(fixed(1), right)) is None


def test_once_its_club_has_consented_it_borrows_only_undated_single_payments():
    dated = lines.FixedFee(Decimal(1), day("2030-01-01"))
    assert asks(30, None, sale(fixed(1))) == sale(fixed(30))
    for line in (dated, lines.AddOn(Decimal(1), "Promotion")):
        assert asks(30, None, sale(fixed(1), line)) is None


def test_fees_keep_their_proportions_and_the_last_makes_up_for_rounding():
    thirds = sale(fixed(1), fixed(1), fixed(1), fixed(0))
    assert asks(100, thirds) == sale(fixed("33.33"), fixed("33.34"), fixed("33.33"), fixed(0))


def test_instalments_keep_their_days_and_add_up():
    def paid(*amounts):
        days = (day(f"{2028 + year}-01-01") for year in range(len(amounts)))
        return sale(lines.Instalments(tuple(map(Payment, map(Decimal, amounts), days))))

    def split(total):
        return sale(lines.Instalments(total=Decimal(total), count=4))

    assert asks(100, paid(1, 1, 1)) == paid("33.33", "33.34", "33.33")
    assert asks(100, split(10)) == split(100)


def test_only_fees_and_pay_are_bargained_over():
    flights = lines.Other("His flights", Decimal(10))
    assert asks(100, sale(fixed(5), flights)) == sale(fixed(90), flights)
    assert bids(10, sale(fixed(5), flights)) == sale(fixed(0), flights)
    assert bids("9.99", sale(fixed(5), flights)) is None
    assert asks(100, sale(flights)) is asks(5, sale(flights)) is None
    assert asks(9, sale(fixed(5), flights)) is None


@pytest.mark.parametrize("value", range(1_000_000, 1_000_004))
def test_a_wage_that_cannot_reach_the_value_exactly_stays_just_on_its_own_side(value):
    def paying(weekly):
        salary = lines.Salary(Decimal(weekly), PayPeriod.WEEK)
        return terms("FREE", salary, starts="2027-07-01", ends="2030-06-30")

    def countered(side, theirs, ours):
        wishes = replace(brief(value), deal_type=DealType.FREE)
        counter = wishes.counter(side, Leg.PERSONAL, paying(theirs), paying(ours), gated=True)
        return Valuation(counter, Leg.PERSONAL).guaranteed.amount

    assert value - 3 < countered(BUYER, 99_000, 100) <= value
    assert value <= countered(Side.PROFESSIONAL, 100, 99_000) < value + 3
