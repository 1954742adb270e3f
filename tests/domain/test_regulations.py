"""Each regulation at its boundary, and which version of it holds."""

from dataclasses import replace
from decimal import Decimal
from itertools import count
from uuid import UUID

import pytest

from app.domain.lines import AgentFee, Salary
from app.domain.payments import PayPeriod
from app.domain.people import ProfileType
from app.domain.regulations.book import Regulation, Rule, RuleBook
from app.domain.regulations.cases import Case, Entrant, PastMove, Player
from app.domain.regulations.checks import counts_acquirers_squad, counts_loans, warnings
from app.domain.training import Spell
from app.domain.words import Leg, Side
from tests.domain.finance.samples import into, rate
from tests.domain.notation import contract, day, fee, loan, refused, renewal, terms

TODAY = day("2027-01-10")
ids = (UUID(int=number) for number in count(1))
LEAGUE, CUP = next(ids), next(ids)
SELLER, NEIGHBOUR = Entrant(next(ids), "ES", None), Entrant(next(ids), "ES", None)
BUYER, THIRD = Entrant(next(ids), "IT", LEAGUE), Entrant(next(ids), "FR", None)
SHIPPED = RuleBook([])


def player(club=SELLER, born="2000-01-01", lent_to=None, until=None, **more):
    held = {"club_id": club.id, "club_country": club.country, "loan_ends_on": day(until)}
    if lent_to:
        held |= {"loan_club_id": lent_to.id, "loan_club_country": lent_to.country}
    return Player(next(ids), born_on=day(born), **held, **more)


def version(rule, starts="2027-01-01", competition=None, enabled=True, **figures):
    exact = {name: Decimal(value) for name, value in figures.items()}
    return SHIPPED.amended(
        Regulation(None, Rule(rule), competition, None, enabled, exact), day(starts)
    )


def case(offered, person=None, owner=SELLER, acquirer=BUYER, **more):
    return Case(offered, Leg.CLUB, TODAY, person or player(), owner, acquirer, **more)


def said(rule, *facts, figures=None, **more):
    book = RuleBook([version(rule, **figures)] if figures else [])
    found = warnings(case(*facts, **more), book)
    assert all(warning.code == "RULE_WARNING" for warning in found)
    return [warning.message for warning in found if warning.rule == rule]


def moves(*steps):
    return [PastMove(next(ids), day(on), old and old.id, new.id) for on, old, new in steps]


def test_a_contract_runs_five_years_at_most_and_three_under_eighteen():
    def warned(ends, born="2000-01-01", **more):
        return said("CONTRACT_LENGTH", contract(ends=ends, **more), player(born=born))

    assert warned("2032-01-20") == ["A contract may run for 5 years at most."]
    assert warned("2030-01-20", "2009-01-21") == [
        "A contract for a player under 18 may run for 3 years at most."
    ]
    assert warned("2032-01-19") == warned("2030-01-19", "2009-01-21") == []
    assert warned("2030-01-20", "2009-01-20") == warned("2030-01-20", None) == []
    assert warned("2040-01-01", deal_type="LOAN") == warned("2040-01-01", starts=None) == []


def test_the_rules_are_for_players_only():
    coach = player(profile_type=ProfileType.COACH)
    assert warnings(case(contract(ends="2040-01-01"), coach), SHIPPED) == []


def test_a_minor_needs_an_exception_to_change_country():
    minor = player(born="2009-01-11")
    assert said("MINOR_ABROAD", fee(), minor) == [
        "A move between countries under age 18 needs an exception."
    ]
    assert said("MINOR_ABROAD", fee(starts="2027-01-11"), minor) == []
    for clubs in ((SELLER, NEIGHBOUR), (None, BUYER), (SELLER, None)):
        assert said("MINOR_ABROAD", fee(), minor, *clubs) == []


def test_a_loan_between_countries_runs_a_year_at_most():
    long = loan(ends="2028-01-20")
    assert said("LOAN_LENGTH", long) == ["A loan between countries may run for 1 year at most."]
    assert said("LOAN_LENGTH", long, acquirer=NEIGHBOUR) == []
    assert said("LOAN_LENGTH", loan(ends="2028-01-19")) == said("LOAN_LENGTH", contract()) == []


@pytest.mark.parametrize(
    ("offered", "borrower", "until", "warns"),
    [
        (loan(), THIRD, "2027-01-20", True),
        (loan(), THIRD, "2027-01-19", False),
        (loan(), BUYER, "2027-06-30", False),
        (loan(), THIRD, None, False),
        (loan(starts=None), THIRD, None, True),
        (loan(starts=None), None, None, False),
        (fee(), THIRD, "2027-06-30", False),
    ],
)
def test_a_player_on_loan_is_not_loaned_on(offered, borrower, until, warns):
    assert bool(said("LOANING_ON", offered, player(lent_to=borrower, until=until))) is warns


