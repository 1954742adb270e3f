from dataclasses import astuple
from decimal import Decimal
from uuid import UUID

import pytest

from app.domain import lines
from app.domain.differences import changes
from app.domain.lines import PurchaseKind, SellOnBasis
from app.domain.payments import Payment, PayPeriod
from app.domain.valuation import Valuation
from app.domain.words import Leg
from tests.domain.notation import day, eur, fee, loan, terms

TEN, HUNDRED = Decimal(10), Decimal(100)
MAY, JUNE = day("2027-05-01"), day("2027-06-01")
START, END = "2027-01-20", "2027-06-30"
EXCHANGE = lines.PlayerExchange(UUID(int=7), HUNDRED)


def purchase(kind, *more):
    return lines.PurchaseClause(HUNDRED, PurchaseKind(kind), *more)


def schedule(offered):
    payments = Valuation(offered, Leg.CLUB).schedule
    return [(each.due_on and str(each.due_on), each.amount.amount) for each in payments]


def test_the_maximum_is_the_sum_of_what_is_guaranteed_contingent_and_in_kind():
    sell_on = lines.SellOn(TEN, SellOnBasis.FEE)
    offered = terms("PERMANENT", lines.FixedFee(TEN), EXCHANGE, lines.AddOn(TEN, "Cap", 3), sell_on)
    worth = Valuation(offered, Leg.CLUB)
    assert (worth.guaranteed, worth.contingent, worth.in_kind) == (eur(10), eur(30), eur(100))
    assert (worth.maximum, worth.not_valued, worth.terms) == (eur(140), [sell_on], offered)


@pytest.mark.parametrize(
    ("line", "guaranteed", "contingent"),
    [
        (purchase("OBLIGATION"), 100, 0),
        (purchase("OPTION"), 0, 100),
        (purchase("CONDITIONAL_OBLIGATION"), 0, 100),
        (lines.AddOn(TEN, "Cap"), 0, 10),
        (lines.Other("A flat", TEN), 10, 0),
        (lines.WageShare(Decimal(50), Decimal(36_500)), 8_100, 0),
    ],
)
def test_a_line_is_guaranteed_only_if_it_must_be_paid(line, guaranteed, contingent):
    worth = Valuation(loan(line), Leg.CLUB)
    assert (worth.guaranteed, worth.contingent) == (eur(guaranteed), eur(contingent))


@pytest.mark.parametrize(
    "offered",
    [
        loan(lines.WageShare(HUNDRED)),
        loan(lines.Other("A flat")),
        loan(lines.RecallClause()),
        loan(lines.Salary(TEN, PayPeriod.YEAR), starts=None),
        loan(lines.Salary(TEN, PayPeriod.YEAR), ends=None),
    ],
)
def test_a_line_with_no_figure_or_pay_with_no_period_is_not_valued(offered):
    assert Valuation(offered, Leg.CLUB).not_valued == list(offered.lines)


def test_the_acquiring_club_pays_the_other_side_of_the_leg():
    for leg, payee in ((Leg.CLUB, "OWNING_CLUB"), (Leg.PERSONAL, "PROFESSIONAL")):
        (payment,) = Valuation(fee(), leg).schedule
        assert (payment.payer, payment.payee) == ("ACQUIRING_CLUB", payee)


def test_payments_are_scheduled_by_date_and_fall_on_the_start_date_unless_dated():
    dated = lines.Instalments((Payment(HUNDRED, MAY), Payment(HUNDRED)))
    offered = terms(
        "PERMANENT", lines.FixedFee(TEN, JUNE), dated, lines.FixedFee(TEN), starts=START
    )
    assert schedule(offered) == [(START, 100), (START, 10), (str(MAY), 100), (str(JUNE), 10)]


def test_with_no_start_date_undated_payments_come_first():
    offered = terms("PERMANENT", lines.FixedFee(TEN, JUNE), lines.Instalments(None, HUNDRED, 2))
    assert schedule(offered) == [(None, 50), (None, 50), (str(JUNE), 10)]


@pytest.mark.parametrize(("months", "second"), [(None, "2028-01-20"), (6, "2027-07-20")])
def test_even_instalments_are_a_year_apart_unless_stated(months, second):
    offered = terms("PERMANENT", lines.Instalments(None, HUNDRED, 2, months), starts=START)
    assert schedule(offered) == [(START, 50), (second, 50)]


