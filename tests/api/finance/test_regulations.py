"""The sport's rules warn and never block, from no more than the viewer sees."""

import pytest

from tests.api.finance.figures import broken, line, previewed, spell
from tests.support.client import PROBLEM
from tests.support.market import (
    NEVER_EXISTED,
    agree,
    bid,
    consent_to,
    fee,
    loan,
    register,
    wages,
)

SIX_YEARS = wages(endsOn="2033-01-09")


async def amend(admin, rule, figures=None, **options):
    listed = [{"name": name, "value": value} for name, value in (figures or {}).items()]
    return (await admin.regulation_set(rule=rule, figures=listed, **options)).regulation


async def warned_throughout(seller, buyer, player, club_terms, personal_terms):
    """Takes a move to agreement. Preview, sending and agreement must name the same rules."""
    rules = await previewed(buyer, personal_terms, professional_id=player, leg="PERSONAL")
    opened = await buyer.deal_open(professional_id=player, terms=club_terms)
    deal = opened.deal
    assert broken(opened.warnings) == await previewed(
        buyer, club_terms, deal_id=deal.id, leg="CLUB"
    )
    await seller.offer_accept(offer_id=opened.offer)
    sent = await buyer.offer_send(deal_id=deal, leg="PERSONAL", terms=personal_terms)
    await player.offer_accept(offer_id=sent.offer)
    agreed = await player.consent_give(**consent_to(sent.offer))
    assert agreed.deal.stage == "AGREED"
    assert broken(sent.warnings) == broken(agreed.warnings) == rules
    return rules


async def moved(market, seller, buyer, person, club_terms=None, personal_terms=None):
    return await register(
        buyer, person, await agree(seller, buyer, person, club_terms, personal_terms)
    )


@pytest.fixture
async def windows(market):
    for country in ("GB-ENG", "IT", "ES"):
        await market.window(country=country, closes="2027-09-01T00:00Z")


async def test_a_long_contract_for_a_minor_abroad_with_a_dear_agent(market, seller, buyer):
    minor = await market.person("Pau Ferrer", seller, bornOn="2010-01-01")
    agent = line("agentFee", amount="14500.01", paid_by="PROFESSIONAL")
    pay = wages(350_000, agent, currency="USD")
    rules = await warned_throughout(seller, buyer, minor, fee(), pay)
    assert rules == ["CONTRACT_LENGTH", "MINOR_ABROAD", "AGENT_FEE_CAP"]


async def test_an_ordinary_transfer_breaks_no_rule(seller, buyer, player):
    agent = line("agentFee", amount="14500", paid_by="PROFESSIONAL")
    pay = wages(350_000, agent, currency="USD")
    assert await warned_throughout(seller, buyer, player, fee(), pay) == []


async def test_the_agents_cap_converts_its_threshold_at_the_rate_on_file(admin, buyer):
    # USD 200,000 is EUR 160,000: 5% of that and 3% of 190,000 make 13,700.
    rate = {"base": "EUR", "quote": "USD", "rate": "1.25", "dated": "2027-01-01"}
    await admin.exchange_rates_load(rates=[rate])
    for amount, rules in (("13700", []), ("13700.01", ["AGENT_FEE_CAP"])):
        agent = line("agentFee", amount=amount, paid_by="PROFESSIONAL")
        assert await previewed(buyer, wages(350_000, agent)) == rules


async def test_a_long_loan_over_the_cap_and_a_loan_on(
    market, windows, admin, seller, buyer, rival, player
):
    lent = await market.person("Dani Roca", seller)
    await moved(market, seller, buyer, lent, loan(), loan())
    assert await previewed(rival, loan(), professional_id=lent) == ["LOANING_ON", "BRIDGE_TRANSFER"]
    await amend(admin, "LOAN_CAP", {"maxBetween": 1})
    trained = [spell("2021-01-01", "2026-06-30", clubId=seller.id)]
    graduate = await market.record("Graduate", seller, bornOn="2006-01-01", training=trained)
    assert await previewed(buyer, loan(), professional_id=graduate.id) == []
    assert await previewed(rival, loan(), professional_id=player) == []
    long = loan(endsOn="2028-06-30")
    assert await warned_throughout(seller, buyer, player, long, long) == ["LOAN_LENGTH", "LOAN_CAP"]


async def test_a_quick_move_to_one_club_too_many(
    market, windows, admin, seller, buyer, rival, player
):
    await moved(market, seller, buyer, player)
    assert await previewed(rival, fee(), professional_id=player) == ["BRIDGE_TRANSFER"]
    assert await previewed(rival, fee(startsOn="2027-05-03"), professional_id=player) == []
    await amend(admin, "CLUBS_IN_A_SEASON", {"maxClubs": 2})
    await buyer.visibility_set(data_type="CONTRACT", audience="NOBODY")
    assert await previewed(rival, fee(), professional_id=player) == []
    await buyer.visibility_set(data_type="CONTRACT", audience="CLUBS")
    rules = await warned_throughout(buyer, rival, player, fee(), wages())
    assert rules == ["CLUBS_IN_A_SEASON", "BRIDGE_TRANSFER"]


async def test_a_registered_move_counts_only_once_it_takes_effect(
    market, windows, clock, seller, buyer, rival, player
):
    await moved(market, seller, buyer, player, fee(), wages(startsOn="2027-07-01"))
    august = fee(startsOn="2027-08-01")
    assert await previewed(rival, august, professional_id=player) == []
    clock.set("2027-07-02T12:00Z")
    assert await previewed(rival, august, professional_id=player) == ["BRIDGE_TRANSFER"]


