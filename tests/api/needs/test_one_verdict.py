"""A search, a need and a listing's policy agree, for any criteria that all three take."""

from collections import Counter
from random import Random

from tests.api.needs.steps import RESULTS, found_by, matches_for, seek, verdicts
from tests.api.negotiation.stories import publish
from tests.support.market import fee

SEARCH = "query($c: CriteriaInput) { professionals(criteria: $c, sort: NAME) { nodes { name } } }"
PREVIEW = f"""query($terms: TermsInput!, $id: ID) {{
    valuation(terms: $terms, listingId: $id) {{ policyResults {RESULTS} }} }}"""
CRITERIA = ["DEAL_TYPE", "VALUE", "CLUB_COUNTRY", "COMPETITION"]
# At the rate on file, EUR 100 is GBP 80. The yen has no rate.
SUMS = [
    {"amount": amount, "currency": currency}
    for currency, amounts in {"EUR": "99.99 100 125", "GBP": "79.99 80 100", "JPY": "100"}.items()
    for amount in amounts.split()
]


async def test_a_person_and_a_bid_with_the_same_facts_get_the_same_verdicts(
    market, admin, seller, buyer, rival
):
    rng = Random(11)
    rate = {"base": "GBP", "quote": "EUR", "rate": "1.25", "dated": "2027-01-01"}
    await admin.exchange_rates_load(rates=[rate, rate | {"rate": "9", "dated": "2026-01-01"}])
    leagues = [(await admin.competition_create(name=name)).competition.id for name in "AB"]
    await admin.club_competition_set(club_id=seller, competition_id=leagues[0])
    # A coach's only move is a permanent one. Each has a twin: his club's bid of his value.
    twins = {}
    for at, value in enumerate(SUMS):
        club = (seller, rival)[at % 2]
        coach = await market.record(f"Coach {at}", club, profileType="COACH", marketValue=value)
        await publish(club, coach)
        twins[f"Coach {at}"] = club, coach, fee(value["amount"], currency=value["currency"])
    target = await publish(buyer, await market.record("Target", buyer, "2027-12-31"))
    options = {
        "dealTypes": [["PERMANENT"], ["PERMANENT", "LOAN"], ["FREE"]],
        "minValue": SUMS,
        "maxValue": SUMS,
        "clubCountries": [["ES"], ["ES", "IT"]],
        "competitionIds": [leagues[:1], leagues[1:], leagues],
    }
    reached = Counter()
    for _ in range(25):
        criteria = {name: rng.choice(options[name]) for name in rng.sample(list(options), 2)}
        criteria["preferred"] = rng.sample(CRITERIA, rng.randrange(3))
        await buyer.listing_update(id=target, policy={"criteria": criteria})
        need = await seek(buyer, **criteria)
        meeting = {}
        for name, (club, coach, terms) in twins.items():
            results = (
                await club.query(PREVIEW, terms=terms, id=target.id)
            ).valuation.policy_results
            required = {each.verdict for each in results if each.required}
            applied = await club.attempt("need_apply", need_id=need, professional_id=coach)
            assert bool(applied.errors) == ("MISSED" in required), (criteria, name)
            if applied.application:
                stored = await buyer.read("application", applied.application, f"results {RESULTS}")
                assert stored.results == results, (criteria, name)
            if required <= {"MET"}:
                meeting[name] = results
            reached.update(verdicts(results).items())
        searched = (await buyer.query(SEARCH, c=criteria)).professionals.nodes
        for names in ([each.name for each in searched], await found_by(buyer, need)):
            assert [name for name in names if name != "Target"] == list(meeting), criteria
        suggested = await matches_for(buyer, need)
        assert {each.professional.name: each.factors for each in suggested} == meeting, criteria
    assert len(reached) == 10, reached
