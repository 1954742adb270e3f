from decimal import Decimal
from uuid import UUID

import pytest

from app.domain.criteria import Criteria, Criterion, evaluate
from app.domain.finance.exchange import ExchangeRate
from app.domain.listings import Bidder, ListingPolicy
from app.domain.money import Money
from app.domain.words import DealType, Leg
from tests.domain.notation import MILLION, day, eur, fee, loan, refused

RULES = [
    ("profile_type", "COACH", "PROFILE_TYPE", "COACH", "PLAYER"),
    ("positions", ("CB", "LB"), "POSITION", "LB", "ST"),
    ("min_age", 18, "AGE", 18, 17),
    ("max_age", 23, "AGE", 23, 24),
    ("nationalities", ("ES", "SA"), "NATIONALITY", ("BR", "SA"), ("BR",)),
    ("foot", "LEFT", "FOOT", "LEFT", "RIGHT"),
    ("min_height_cm", 185, "HEIGHT", 185, 184),
    ("deal_types", ("LOAN",), "DEAL_TYPE", ("LOAN", "FREE"), ("PERMANENT",)),
    ("min_value", eur(20), "VALUE", eur(20), eur(19)),
    ("max_value", eur(20), "VALUE", eur(20), eur(21)),
    ("max_asking", eur(20), "ASKING", eur(20), eur(21)),
    ("max_yearly_salary", eur(20), "SALARY", eur(20), eur(21)),
    ("contract_ends_by", day("2027-06-30"), "CONTRACT_END", day("2027-06-30"), day("2027-07-01")),
    ("club_countries", ("ES",), "CLUB_COUNTRY", "ES", "IT"),
    ("competition_ids", (UUID(int=7),), "COMPETITION", UUID(int=7), UUID(int=8)),
    ("max_height_cm", 185, "HEIGHT", 185, 186),
]


@pytest.mark.parametrize(("rule", "operand", "criterion", "meets", "misses"), RULES)
def test_a_rule_is_met_missed_or_unknown(rule, operand, criterion, meets, misses):
    (test,) = Criteria(**{rule: operand}).tests()
    verdicts = [test.verdict({criterion: fact}) for fact in (meets, misses, None, ())]
    assert verdicts == ["MET", "MISSED", "UNKNOWN", "UNKNOWN"]


@pytest.mark.parametrize(
    ("least", "most", "verdict"),
    [
        (Money(Decimal(1), "JPY"), eur(20), "UNKNOWN"),
        (eur(1), Money(Decimal(20), "JPY"), "UNKNOWN"),
        (Money(Decimal(1), "JPY"), eur(5), "MISSED"),
    ],
)
def test_a_range_with_a_bound_that_has_no_rate_is_never_met(least, most, verdict):
    tests = Criteria(min_value=least, max_value=most).tests()
    assert [each.verdict for each in evaluate(tests, {"VALUE": eur(10)})] == [verdict]


def test_an_upper_bound_is_met_by_anything_below_it():
    prices = dict.fromkeys(("max_value", "max_asking", "max_yearly_salary"), eur(20))
    criteria = Criteria(max_age=23, contract_ends_by=day("2027-06-30"), **prices)
    facts = dict.fromkeys(("VALUE", "ASKING", "SALARY"), eur(5))
    facts |= {"AGE": 19, "CONTRACT_END": day("2027-03-31")}
    assert [test.verdict(facts) for test in criteria.tests()] == ["MET"] * 5


@pytest.mark.parametrize(
    ("base", "quote", "rate"), [("GBP", "EUR", "1.25"), ("EUR", "GBP", "0.8")], ids=["into", "from"]
)
def test_money_in_another_currency_is_compared_at_its_rate(base, quote, rate):
    rates = [
        ExchangeRate(base, quote, Decimal(rate), day("2027-01-01"), "Bank"),
        ExchangeRate("GBP", "USD", Decimal(1), day("2027-01-01"), "Bank"),
    ]
    (test,) = Criteria(min_value=eur(100)).tests(rates)
    sums = Money(Decimal(80), "GBP"), Money(Decimal("79.99"), "GBP"), Money(MILLION, "USD")
    assert [test.verdict({"VALUE": each}) for each in sums] == ["MET", "MISSED", "UNKNOWN"]