@pytest.mark.parametrize(
    ("parent", "borrower", "limit", "what"),
    [
        (THIRD, BUYER, 6, "into the borrowing club"),
        (SELLER, THIRD, 6, "out of the lending club"),
        (SELLER, BUYER, 3, "from one of these clubs to the other"),
    ],
)
def test_international_loans_are_capped(parent, borrower, limit, what):
    lent = [player(parent, lent_to=borrower) for _ in range(limit)]
    assert said("LOAN_CAP", loan(), squads=lent) == [
        f"There would be {limit + 1} international loans {what}; the limit is {limit}."
    ]
    assert said("LOAN_CAP", loan(), squads=lent[1:]) == said("LOAN_CAP", fee(), squads=lent) == []
    assert said("LOAN_CAP", loan(), lent[0], squads=lent) == []


def test_only_loans_abroad_that_still_run_count_towards_the_cap():
    def counts(other):
        return bool(said("LOAN_CAP", loan(), squads=[other], figures={"maxOut": 1}))

    assert counts(player(lent_to=THIRD, until="2027-01-20"))
    assert not counts(player(lent_to=THIRD, until="2027-01-19"))
    assert not counts(player(lent_to=NEIGHBOUR))
    assert not counts(player())


@pytest.mark.parametrize(
    ("born", "since", "club", "exempt"),
    [
        ("2005-01-21", "2024-01-21", SELLER, True),
        ("2005-01-20", "2024-01-21", SELLER, False),
        ("2005-01-21", "2024-01-22", SELLER, False),
        ("2005-01-21", "2020-01-01", THIRD, False),
        ("2009-01-21", "2020-01-01", SELLER, True),
        ("2009-01-22", "2020-01-01", SELLER, False),
        (None, "2020-01-01", SELLER, False),
    ],
)
def test_three_years_of_training_from_fifteen_exempt_a_player_up_to_21(born, since, club, exempt):
    young = player(born=born, training=(Spell("Club", day(since), day("2030-01-01"), club.id),))
    assert bool(said("LOAN_CAP", loan(), young, figures={"maxOut": 0})) is not exempt
    lent = replace(young, loan_club_id=THIRD.id, loan_club_country="FR")
    assert bool(said("LOAN_CAP", loan(), squads=[lent], figures={"maxOut": 1})) is not exempt


def test_he_is_registered_with_three_clubs_in_a_season_at_most():
    def warned(first_move, offered=None, origin=NEIGHBOUR, **more):
        past = moves((first_move, origin, THIRD), ("2026-08-30", THIRD, SELLER))
        return said("CLUBS_IN_A_SEASON", offered or fee(), past_moves=past, **more)

    assert warned("2026-07-02") == [
        "He would be registered with 4 clubs in 2026/27; the limit is 3."
    ]
    assert warned("2026-07-01") == warned("2026-06-30") == warned("2026-07-02", origin=None) == []
    assert warned("2026-07-02", acquirer=THIRD) == warned("2026-07-02", renewal("2027-02-01")) == []
    one = {"maxClubs": 1}
    assert said("CLUBS_IN_A_SEASON", fee(starts="2027-07-01"), figures=one) == []
    assert said("CLUBS_IN_A_SEASON", fee(starts="2027-07-02"), figures=one) != []


def test_a_second_transfer_within_sixteen_weeks_is_presumed_a_bridge():
    def warned(*steps, offered=None, **more):
        return said("BRIDGE_TRANSFER", offered or fee(), past_moves=moves(*steps), **more)

    recent = ("2026-09-20", THIRD, SELLER)
    assert warned(recent, ("2020-01-01", NEIGHBOUR, THIRD)) == [
        "A second transfer within 16 weeks is presumed to be a bridge transfer."
    ]
    assert warned() == warned(("2026-09-19", THIRD, SELLER)) == []
    assert warned(recent, offered=renewal("2027-01-10")) == warned(recent, acquirer=SELLER) == []
    back_from_loan = ("2019-01-01", BUYER, SELLER), ("2026-01-01", SELLER, THIRD), recent
    assert warned(*back_from_loan) == []
    assert warned(recent, offered=fee(starts="2025-01-01")) == []


def agents_fee(amount, pay, converter, paid_by=Side.PROFESSIONAL):
    halves = [AgentFee(Decimal(amount) / 2, paid_by)] * 2
    salary = Salary(Decimal(pay), PayPeriod.YEAR)
    offered = terms("FREE", salary, *halves, currency=converter.currency)
    return said("AGENT_FEE_CAP", offered, converter=converter)