async def test_squad_limits_hold_in_their_competition_and_count_whom_the_viewer_sees(
    market, admin, seller, buyer, rival
):
    league = (await admin.competition_create(name="The League", country="gb-eng")).competition
    await admin.club_competition_set(club_id=buyer, competition_id=league)
    for rule in ("SQUAD_SIZE", "FOREIGN_PLAYERS"):
        await amend(admin, rule, {"maxPlayers": 1}, competition_id=league)
    for club in (buyer, rival):
        await market.record("Incumbent", club, "2027-06-30", nationalities=["BR"])
    person = await market.person("Iker Solana", seller, nationalities=["ES"])
    about, both = (
        {"professional_id": person, "acquiring_club_id": buyer},
        ["SQUAD_SIZE", "FOREIGN_PLAYERS"],
    )
    assert await previewed(rival, fee(), professional_id=person) == []
    assert await previewed(seller, fee(), **about) == both
    assert await previewed(seller, fee(startsOn="2027-07-01"), **about) == []
    await buyer.visibility_set(data_type="PROFILE", audience="NOBODY")
    assert await previewed(seller, fee(), **about) == []
    assert await previewed(buyer, fee(), **about) == both
    await buyer.visibility_set(data_type="PROFILE", audience="PUBLIC")
    assert await warned_throughout(seller, buyer, person, fee(), wages()) == both


async def test_a_club_that_prices_its_own_player_is_not_taken_for_the_buyer(admin, seller, player):
    await amend(admin, "SQUAD_SIZE", {"maxPlayers": 0})
    assert await previewed(seller, fee(), professional_id=player) == []


async def test_a_hidden_birth_date_gives_no_warning(market, seller, buyer):
    offer = await bid(buyer, await market.record("Pau Ferrer", seller, bornOn="2010-01-01"))
    await seller.visibility_set(data_type="PROFILE", audience="NOBODY")
    for club, rules in ((seller, ["MINOR_ABROAD"]), (buyer, [])):
        assert broken((await club.offer(offer, f"ruleWarnings {PROBLEM}")).rule_warnings) == rules


async def test_the_seller_is_not_warned_of_personal_terms(seller, buyer, player):
    offer = await bid(buyer, player)
    await seller.consent_give(deal_id=offer.deal, gate="OWNING_CLUB")
    draft = await buyer.offer_send(deal_id=offer.deal, leg="PERSONAL", terms=SIX_YEARS, draft=True)
    sent = await buyer.draft_send(offer_id=draft.offer)
    assert broken(draft.warnings) == broken(sent.warnings) == ["CONTRACT_LENGTH"]
    await player.offer_accept(offer_id=sent.offer)
    await player.consent_give(**consent_to(sent.offer))
    agreed = await seller.offer_accept(offer_id=offer)
    assert (agreed.deal.stage, broken(agreed.warnings)) == ("AGREED", [])


async def test_an_admin_edits_dates_and_switches_off_a_rule(admin, buyer, rival):
    async def warns(club=buyer, **dates):
        return await previewed(club, SIX_YEARS | dates) == ["CONTRACT_LENGTH"]

    assert await warns()
    await amend(admin, "CONTRACT_LENGTH", {"maxYears": 6}, starts_on="2027-07-01")
    assert (await warns(startsOn="2027-06-30"), await warns(startsOn="2027-07-01")) == (True, False)
    off = await amend(admin, "CONTRACT_LENGTH", enabled=False)
    league = (await admin.competition_create(name="The League")).competition
    await admin.club_competition_set(club_id=rival, competition_id=league)
    await amend(admin, "CONTRACT_LENGTH", {"maxYears": 4}, competition_id=league)
    assert (await warns(), await warns(rival)) == (False, True)
    await admin.regulation_delete(id=off)
    assert await warns()
    fields = "rule startsOn competition { name } figures { name value }"
    book = (await buyer.query(f"{{ regulations {{ {fields} }} }}")).regulations
    assert [
        (each.starts_on, each.competition, figure.value)
        for each in book
        for figure in each.figures
        if (each.rule, figure.name) == ("CONTRACT_LENGTH", "maxYears")
    ] == [(None, None, "5"), ("2027-07-01", None, "6"), ("2027-01-10", {"name": "The League"}, "4")]


async def test_only_an_admin_edits_the_rules_and_a_bad_edit_is_named(admin, buyer):
    rule, nowhere = {"rule": "LOAN_CAP"}, {"competition_id": NEVER_EXISTED}
    for name, arguments, code, field in (
        (
            "regulation_set",
            rule | {"figures": [{"name": "most", "value": 1}]},
            "INVALID",
            "figures",
        ),
        ("regulation_set", rule | nowhere, "NOT_FOUND", "competitionId"),
        ("regulation_delete", {"id": NEVER_EXISTED}, "NOT_FOUND", "id"),
        ("competition_create", {"name": "Cup", "country": "Spain"}, "INVALID", "country"),
        ("club_competition_set", {"club_id": buyer} | nowhere, "NOT_FOUND", "competitionId"),
    ):
        assert (await getattr(buyer.refused, name)(**arguments)).code == "FORBIDDEN"
        refused = await getattr(admin.refused, name)(**arguments)
        assert (refused.code, refused.field) == (code, [field])
