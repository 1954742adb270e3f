"""A person is committed once."""

import json

from tests.api.negotiation.stories import JULY, ending, listening, loan_wages
from tests.support.market import (
    accept_both_legs,
    agree,
    bid,
    consent_to,
    fee,
    loan,
    register,
    wages,
)


async def test_agreement_overtakes_his_other_deals_without_naming_the_winner(
    seller, buyer, rival, player
):
    losing = await bid(rival, player)
    async with listening(rival) as heard:
        won = await agree(seller, buyer, player)
    assert await ending(rival, losing.deal) == ("CLOSED", "OVERTAKEN")
    assert (await rival.offer(losing)).state == "WITHDRAWN"
    assert heard[rival][-1] == "DEAL_CLOSED" and "DEAL_AGREED" not in heard[rival]
    told = json.dumps(await rival.events("headline deal { id headline closeNote }"))
    assert "Northbridge" not in told and won.id not in told
    assert await player.inbox() == [won.id]


async def test_a_spring_loan_and_a_july_move_both_stand(seller, buyer, rival, player):
    summer = await accept_both_legs(seller, rival, player, fee(**JULY), wages(**JULY))
    spring = await agree(seller, buyer, player, loan(), loan_wages())
    assert (await player.consent_give(**consent_to(summer))).deal.stage == "AGREED"
    assert await ending(buyer, spring) == ("AGREED", None)


async def test_one_shared_day_is_an_overlap(seller, buyer, rival, player):
    summer = await bid(rival, player, fee(startsOn="2027-06-30"))
    await agree(seller, buyer, player, loan(), loan_wages())
    assert await ending(rival, summer.deal) == ("CLOSED", "OVERTAKEN")


async def test_a_bid_with_no_dates_overlaps_everything(seller, buyer, rival, player):
    undated = await bid(rival, player, fee())
    await agree(seller, buyer, player, loan(), loan_wages())
    assert await ending(rival, undated.deal) == ("CLOSED", "OVERTAKEN")


async def test_an_unsent_draft_is_left_alone(seller, buyer, rival, player):
    draft = await bid(rival, player, draft=True)
    await agree(seller, buyer, player)
    assert (await ending(rival, draft.deal), await rival.told()) == (("DRAFT", None), [])
    assert (await rival.offer(draft)).state == "DRAFT"


async def test_a_committed_player_cannot_agree_again_until_that_deal_closes(
    seller, rival, player, agreed
):
    second = await accept_both_legs(seller, rival, player)
    refusal = await player.refused.consent_give(**consent_to(second))
    assert (refusal.code, refusal.changes_on) == ("PERSON_COMMITTED", None)
    assert (await rival.deal(second.deal)).professional_gate.state == "PENDING"
    await player.consent_refuse(deal_id=agreed, gate="PROFESSIONAL", reason="A better offer")
    assert (await player.consent_give(**consent_to(second))).deal.stage == "AGREED"


async def test_a_registered_move_commits_him_until_it_takes_effect(
    market, clock, seller, buyer, rival, player
):
    await market.window("2027-01-01T00:00Z", "2027-09-01T22:00Z")
    await register(buyer, player, await agree(seller, buyer, player, fee(), wages(**JULY)))
    autumn = wages(startsOn="2027-08-01")
    early = await accept_both_legs(seller, rival, player, fee(), autumn)
    assert (await player.refused.consent_give(**consent_to(early))).code == "PERSON_COMMITTED"
    clock.set("2027-07-01T12:00Z")
    assert (await agree(buyer, rival, player, fee(), autumn)).stage == "AGREED"


async def test_an_overtaken_bid_that_never_reached_him_stays_unknown_to_his_agent(
    seller, buyer, rival, player, agent
):
    hidden = await bid(rival, player)
    await agree(seller, buyer, player)
    assert await agent.deal(hidden.deal) is None
    assert "DEAL_CLOSED" not in await agent.told()