@pytest.mark.parametrize(
    ("pay", "converter", "cap", "ending"),
    [
        (350_000, into("USD"), 14_500, "USD 14,500.00 at most on this yearly pay."),
        (100_000, into("USD"), 5_000, "USD 5,000.00 at most on this yearly pay."),
        (350_000, into("EUR", rate("EUR", "USD")), 13_700, "1.25 USD to the EUR of 2027-01-01."),
        (350_000, into("EUR"), 10_500, "no rate to USD is on file to say which."),
    ],
)
def test_the_fee_that_a_player_pays_his_agent_is_capped(pay, converter, cap, ending):
    assert agents_fee(cap, pay, converter) == []
    assert agents_fee(pay, pay, converter, Side.ACQUIRING_CLUB) == []
    (sentence,) = agents_fee(cap + Decimal("0.02"), pay, converter)
    assert sentence.endswith(ending) and f"{cap:,}.00" in sentence


def test_with_no_rate_the_cap_is_given_as_a_range():
    assert "from EUR 3,000.00 to EUR 5,000.00" in agents_fee(4_000, 100_000, into("EUR"))[0]


def test_a_squad_counts_the_players_who_would_be_there_on_his_first_day():
    there = [
        player(BUYER, contract_ends_on=TODAY),
        player(THIRD, lent_to=BUYER),
        player(BUYER, lent_to=THIRD, until="2027-01-09"),
    ]
    gone = [
        player(BUYER, contract_ends_on=day("2027-01-09")),
        player(BUYER, lent_to=THIRD),
        player(BUYER, profile_type=ProfileType.COACH),
        player(SELLER),
    ]

    def warned(most, *facts, **more):
        return said("SQUAD_SIZE", *facts, squads=there + gone, figures={"maxPlayers": most}, **more)

    assert warned(3, fee()) == ["The squad would have 4 players; the limit is 3."]
    assert warned(4, fee()) == warned(0, renewal()) == []
    assert warned(0, fee(), acquirer=None) == warned(0, fee(), Player()) == []


def test_a_foreign_player_has_nationalities_and_none_is_the_clubs():
    squad = [player(BUYER, nationalities=codes) for codes in ((), ("BR",), ("BR", "IT"))]

    def warned(most, *codes):
        person = player(nationalities=codes)
        return said("FOREIGN_PLAYERS", fee(), person, squads=squad, figures={"maxPlayers": most})

    assert warned(1, "ES") == ["The squad would have 2 foreign players; the limit is 1."]
    assert warned(2, "ES") == warned(0, "IT") == warned(0) == []


def test_squads_are_read_only_for_a_rule_that_counts_them():
    in_league = RuleBook([version("FOREIGN_PLAYERS", competition=LEAGUE)])
    assert counts_loans(case(loan()), SHIPPED) and not counts_loans(case(fee()), in_league)
    assert counts_acquirers_squad(case(fee()), in_league)
    assert not counts_acquirers_squad(case(loan()), SHIPPED)
    assert not counts_acquirers_squad(case(fee(), acquirer=THIRD), in_league)
    assert case(fee(), owner=None).club_ids == {BUYER.id}


def test_the_latest_version_that_has_begun_holds_and_a_competitions_own_comes_first():
    book = RuleBook(
        [
            version("BRIDGE_TRANSFER", "2029-01-01", enabled=False),
            version("BRIDGE_TRANSFER", "2027-01-01", weeks=10),
            version("BRIDGE_TRANSFER", "2028-01-01", LEAGUE, weeks=20),
        ]
    )
    for on, competition, weeks in (
        ("2026-12-31", None, 16),
        ("2027-01-01", LEAGUE, 10),
        ("2028-01-01", CUP, 10),
        ("2029-01-01", LEAGUE, 20),
        ("2029-01-01", None, None),
    ):
        assert book.figures(Rule.BRIDGE_TRANSFER, day(on), competition) == (
            weeks and {"weeks": weeks}
        )


def test_an_amendment_keeps_the_figures_that_it_leaves_out():
    changed = version("CONTRACT_LENGTH", maxYears="7.0")
    written = {name: str(value) for name, value in changed.figures.items()}
    assert written == {"maxYears": "7", "minorMaxYears": "3", "adultAge": "18"}
    assert SHIPPED.figures(Rule.CONTRACT_LENGTH, TODAY, None)["maxYears"] == 5


@pytest.mark.parametrize(
    ("rule", "name", "valid", "invalid"),
    [
        ("BRIDGE_TRANSFER", "weeks", ["0", "200"], ["-1", "201", "1.5"]),
        ("AGENT_FEE_CAP", "lowerPercent", ["0", "2.5", "100"], ["-0.1", "100.1"]),
        ("AGENT_FEE_CAP", "thresholdUsd", [10**15], [10**15 + 1, "0.5"]),
        ("BRIDGE_TRANSFER", "days", [], ["1"]),
    ],
)
def test_a_figure_is_known_and_within_bounds(rule, name, valid, invalid):
    for value in valid:
        assert version(rule, **{name: value}).figures[name] == Decimal(value)
    for value in invalid:
        with refused("INVALID", "figures", saying=name):
            version(rule, **{name: value})
