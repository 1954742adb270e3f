from decimal import Decimal
from random import Random
from uuid import UUID

import pytest

from app.domain import lines
from app.domain.finance.cost import Cost, yearly_cost
from app.domain.payments import PayPeriod
from app.domain.valuation import Valuation
from app.domain.words import Leg, Side
from tests.domain.finance.samples import DECIMALS, amount_in, into, rate, some_period
from tests.domain.notation import MILLION, contract, day, eur, fee, loan, terms

JULY = "2027-07-01"


def cost(club=None, personal=None, converter=None):
    legs = {leg: each for leg, each in ((Leg.CLUB, club), (Leg.PERSONAL, personal)) if each}
    return yearly_cost(legs, converter or into("EUR"))


def millions(fee, pay, season=None):
    return Cost(eur(Decimal(fee) * MILLION), eur(Decimal(pay) * MILLION), season)


def test_the_fee_is_spread_over_five_years_at_most():
    found = cost(fee(100), contract(starts=JULY, ends="2034-06-30"))
    assert (found.per_year, found.per_year.total) == (millions(20, 1), eur(21 * MILLION))
    assert found.seasons[4:] == [
        millions(20, 1, "2031/32"),
        millions(0, 1, "2032/33"),
        millions(0, 1, "2033/34"),
    ]
    assert (found.pay_is_net, found.rates) == (False, [])


def test_players_in_exchange_and_bonuses_count_and_add_ons_and_agents_do_not():
    swap, add_on = lines.PlayerExchange(UUID(int=1), 4 * MILLION), lines.AddOn(MILLION, "A cap")
    bonus = lines.SigningBonus(MILLION, day("2028-08-01"))
    agent = lines.AgentFee(MILLION, Side.ACQUIRING_CLUB)
    found = cost(
        terms("PERMANENT", *fee(2).lines, swap, add_on),
        contract(bonus, agent, add_on, starts=JULY, ends="2029-06-30"),
    )
    assert found.per_year == millions(3, "1.5")
    assert found.seasons == [millions(3, 1, "2027/28"), millions(3, 2, "2028/29")]


def test_a_short_loan_costs_its_fee_and_wage_share_and_not_the_later_purchase():
    obligation = lines.PurchaseClause(30 * MILLION, lines.PurchaseKind.OBLIGATION)
    club = loan(lines.LoanFee(MILLION), lines.WageShare(Decimal(50), Decimal(730)), obligation)
    assert cost(club, loan()).per_year == Cost(eur(MILLION), eur(162))


def test_with_no_personal_terms_pay_is_unknown():
    found = cost(fee(8, starts=JULY, ends="2031-06-30")).per_year
    assert (found, found.total) == (Cost(eur(2 * MILLION), None), None)


def test_a_net_salary_is_flagged():
    net = lines.Salary(MILLION, PayPeriod.YEAR, net=True)
    assert cost(personal=contract(net)).pay_is_net


def test_it_needs_both_dates_and_a_rate_for_each_leg():
    pounds, personal = fee(8, currency="GBP"), contract(starts=JULY)
    assert cost(fee(starts=JULY)) is cost(fee(ends=JULY)) is cost(pounds, personal) is None
    found = cost(pounds, personal, into("EUR", rate()))
    assert (found.per_year, found.rates) == (millions("2.5", 1), [rate()])
    assert cost(pounds, personal, into("GBP", rate())).per_year.pay.amount == 800_000


@pytest.mark.parametrize("currency", DECIMALS)
def test_the_seasons_add_up_to_the_fee_and_the_pay(currency):
    random = Random(currency)
    for _ in range(40):
        (first, last), price = some_period(random), amount_in(currency, random)
        move = {"starts": str(first), "ends": str(last), "currency": currency}
        salary = lines.Salary(amount_in(currency, random), random.choice(list(PayPeriod)))
        personal = terms("PERMANENT", salary, lines.SigningBonus(price), **move)
        club = terms("PERMANENT", lines.Instalments(None, price, 3), currency=currency)
        seasons = cost(club, personal, into(currency)).seasons
        fees, pay = ([getattr(each, part).amount for each in seasons] for part in ("fee", "pay"))
        assert (sum(fees), sum(pay)) == (price, Valuation(personal, Leg.PERSONAL).guaranteed.amount)
        assert min(fees + pay) >= 0
        assert sum(map(bool, fees)) <= 6
