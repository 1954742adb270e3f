"""The largest and smallest of everything that may be sent still gives an answer."""

from decimal import Decimal
from uuid import UUID

import pytest

from app.domain import lines
from app.domain.finance.budget import budget
from app.domain.finance.cost import yearly_cost
from app.domain.finance.flows import BudgetedDeal, BudgetStage, flows_of
from app.domain.finance.solidarity import estimate
from app.domain.payments import PayPeriod
from app.domain.regulations.book import SHIPPED, Regulation, Rule, RuleBook
from app.domain.regulations.cases import Case, Entrant, PastMove, Player
from app.domain.regulations.checks import warnings
from app.domain.training import Spell
from app.domain.valuation import Valuation
from app.domain.words import Leg, Side
from tests.domain.finance.samples import into, rate
from tests.domain.notation import day, terms

MOST = Decimal(10**15)
FIRST, LAST = "1900-01-01", "2199-12-31"
PERIODS = [(FIRST, FIRST), (FIRST, "1930-12-31"), ("2169-01-01", LAST), (LAST, LAST)]


@pytest.mark.parametrize(("starts", "ends"), PERIODS)
def test_the_largest_sums_on_the_furthest_days(starts, ends):
    move = {"starts": starts, "ends": ends, "currency": "KWD"}
    fees = lines.Instalments(None, MOST, 120, 60), *[lines.AddOn(MOST, "A cap", 1_000)] * 99
    club = terms("PERMANENT", *fees, **move).checked(Leg.CLUB)
    personal = terms("PERMANENT", lines.Salary(MOST, PayPeriod.WEEK), **move).checked(Leg.PERSONAL)
    worth, legs = Valuation(club, Leg.CLUB), {Leg.CLUB: club, Leg.PERSONAL: personal}
    assert worth.maximum.amount == 99_001 * MOST
    assert worth.present_value(Decimal(0), day(FIRST)).amount == MOST
    assert 0 <= worth.present_value(Decimal(100), day(FIRST)).amount < MOST
    for figure in ("1e-9", "1e9"):
        converter, fee = into("EUR", rate("KWD", figure=figure)), MOST * Decimal(figure)
        assert sum(each.fee.amount for each in yearly_cost(legs, converter).seasons) == fee
    deal = BudgetedDeal(UUID(int=2), True, BudgetStage.AGREED, None, None, legs, None)
    seasons = budget([([flows_of(deal)], 1)], None, day(FIRST))
    assert sum(line.fees_out.amount for line in seasons) == MOST


@pytest.mark.parametrize(("starts", "ends"), PERIODS)
@pytest.mark.parametrize("largest", [False, True])
def test_the_furthest_figures_that_an_admin_may_set(starts, ends, largest):
    def extreme(name):
        most = 100 if name.endswith("Percent") else MOST if name.endswith("Usd") else 200
        return Decimal(most * largest)

    changes = [
        Regulation(None, each.rule, None, None, True, {n: extreme(n) for n in each.figures})
        for each in SHIPPED
    ]
    book = RuleBook(RuleBook([]).amended(change, day(FIRST)) for change in changes)
    owner, buyer = Entrant(UUID(int=1), "ES", None), Entrant(UUID(int=2), "IT", None)
    training = (Spell("Academy", day(FIRST), day(LAST), owner.id),)
    person = Player(UUID(int=3), born_on=day(starts), training=training, club_id=owner.id)
    moves = [PastMove(person.id, day(starts), None, owner.id)]
    for deal_type in ("LOAN", "PERMANENT"):
        agent = lines.AgentFee(MOST, Side.PROFESSIONAL)
        offered = terms(deal_type, agent, lines.Other("Fee", MOST), starts=starts, ends=ends)
        case = Case(offered, Leg.CLUB, day(starts), person, owner, buyer, moves)
        case.converter = into("EUR", rate("USD", figure="1e9"))
        broken = {warning.rule for warning in warnings(case, book)}
        assert {Rule.AGENT_FEE_CAP, Rule.BRIDGE_TRANSFER} <= broken
        assert (Rule.SQUAD_SIZE in broken) is not largest
    figures = book.figures(Rule.SOLIDARITY, day(starts), None)
    found = estimate(Valuation(offered, Leg.CLUB), day(starts), training, figures, day(starts))
    assert (found.most.amount, found.total.amount) == (MOST * largest, 0)