def test_a_range_has_one_result():
    tests = list(Criteria(min_age=20, max_age=23).tests())
    results = [evaluate(tests, {"AGE": age}) for age in (19, 21, 24, None)]
    assert [result.verdict for (result,) in results] == ["MISSED", "MET", "MISSED", "UNKNOWN"]


def test_money_in_a_currency_with_no_rate_is_unknown():
    (test,) = Criteria(min_value=eur(1)).tests()
    assert test.verdict({Criterion.VALUE: Money(MILLION, "GBP")}) == "UNKNOWN"


def test_criteria_are_tidied():
    def criteria(position, country, money):
        prices = dict.fromkeys(("min_value", "max_value", "max_asking", "max_yearly_salary"), money)
        places = {"nationalities": (country,), "club_countries": (country,)}
        return Criteria(positions=(position,), **places, **prices)

    typed = criteria(" cb", "es", Money(MILLION, "eur"))
    assert typed.checked() == criteria("CB", "ES", eur(MILLION))


@pytest.mark.parametrize(
    ("rule", "field", "most"),
    [("min_age", "minAge", 120), ("max_age", "maxAge", 120), ("min_height_cm", "minHeightCm", 250)],
)
def test_ages_and_heights_are_bounded(rule, field, most):
    for valid in (0, most):
        assert getattr(Criteria(**{rule: valid}).checked(), rule) == valid
    for invalid in (-1, most + 1):
        with refused("INVALID", f"criteria.{field}"):
            Criteria(**{rule: invalid}).checked()


def test_a_policy_tests_the_bid_and_the_bidder_only():
    with refused("INVALID", "policy.criteria"):
        ListingPolicy(criteria=Criteria(min_value=eur(1), max_age=23)).checked()


def test_restricted_with_nothing_to_restrict_is_invalid():
    preferred = Criteria(min_value=eur(1), preferred=(Criterion.VALUE,))
    for criteria in (Criteria(), preferred):
        with refused("INVALID", "policy.restricted"):
            ListingPolicy(restricted=True, criteria=criteria).checked()
    assert ListingPolicy(DealType.LOAN, True, preferred).checked().restricted


def test_a_policy_gives_a_result_for_each_rule_and_trays_only_a_required_miss():
    criteria = Criteria(
        min_value=eur(20 * MILLION), club_countries=("ES",), preferred=(Criterion.CLUB_COUNTRY,)
    )
    policy = ListingPolicy(DealType.PERMANENT, True, criteria)
    for terms, country, verdicts, trayed_by in (
        (fee(20), "ES", "MET MET MET", []),
        (fee(1, currency="GBP"), "IT", "MET UNKNOWN MISSED", []),
        (loan(), "ES", "MISSED MISSED MET", ["DEAL_TYPE", "VALUE"]),
    ):
        results = policy.judge(terms, Leg.CLUB, Bidder(country))
        assert [result.verdict for result in results] == verdicts.split()
        assert [warning.rule for warning in policy.tray_warnings(results)] == trayed_by


def test_the_lister_reads_in_a_sentence_what_its_policy_does_to_other_offers():
    criteria = Criteria(
        min_value=eur(5), max_value=eur(9), club_countries=("ES", "IT"), preferred=("VALUE",)
    )
    assert ListingPolicy().summary() == "Every offer reaches the inbox."
    assert ListingPolicy(DealType.LOAN).summary() == (
        "An offer without a deal type of LOAN reaches the inbox with a flag."
    )
    assert ListingPolicy(restricted=True, criteria=criteria).summary() == (
        "An offer without a club from ES or IT goes to the out-of-scope tray; "
        "an offer without a guaranteed value of at least EUR 5 "
        "or without a guaranteed value of at most EUR 9 reaches the inbox with a flag."
    )


def test_a_policy_may_name_the_bidders_competitions_and_its_summary_gives_no_id():
    policy = ListingPolicy(criteria=Criteria(competition_ids=(UUID(int=7),)))
    judged = [policy.judge(fee(), Leg.CLUB, Bidder("ES", UUID(int=id))) for id in (7, 8)]
    assert [result.verdict for (result,) in judged] == ["MET", "MISSED"]
    assert "a club from the competitions that it names reaches" in policy.summary()


def test_criteria_name_money_if_any_one_of_them_does():
    assert Criteria(max_age=23, max_value=eur(1)).names_money
    assert not Criteria(max_age=23).names_money


def test_a_greatest_height_is_checked_too():
    with refused("INVALID", "criteria.maxHeightCm"):
        Criteria(max_height_cm=-1).checked()
