from dataclasses import replace
from decimal import Decimal
from uuid import UUID

import pytest

from app.domain import lines
from app.domain.finance.solidarity import estimate
from app.domain.regulations.book import Rule, RuleBook
from app.domain.terms import Solidarity
from app.domain.training import Spell, checked_training
from app.domain.valuation import Valuation
from app.domain.words import Leg
from tests.domain.notation import MILLION, day, eur, fee, loan, refused

TODAY = day("2027-01-10")
FIGURES = RuleBook([]).figures(Rule.SOLIDARITY, TODAY, None)


def spell(first, last, name="Academy"):
    return Spell(name, day(first), day(last))


def estimated(offered, *spells, born="2000-12-31"):
    return estimate(Valuation(offered, Leg.CLUB), day(born), spells, FIGURES, TODAY)


@pytest.mark.parametrize(
    ("first", "last", "share"),
    [
        ("2005-01-01", "2026-12-31", 500_000),
        ("2012-01-01", "2012-12-31", 25_000),
        ("2015-01-01", "2015-12-31", 25_000),
        ("2016-01-01", "2016-12-31", 50_000),
        ("2016-01-01", "2016-07-01", 25_000),
        ("2023-12-31", "2024-12-31", "136.99"),
    ],
)
def test_each_calendar_year_from_his_12th_to_his_23rd_birthday_earns_by_days(first, last, share):
    found = estimated(fee(10), spell(first, last))
    assert (found.total, found.most) == (eur(share), eur(500_000))


def test_a_spell_outside_those_years_or_an_unknown_birth_date_earns_nothing():
    outside = spell("2005-01-01", "2011-12-31"), spell("2024-01-01", "2026-12-31")
    assert estimated(fee(), *outside).shares == []
    assert estimated(fee(), spell("2012-01-01", "2020-12-31"), born=None).shares == []


@pytest.mark.parametrize(("starts", "days"), [(None, 9), ("2027-02-01", 31)])
def test_training_counts_until_the_day_before_the_move(starts, days):
    found = estimated(fee(73, starts=starts), spell("2027-01-01", "2030-06-30"), born="2007-01-01")
    assert found.total == eur(1_000 * days)


def test_the_shares_come_out_of_the_fee_or_on_top_of_it():
    spells = spell("2012-01-01", "2013-12-31"), spell("2016-01-01", "2017-12-31", "Town")
    included = estimated(fee(10), *spells)
    shares = [(each.spell, each.amount) for each in included.shares]
    assert shares == [(spells[0], eur(50_000)), (spells[1], eur(100_000))]
    assert (included.buyer_pays, included.seller_keeps) == (eur(10_000_000), eur(9_850_000))
    on_top = estimated(replace(fee(10), solidarity=Solidarity.ON_TOP), *spells)
    assert (on_top.buyer_pays, on_top.seller_keeps) == (eur(10_150_000), eur(10_000_000))


def test_the_fee_is_what_is_guaranteed_or_in_kind_and_is_not_wages():
    offered = loan(
        lines.LoanFee(MILLION),
        lines.PlayerExchange(UUID(int=1), 2 * MILLION),
        lines.WageShare(Decimal(50), MILLION),
        lines.AddOn(MILLION, "A cap"),
    )
    assert estimated(offered).fee == eur(3 * MILLION)


def test_spells_are_tidied_and_kept_oldest_first():
    early, late = spell("2012-01-01", "2012-01-01"), spell("2012-01-02", "2013-01-01")
    assert checked_training([replace(late, club_name=" Academy "), early]) == (early, late)


def test_a_player_has_thirty_spells_at_most_and_one_on_any_day():
    spells = [spell(f"{year}-01-01", f"{year}-12-31") for year in range(2000, 2031)]
    assert len(checked_training(spells[1:])) == 30
    for bad, field in (
        (spells, ""),
        ([spells[0], spell("2000-12-31", "2001-06-30")], ""),
        ([spells[0], spell("2002-01-01", "2001-01-01")], ".1.endsOn"),
        ([spell("2001-01-01", "2002-01-01", " ")], ".0.clubName"),
    ):
        with refused("INVALID", f"training{field}"):
            checked_training(bad)


def test_unknown_training_is_not_taken_to_mean_that_nothing_is_owed():
    unknown = estimated(fee(10))
    assert (unknown.total, unknown.seller_keeps, unknown.most) == (None, None, eur(500_000))
    assert unknown.buyer_pays == eur(10_000_000)
    assert estimated(fee(10), spell("2005-01-01", "2011-12-31")).total == eur(0)
