from uuid import uuid4

import pytest

from app.domain.language import Language
from app.domain.lines import PlayerExchange
from app.domain.templates import checked_template, standard_templates
from app.domain.words import Leg
from tests.domain.notation import MILLION, day, fee, refused, terms


@pytest.mark.parametrize(("today", "year"), [("2027-06-30", 2027), ("2027-07-01", 2028)])
def test_the_standard_loan_ends_with_the_season_and_the_pre_contract_follows_it(today, year):
    sale, loan, pre_contract = standard_templates(day(today), Language.ENGLISH)
    assert [each.leg for each in (sale, loan, pre_contract)] == ["CLUB", "CLUB", "PERSONAL"]
    assert (loan.terms.starts_on, loan.terms.ends_on) == (day(today), day(f"{year}-06-30"))
    assert pre_contract.terms.starts_on == day(f"{year}-07-01")
    assert pre_contract.terms.ends_on == day(f"{year + 3}-06-30")


def test_a_template_is_checked_as_an_offer_is_and_names_no_player():
    with refused("LINE_NOT_ALLOWED", "terms.lines.0.fixedFee"):
        checked_template(uuid4(), "Sale", Leg.PERSONAL, fee())
    with refused("INVALID", "name"):
        checked_template(uuid4(), " ", Leg.CLUB, fee())
    with refused("INVALID", "terms.lines.0.playerExchange"):
        swap = terms("PERMANENT", PlayerExchange(uuid4(), MILLION))
        checked_template(uuid4(), "Swap", Leg.CLUB, swap)
