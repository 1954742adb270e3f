"""Only rows that the viewer could read one by one go into the market's figures."""

from app.policies.deals import deals
from app.policies.figures import market_deals, past_transfers
from tests.policies.rules.reader import edge
from tests.policies.scene.cast import BUYER, OUTSIDERS, SPORTING, STRATEGIES

BY_PERSON = {"key": "professional_id"}


async def test_a_past_transfer_is_contract_data_and_his_value_then_a_valuation(look):
    for club in ("club0", "club1"):
        move = past_transfers, f"{club}_player"
        fee, value = (
            (OUTSIDERS[STRATEGIES[club][kind]] | {club}) & SPORTING
            for kind in ("CONTRACT", "VALUATION")
        )
        assert await look.who_sees(*move, "fee_amount", **BY_PERSON) == fee
        assert await look.who_sees(*move, "value_amount", **BY_PERSON) == fee & value


async def test_a_past_transfer_is_hidden_with_his_profile(look):
    expected = BUYER & SPORTING | {"hidden", "secret"}
    assert await look.who_sees(past_transfers, "secret", **BY_PERSON) == expected


async def test_his_age_and_his_clubs_country_are_as_at_the_move(look):
    facts = "age", "club_country", "position", "value_currency", "from_club_id"
    found = await look.one("rival", past_transfers, "club0_player", *facts, **BY_PERSON)
    assert found == (20, "ES", "CF", "EUR", "seller")


async def test_a_transfer_counts_from_its_day(look):
    seen = await look.around("2027-02-01T00:00Z", "rival", past_transfers, 26, key="age")
    assert seen == [None, 26]


async def test_a_party_counts_its_own_deals_that_came_through_the_market(look):
    facts = "club_country", "position", "age"
    assert await look.rows("club1", market_deals, *facts) == [("ES", "CF", 26)]
    assert await look.rows("free_agent", market_deals, *facts) == [(None, "CF", 26)] * 2
    for who in ("guarded", "buyer_scout", "anonymous"):
        assert await look.rows(who, market_deals, *facts) == []
    (filed_at,) = await look.all("club0", market_deals, "filed_at")
    assert filed_at


async def test_a_draft_is_not_counted_nor_a_deal_for_someone_who_is_out_of_sight(look):
    rows = await look.rows("buyer", deals, "route", "stage")
    stages = [stage for route, stage in rows if route == "MARKET"]
    assert stages.count("DRAFT") == 1
    returns = edge("2027-07-01T00:00+01:00")
    counted = [len(await look.rows("buyer", market_deals, "age", at=at)) for at in returns]
    assert counted == [len(stages) - 1, len(stages) - 2]
