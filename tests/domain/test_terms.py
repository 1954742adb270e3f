from dataclasses import replace
from decimal import Decimal
from itertools import product
from uuid import UUID

import pytest

from app.domain import lines
from app.domain.lines import LINE_KINDS, PurchaseKind, SellOnBasis
from app.domain.payments import Payment, PayPeriod
from app.domain.terms import same_move
from app.domain.words import DealType, Leg, Side
from tests.domain.notation import contract, day, fee, free, loan, refused, terms

TEN, ANY = Decimal(10), " ".join(DealType)
JUNE, JULY = day("2027-06-01"), day("2027-07-01")
HOMES = [
    (lines.FixedFee(TEN), "CLUB", "PERMANENT"),
    (lines.Instalments(total=TEN, count=2), "CLUB", "PERMANENT"),
    (lines.Compensation(TEN), "CLUB", "PERMANENT"),
    (lines.PlayerExchange(UUID(int=7), TEN), "CLUB", ANY),
    (lines.AddOn(TEN, "Each goal"), "CLUB PERSONAL", ANY),
    (lines.SellOn(TEN, SellOnBasis.FEE), "CLUB", ANY),
    (lines.LoanFee(TEN), "CLUB", "LOAN"),
    (lines.WageShare(TEN, TEN), "CLUB", "LOAN"),
    (lines.PurchaseClause(TEN, PurchaseKind.OPTION), "CLUB", "LOAN"),
    (lines.RecallClause(), "CLUB", "LOAN"),
    (lines.MatchingRight(), "CLUB", ANY),
    (lines.BuyBack((lines.Price(TEN),)), "CLUB", "PERMANENT"),
    (lines.AgentFee(TEN, Side.PROFESSIONAL), "PERSONAL", ANY),
    (lines.Salary(TEN, PayPeriod.WEEK), "PERSONAL", ANY),
    (lines.SigningBonus(TEN), "PERSONAL", ANY),
    (lines.ReleaseClause(TEN), "PERSONAL", "PERMANENT FREE RENEWAL"),
    (lines.Other("A flat", TEN), "CLUB PERSONAL", ANY),
]
SAMPLES = {line.key: line for line, _, _ in HOMES}


def checked(*items):
    """The last of the lines as it is stored, on a leg and in a deal where they belong."""
    deal_type, leg = min(items[0].deal_types), min(items[0].legs)
    return terms(deal_type, *items).checked(leg).lines[-1]


def payments(count, amount=TEN):
    return lines.Instalments((Payment(amount, JUNE),) * count)


@pytest.mark.parametrize(("line", "legs", "deal_types"), HOMES, ids=SAMPLES)
def test_a_line_on_the_wrong_leg_or_deal_type_is_refused_by_name(line, legs, deal_types):
    assert SAMPLES.keys() == LINE_KINDS.keys()
    for leg, deal_type in product(Leg, DealType):
        offered = terms(deal_type, line)
        if leg in legs.split() and deal_type in deal_types.split():
            assert offered.checked(leg) == offered
        else:
            with refused("LINE_NOT_ALLOWED", f"terms.lines.0.{line.key}"):
                offered.checked(leg)


@pytest.mark.parametrize("key", SAMPLES)
def test_a_line_may_be_repeated_unless_two_would_contradict_each_other(key):
    line = SAMPLES[key]
    if key in ("wageShare", "purchaseClause", "releaseClause", "buyBack"):
        with refused("INVALID", f"terms.lines.1.{key}"):
            checked(line, line)
    elif key == "playerExchange":
        with refused("INVALID", f"terms.lines.1.{key}.professionalId"):
            checked(line, line)
        another = replace(line, professional_id=UUID(int=8))
        assert checked(line, SAMPLES["addOn"], another) == another
    else:
        assert checked(line, line) == line


def test_a_loan_holds_a_wage_share_beside_a_purchase_clause():
    assert checked(SAMPLES["wageShare"], SAMPLES["purchaseClause"]) == SAMPLES["purchaseClause"]


@pytest.mark.parametrize(
    ("key", "name", "field"),
    [
        *((key, "amount", "amount") for key, line in SAMPLES.items() if hasattr(line, "amount")),
        ("instalments", "total", "total"),
        ("playerExchange", "value", "value"),
        ("wageShare", "yearly_wage", "yearlyWage"),
    ],
)
def test_every_amount_is_held_to_the_currencys_decimals(key, name, field):
    assert str(getattr(checked(SAMPLES[key]), name)) == "10.00"
    with refused("INVALID", f"terms.lines.0.{key}.{field}"):
        checked(replace(SAMPLES[key], **{name: Decimal("0.001")}))


