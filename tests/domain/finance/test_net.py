from decimal import Decimal

import pytest

from app.domain import lines
from app.domain.finance.net import (
    Deduction,
    DeductionBase,
    Gross,
    checked_deductions,
    net_statement,
)
from app.domain.money import Money
from app.domain.valuation import Valuation
from app.domain.words import Leg
from tests.domain.notation import eur, refused, terms

WORTH = Valuation(
    terms("PERMANENT", lines.FixedFee(Decimal(200)), lines.AddOn(Decimal(50), "A cap")), Leg.CLUB
)
OF_GROSS = Deduction("Agent", percent=Decimal(10))
OF_REST = Deduction("Tax", percent=Decimal(10), of=DeductionBase.REMAINDER)


def steps(*deductions):
    statement = net_statement(WORTH, deductions)
    assert [step.deduction for step in statement.steps] == list(deductions)
    assert (statement.gross, statement.net) == (eur(200), statement.steps[-1].remainder)
    return [(step.amount, step.remainder) for step in statement.steps]


def test_deductions_apply_in_order():
    assert steps(Deduction("Owed", eur(50)), OF_GROSS, OF_REST) == [
        (eur(50), eur(150)),
        (eur(20), eur(130)),
        (eur(13), eur(117)),
    ]


def test_a_statement_can_start_from_the_maximum():
    assert net_statement(WORTH, [], Gross.MAXIMUM).net == eur(250)


def test_a_loss_is_shown_and_earns_no_negative_deduction():
    assert steps(Deduction("Owed", eur(300)), OF_REST)[1] == (eur(0), eur(-100))


def test_after_a_sum_in_another_currency_what_remains_is_unknown():
    pounds = Deduction("Owed", Money(Decimal(1), "GBP"))
    assert steps(pounds, OF_GROSS, OF_REST) == [(None, None), (eur(20), None), (None, None)]


def test_a_statement_holds_twenty_tidied_deductions():
    untidy = Deduction(" Owed ", Money(Decimal(1), "eur"))
    assert checked_deductions([untidy] * 20) == (Deduction("Owed", eur(1)),) * 20
    with refused("INVALID", "deductions"):
        checked_deductions([untidy] * 21)


@pytest.mark.parametrize(
    ("bad", "field"),
    [
        (Deduction("Neither"), ""),
        (Deduction("Both", eur(1), Decimal(1)), ""),
        (Deduction("Tax", percent=Decimal(101)), ".percent"),
        (Deduction("Owed", eur("0.001")), ".amount.amount"),
        (Deduction(" ", eur(1)), ".label"),
    ],
)
def test_a_bad_deduction_is_named(bad, field):
    with refused("INVALID", f"deductions.1{field}"):
        checked_deductions([OF_GROSS, bad])
