"""Schedules and present values, against sums worked out another way."""

from datetime import date, timedelta
from decimal import Decimal
from fractions import Fraction
from random import Random

import pytest

from app.domain import lines
from app.domain.payments import Payment, PayPeriod
from app.domain.valuation import ScheduledPayment, SeasonTotal, Valuation
from app.domain.words import Leg, Side
from tests.domain.finance.samples import DECIMALS, amount_in, some_period
from tests.domain.notation import MILLION, contract, day, eur, fee, loan, refused, terms

TEN, HUNDRED = Decimal(10), Decimal(100)
TODAY = day("2027-01-10")


def months_after(first, months):
    """On the same day of the month, or on the last day of a shorter one."""
    year, month = divmod(first.year * 12 + first.month + months, 12)
    last = date(year, month + 1, 1) - timedelta(1)
    return last.replace(day=min(first.day, last.day))


def periods(first, last, per):
    end = last + timedelta(1)
    if per == "WEEK":
        return Fraction((end - first).days, 7)
    if per == "YEAR" and (last.month, last.day) == (6, 30):
        julys = [date(year, 7, 1) for year in range(first.year, end.year + 1)]
        julys = [july for july in julys if july >= first]
        return len(julys) - 1 + Fraction((julys[0] - first).days, 365)
    step, whole = 12 if per == "YEAR" else 1, 0
    while months_after(first, step * (whole + 1)) <= end:
        whole += 1
    since = months_after(first, step * whole)
    length = 365 if per == "YEAR" else (months_after(first, whole + 1) - since).days
    return whole + Fraction((end - since).days, length)


def season(on):
    year = on.year if on >= date(on.year, 7, 1) else on.year - 1
    return f"{year}/{str(year + 1)[2:]}"


def check_adds_up(worth, exact, currency):
    unit = Fraction(1, 10 ** DECIMALS[currency])
    amounts = [each.amount.amount for each in worth.schedule]
    assert -unit / 2 < Fraction(worth.guaranteed.amount) - exact <= unit / 2
    assert sum(amounts) == worth.guaranteed.amount
    assert min(amounts) >= 0
    assert {amount.as_tuple().exponent for amount in amounts} == {-DECIMALS[currency]}
    seasons = {}
    for each in worth.schedule:
        seasons[season(each.due_on)] = seasons.get(season(each.due_on), 0) + each.amount.amount
    assert [(each.season, each.amount.amount) for each in worth.seasons] == sorted(seasons.items())


@pytest.mark.parametrize("currency", DECIMALS)
@pytest.mark.parametrize("per", PayPeriod)
def test_pay_adds_up_to_the_minor_unit_by_date_and_by_season(currency, per):
    random = Random(f"{currency} {per}")
    for _ in range(50):
        (first, last), rate = some_period(random), amount_in(currency, random)
        offered = terms(
            "FREE", lines.Salary(rate, per), starts=str(first), ends=str(last), currency=currency
        )
        worth = Valuation(offered, Leg.PERSONAL)
        check_adds_up(worth, Fraction(rate) * periods(first, last, per), currency)
        junes = [date(year, 6, 30) for year in range(first.year, last.year + 1)]
        due = [each.due_on for each in worth.schedule]
        assert due == [*(june for june in junes if first <= june < last), last]
        for each in worth.schedule:
            whole = each.due_on in junes and first <= date(each.due_on.year - 1, 7, 1)
            assert each.amount.amount == rate or not (whole and per is PayPeriod.YEAR)


@pytest.mark.parametrize("currency", DECIMALS)
def test_instalments_and_wage_shares_add_up_across_month_ends(currency):
    random = Random(currency)
    for _ in range(40):
        (first, last), whole = some_period(random), amount_in(currency, random)
        move = {"starts": str(first), "ends": str(last), "currency": currency}
        count, months = random.randint(1, 14), random.choice([1, 5, 12])
        even = lines.Instalments(None, whole, count, months)
        worth = Valuation(terms("PERMANENT", even, **move), Leg.CLUB)
        check_adds_up(worth, Fraction(whole), currency)
        due = [months_after(first, months * index) for index in range(count)]
        assert [each.due_on for each in worth.schedule] == due
        percent = Decimal(random.randint(0, 1_000_000)) / 10_000
        worth = Valuation(terms("LOAN", lines.WageShare(percent, whole), **move), Leg.CLUB)
        exact = Fraction(whole) * Fraction(percent) / 100 * periods(first, last, "YEAR")
        check_adds_up(worth, exact, currency)


def test_a_january_signing_earns_exactly_his_salary_in_each_whole_season():
    worth = Valuation(contract(starts="2027-01-10", ends="2029-06-30"), Leg.PERSONAL)
    assert worth.seasons == [
        SeasonTotal("2026/27", eur("471232.88")),
        SeasonTotal("2027/28", eur(MILLION)),
        SeasonTotal("2028/29", eur(MILLION)),
    ]