def test_an_obligation_falls_due_by_its_deadline_or_at_the_loans_end():
    assert schedule(loan(purchase("OBLIGATION", None, MAY))) == [(str(MAY), 100)]
    assert schedule(loan(purchase("OBLIGATION"))) == [(END, 100)]


@pytest.mark.parametrize(
    ("per", "rate", "ends", "payments"),
    [
        ("WEEK", 700, "2027-01-01", [("2027-01-01", 100)]),
        ("WEEK", 700, "2028-01-10", [("2027-06-30", 18_100), ("2028-01-10", 19_400)]),
        ("MONTH", 2_800, "2027-02-07", [("2027-02-07", 3_500)]),
        ("MONTH", 2_900, "2028-02-01", [("2027-06-30", 17_400), ("2028-02-01", 20_400)]),
        ("YEAR", 36_500, "2028-01-10", [("2027-06-30", 18_100), ("2028-01-10", 19_400)]),
        (
            "YEAR",
            36_500,
            "2028-12-31",
            [("2027-06-30", 18_100), ("2028-06-30", 36_500), ("2028-12-31", 18_400)],
        ),
    ],
)
def test_pay_runs_by_whole_periods_then_days_and_is_scheduled_by_season(per, rate, ends, payments):
    salary = lines.Salary(Decimal(rate), PayPeriod(per))
    assert schedule(loan(salary, starts="2027-01-01", ends=ends)) == payments


@pytest.mark.parametrize(
    ("line", "stated", "unstated"),
    [
        (lines.FixedFee(TEN), ["Fixed fee", "EUR 10", "start date"], []),
        (lines.LoanFee(TEN, MAY), ["Loan fee", str(MAY)], []),
        (lines.Instalments(None, TEN, 2), ["EUR 10.00", "2 instalments"], []),
        (lines.Instalments(None, TEN, 1), ["1 instalment"], ["instalments"]),
        (EXCHANGE, ["EUR 100"], []),
        (lines.AddOn(TEN, "Each cap"), ["EUR 10", "Each cap"], ["times"]),
        (lines.AddOn(TEN, "Each cap", 2), ["2 times"], []),
        (lines.SellOn(TEN, SellOnBasis.PROFIT), ["10%", "profit", "nor executes"], []),
        (lines.SellOn(TEN, SellOnBasis.FEE, "Sold abroad"), ["Sold abroad"], []),
        (lines.WageShare(TEN), ["10%"], []),
        (lines.WageShare(TEN, HUNDRED), ["10%", "EUR 100"], []),
        (purchase("OPTION"), ["Option", "EUR 100"], []),
        (purchase("CONDITIONAL_OBLIGATION", "Promotion", MAY), ["Promotion", str(MAY)], []),
        (lines.RecallClause(), ["recall"], []),
        (
            lines.ReleaseClause(TEN, starts_on=MAY, ends_on=JUNE),
            ["EUR 10", f"from {MAY}", f"until {JUNE}"],
            [],
        ),
        (lines.Salary(TEN, PayPeriod.WEEK), ["EUR 10", "week"], []),
        (lines.Other("A flat"), ["A flat"], []),
        (lines.Other("A flat", TEN), ["A flat", "EUR 10"], []),
    ],
)
def test_a_lines_summary_states_what_it_holds_and_nothing_that_it_lacks(line, stated, unstated):
    summary = line.summary(loan())
    assert [fact for fact in (*stated, *unstated, "None") if fact in summary] == stated


def test_an_offer_shows_what_changed_in_the_move_and_its_conditions():
    before = terms("LOAN", ends=END, conditions=("Medical", "Visa"))
    after = terms("PERMANENT", starts=START, currency="GBP", conditions=("Visa", "Promotion"))
    assert list(map(astuple, changes(before, after))) == [
        ("dealType", "LOAN", "PERMANENT"),
        ("currency", "EUR", "GBP"),
        ("startsOn", None, START),
        ("endsOn", END, None),
        ("conditions", "Medical", None),
        ("conditions", None, "Promotion"),
    ]


def test_an_offer_shows_the_lines_that_were_changed_added_and_dropped():
    kept, low, high = (lines.FixedFee(Decimal(amount)) for amount in (1, 2, 3))
    flat = lines.Other("A flat")
    before = terms("PERMANENT", low, kept, flat)
    after = terms("PERMANENT", kept, high, EXCHANGE)
    assert list(map(astuple, changes(before, after))) == [
        ("fixedFee", low.summary(before), high.summary(after)),
        ("playerExchange", None, EXCHANGE.summary(after)),
        ("other", flat.summary(before), None),
    ]
