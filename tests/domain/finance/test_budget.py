from decimal import Decimal
from uuid import UUID

from app.domain import lines
from app.domain.deals import Clause
from app.domain.finance.budget import budget
from app.domain.finance.flows import (
    BudgetedDeal,
    BudgetStage,
    Payroll,
    flows_for_one_person,
    flows_on_file,
)
from app.domain.lines import PurchaseKind
from app.domain.words import Leg
from tests.domain.finance.samples import into, rate
from tests.domain.notation import MILLION, contract, day, fee, loan, terms, utc

JULY = "2027-07-01"


def deal(stage, club=None, personal=None, *, out=True, who=1, buyer=1, starts=None, **more):
    legs = {leg: each for leg, each in ((Leg.CLUB, club), (Leg.PERSONAL, personal)) if each}
    facts = BudgetStage(stage), more.get("clause"), day(starts), legs, more.get("held")
    return who, BudgetedDeal(UUID(int=buyer), out, *facts)


def held(starts, ends):
    return day(starts), day(ends)


def pay(starts, ends, salary=MILLION, currency="EUR", from_deal=False):
    return Payroll(from_deal, day(starts), day(ends), utc("2027-01-05"), salary, currency)


def table(*deals, on_file=(), converter=None, today="2027-01-10"):
    """Each line's fees in and out, then wages in and out, in millions."""

    def row(line):
        sums = line.fees_in, line.fees_out, line.wages_in, line.wages_out
        figures = " ".join(f"{(each.amount / MILLION).normalize():f}" for each in sums)
        return f"{line.season} {line.stage} {line.fees_in.currency} {figures}"

    people = [[each for whose, each in deals if whose == who] for who in dict(deals)]
    flows = [*map(flows_for_one_person, people), *([flows_on_file(each)] for each in on_file)]
    return list(map(row, budget([(each, 1) for each in flows], converter, day(today))))


def test_sums_are_split_by_season_certainty_and_direction():
    assert table(
        deal("REGISTERED", fee(5), out=False),
        deal("AGREED", fee(7), contract(starts=JULY, ends="2028-06-30"), who=2, starts=JULY),
        deal("AGREED", fee(2), who=3),
        deal("AGREED", fee(2), who=3),
        deal("OFFERED", fee(3), who=4),
        deal("OFFERED", who=5),
    ) == [
        "2026/27 OFFERED EUR 0 3 0 0",
        "2026/27 AGREED EUR 0 4 0 0",
        "2026/27 REGISTERED EUR 5 0 0 0",
        "2027/28 AGREED EUR 0 7 0 1",
    ]


def test_a_bid_with_no_start_counts_from_the_deals_and_is_not_due_again_each_season():
    thirds = terms("PERMANENT", lines.Instalments(None, 3 * MILLION, 3))
    assert table(deal("REGISTERED", thirds, starts="2027-01-10"), today="2028-07-01") == [
        "2028/29 REGISTERED EUR 0 1 0 0"
    ]


def test_an_undated_bid_counts_from_the_day_of_reading():
    bid = deal("OFFERED", terms("PERMANENT", lines.Instalments(None, 3 * MILLION, 3, 5)))
    assert table(bid, today="2027-01-31") == [
        "2026/27 OFFERED EUR 0 2 0 0",
        "2027/28 OFFERED EUR 0 1 0 0",
    ]
    assert table(bid, today="2027-08-31") == ["2027/28 OFFERED EUR 0 3 0 0"]


def test_of_equal_bids_the_same_one_counts_in_any_order():
    bids = deal("OFFERED", fee(3)), deal("OFFERED", fee(3), starts=JULY)
    assert len(table(*bids)) == 1
    assert table(*bids) == table(*reversed(bids))


def test_each_payment_is_rounded_by_itself_however_many_are_alike():
    cents = terms("PERMANENT", lines.Instalments(None, Decimal("0.04"), 2, 1), currency="GBP")
    flows = flows_for_one_person([deal("AGREED", cents)[1]])
    (line,) = budget([(flows, 5)], into("EUR", rate()), day("2027-01-10"))
    # Each of the ten comes to two and a half cents.
    assert str(line.fees_out) == "EUR 0.30"


def test_of_rival_bids_for_one_person_the_largest_counts():
    bids = [deal("OFFERED", fee(millions), out=False, buyer=millions) for millions in (3, 9, 4)]
    others = deal("OFFERED", fee(1), out=False, who=2), deal("OFFERED", fee(2))
    assert table(*bids, *others) == ["2026/27 OFFERED EUR 10 2 0 0"]


def test_currencies_meet_only_through_a_rate():
    offers = (("USD", 1), ("GBP", 8), ("EUR", 9))
    bids = [deal("OFFERED", fee(millions, currency=code)) for code, millions in offers]
    assert table(*bids) == [f"2026/27 OFFERED {code} 0 {sum} 0 0" for code, sum in offers[::-1]]
    on_file = [pay(None, "2027-06-30", currency="GBP")]
    assert table(*bids, on_file=on_file, converter=into("EUR", rate())) == [
        "2026/27 OFFERED EUR 0 10 0 0",
        "2026/27 OFFERED USD 0 1 0 0",
        "2026/27 REGISTERED EUR 0 0 0 1.25",
    ]


def test_a_sale_stops_his_wages_and_not_the_instalments_for_him():
    halves = terms("PERMANENT", lines.Instalments(None, 4 * MILLION, 2), starts=JULY)
    bought = deal("REGISTERED", halves, contract(starts=JULY), held=held(JULY, "2027-09-11"))
    assert table(bought) == ["2027/28 REGISTERED EUR 0 2 0 0.2", "2028/29 REGISTERED EUR 0 2 0 0"]


def test_a_wage_share_is_wages_and_runs_for_the_days_that_he_was_lent():
    lent = loan(lines.LoanFee(MILLION), lines.WageShare(Decimal(50), 365 * MILLION))
    served = held("2027-02-01", "2027-02-10")
    assert table(deal("REGISTERED", lent, out=False, held=served)) == [
        "2026/27 REGISTERED EUR 1 0 5 0"
    ]


def test_a_contract_on_file_counts_if_it_has_a_salary_and_an_end_and_came_from_no_deal():
    end = "2027-06-30"
    counted = [pay("2020-02-29", end), pay("2027-04-19", end)]
    others = [pay(None, None), pay(None, end, None), pay(None, end, from_deal=True)]
    assert table(on_file=counted + others) == ["2026/27 REGISTERED EUR 0 0 0 1.2"]


def test_an_obligation_to_buy_counts_once():
    def lent(kind, stage="REGISTERED", **parties):
        return deal(stage, loan(lines.PurchaseClause(30 * MILLION, PurchaseKind(kind))), **parties)

    wages = contract(starts="2027-04-19", ends="2027-06-30")
    bought = deal("OFFERED", fee(30), wages, clause=Clause.OBLIGATION)
    assert table(lent("OBLIGATION"), bought, deal("REGISTERED", personal=loan())) == [
        "2026/27 OFFERED EUR 0 0 0 0.2",
        "2026/27 REGISTERED EUR 0 30 0 0",
    ]
    for earlier, later in (
        (lent("CONDITIONAL_OBLIGATION"), bought),
        (lent("OBLIGATION", "AGREED"), bought),
        (lent("OBLIGATION", who=2), bought),
        (lent("OBLIGATION", buyer=2), bought),
        (lent("OBLIGATION"), deal("OFFERED", fee(30), wages)),
    ):
        assert table(earlier, later)[0] == "2026/27 OFFERED EUR 0 30 0 0.2"