def test_a_dated_salary_is_paid_for_its_part_of_the_contract():
    early = lines.Salary(TEN, PayPeriod.MONTH, starts_on=day("2020-01-01"), ends_on=TODAY)
    late = lines.Salary(HUNDRED, PayPeriod.YEAR, net=True, starts_on=day("2027-07-01"))
    offered = terms("FREE", early, late, starts="2026-11-11", ends="2029-06-30")
    assert Valuation(offered.checked(Leg.PERSONAL), Leg.PERSONAL).guaranteed == eur(220)
    assert (offered.yearly_pay, offered.yearly_salary) == (120, 120)
    net = terms("FREE", late, starts="2027-07-01")
    assert (net.yearly_pay, net.yearly_salary) == (100, None)


def test_a_salary_must_touch_the_contract():
    def checked(**dates):
        salary = lines.Salary(TEN, PayPeriod.YEAR, **{k: day(v) for k, v in dates.items()})
        return contract(salary).checked(Leg.PERSONAL)

    assert checked(starts_on="2031-06-30") and checked(ends_on="2027-01-20")
    for dates in ({"starts_on": "2031-07-01"}, {"ends_on": "2027-01-19"}):
        with refused("INVALID", "terms.lines.1.salary.startsOn", saying="outside"):
            checked(**dates)


def test_an_agents_fee_is_shown_apart():
    his = lines.AgentFee(TEN, Side.PROFESSIONAL)
    clubs = lines.AgentFee(HUNDRED, Side.ACQUIRING_CLUB, TODAY)
    worth = Valuation(terms("FREE", his, clubs, starts="2027-07-01"), Leg.PERSONAL)
    assert (worth.maximum, worth.schedule, worth.not_valued) == (eur(0), [], [])
    assert worth.agent_fees == [
        ScheduledPayment(day("2027-07-01"), eur(10), Side.PROFESSIONAL, None),
        ScheduledPayment(TODAY, eur(100), Side.ACQUIRING_CLUB, None),
    ]


def test_payments_with_no_date_have_no_season():
    assert Valuation(fee(1), Leg.CLUB).seasons == [SeasonTotal(None, eur(MILLION))]


@pytest.mark.parametrize("currency", DECIMALS)
def test_a_present_value_discounts_by_actual_days_over_365(currency):
    random = Random(currency)
    for _ in range(30):
        percent = Decimal(random.randint(0, 3_000)) / 100
        waits = random.choices([-40, 0, 1, 365, 366, random.randint(2, 4_000)], k=5)
        paid = [Payment(amount_in(currency, random), TODAY + timedelta(wait)) for wait in waits]
        offered = terms("PERMANENT", lines.Instalments(tuple(paid)), currency=currency)
        expected = sum(
            float(each.amount) / (1 + float(percent) / 100) ** (max(wait, 0) / 365)
            for each, wait in zip(paid, waits, strict=True)
        )
        found = Valuation(offered, Leg.CLUB).present_value(percent, TODAY)
        assert found.currency == currency
        assert abs(float(found.amount) - expected) < 0.51 / 10 ** DECIMALS[currency]


def test_the_largest_sum_is_discounted_to_the_cent():
    offered = terms("PERMANENT", lines.FixedFee(Decimal(10**15), day("2028-01-10")))
    assert Valuation(offered, Leg.CLUB).present_value(TEN, TODAY) == eur("909090909090909.09")


def test_only_a_bid_with_no_start_is_taken_to_start_on_the_day():
    two = lines.Instalments(None, Decimal(242), 2)
    assert Valuation(terms("PERMANENT", two), Leg.CLUB).present_value(TEN, TODAY) == eur(231)
    started = terms("PERMANENT", two, starts="2026-01-10")
    assert Valuation(started, Leg.CLUB).present_value(TEN, TODAY) == eur(242)
    lent = loan(lines.WageShare(TEN, MILLION), lines.LoanFee(TEN), starts=None)
    assert Valuation(lent, Leg.CLUB).present_value(TEN, TODAY) == eur(10)
    assert Valuation(contract(starts=None), Leg.PERSONAL).present_value(TEN, TODAY) == eur(0)


def test_a_present_value_needs_a_sensible_rate_and_day():
    worth = Valuation(terms("PERMANENT", lines.Instalments(None, TEN, 2)), Leg.CLUB)
    for percent in ("-1", "100.01", "1.00001"):
        with refused("INVALID", "ratePercent"):
            worth.present_value(Decimal(percent), TODAY)
    with refused("INVALID", "on"):
        worth.present_value(TEN, date.max)