@pytest.mark.parametrize(
    ("key", "name", "field", "valid", "invalid"),
    [
        ("instalments", "count", "count", (1, 120), (0, 121)),
        ("instalments", "every_months", "everyMonths", (1, 60), (0, 61)),
        ("addOn", "times", "times", (1, 1000), (0, 1001)),
        ("addOn", "trigger", "trigger", ("A cap",), (" ",)),
        ("other", "description", "description", ("A car",), ("",)),
        ("other", "amount", "amount", (None,), (-TEN,)),
        *(
            (key, "percent", "percent", (0, 100, Decimal("1e-4")), (-1, 101, Decimal("1e-5")))
            for key in ("sellOn", "wageShare")
        ),
    ],
)
def test_a_lines_figures_are_bounded(key, name, field, valid, invalid):
    for figure in valid:
        assert getattr(checked(replace(SAMPLES[key], **{name: figure})), name) == figure
    for figure in invalid:
        with refused("INVALID", f"terms.lines.0.{key}.{field}"):
            checked(replace(SAMPLES[key], **{name: figure}))


@pytest.mark.parametrize("key", ["recallClause", "releaseClause"])
def test_a_clauses_period_runs_forwards(key):
    assert checked(replace(SAMPLES[key], starts_on=JUNE, ends_on=JUNE)).ends_on == JUNE
    with refused("INVALID", f"terms.lines.0.{key}.endsOn"):
        checked(replace(SAMPLES[key], starts_on=JULY, ends_on=JUNE))


def test_a_conditional_obligation_states_its_condition():
    clause = lines.PurchaseClause(TEN, PurchaseKind.CONDITIONAL_OBLIGATION)
    assert checked(replace(clause, condition="Promotion")).condition == "Promotion"
    with refused("INVALID", "terms.lines.0.purchaseClause.condition"):
        checked(clause)


@pytest.mark.parametrize(
    "line",
    [
        lines.Instalments(),
        lines.Instalments(total=TEN),
        lines.Instalments(count=2),
        replace(payments(1), total=TEN, count=2),
        replace(payments(1), every_months=6),
    ],
)
def test_instalments_are_either_dated_payments_or_an_even_split(line):
    with refused("INVALID", "terms.lines.0.instalments"):
        checked(line)


def test_a_line_holds_from_1_to_120_exact_payments():
    assert checked(payments(120)) == payments(120)
    assert str(checked(payments(1)).payments[0].amount) == "10.00"
    for count in (0, 121):
        with refused("INVALID", "terms.lines.0.instalments.payments"):
            checked(payments(count))
    with refused("INVALID", "terms.lines.0.instalments.payments.0.amount"):
        checked(payments(1, -TEN))


@pytest.mark.parametrize(
    ("field", "valid", "invalid"),
    [
        ("currency", fee(currency="eur"), fee(currency="EURO")),
        ("endsOn", loan(ends="2027-01-20"), loan(ends="2027-01-19")),
        ("endsOn", loan(ends="2057-01-20"), loan(ends="2058-01-20")),
        ("lines", loan(*[SAMPLES["loanFee"]] * 100), loan(*[SAMPLES["loanFee"]] * 101)),
        ("conditions", fee(conditions=("Medical",) * 20), fee(conditions=("Medical",) * 21)),
        ("conditions", fee(ends="2030-06-30"), fee(conditions=("Medical", " "))),
    ],
)
def test_an_offer_has_a_currency_and_a_bounded_shape(field, valid, invalid):
    assert valid.checked(Leg.CLUB) == replace(valid, currency="EUR")
    with refused("INVALID", f"terms.{field}"):
        invalid.checked(Leg.CLUB)


def test_unsent_terms_are_previewed_on_the_leg_that_they_were_written_for():
    unsent = (fee(), loan(), contract(SAMPLES["addOn"]), terms("FREE"))
    assert [each.likely_leg for each in unsent] == ["CLUB", "CLUB", "PERSONAL", "PERSONAL"]


def test_salaries_add_up_to_a_yearly_figure():
    assert terms("FREE", *(lines.Salary(TEN, per) for per in PayPeriod)).yearly_salary == 650
    assert fee().yearly_salary is None


@pytest.mark.parametrize(
    ("club", "personal", "same"),
    [
        (fee(), contract(), True),
        (fee(starts="2027-01-20", ends="2029-06-30"), contract(), True),
        (fee(starts="2027-01-21"), contract(), False),
        (fee(), free(), False),
        (loan(), loan(), True),
        (loan(), loan(ends="2027-05-31"), False),
    ],
)
def test_the_legs_match_in_type_start_date_and_a_loans_end_date(club, personal, same):
    assert same_move(club, personal) is same
