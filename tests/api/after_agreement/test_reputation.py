from datetime import timedelta
from importlib import import_module
from uuid import UUID

import pytest

from app.db.statements import Statement, as_tuple
from app.policies.reviews import conduct
from tests.api.after_agreement.steps import check_kept_conduct, transfer
from tests.api.negotiation.stories import publish
from tests.support.market import bid, fee, free, personal_offer

UNKNOWN = {"meanRating": None, "percentAnswered": None, "medianHoursToAnswer": None}


async def reputation(reader, party, root="club"):
    selection = "reputation { meanRating percentAnswered medianHoursToAnswer }"
    return (await reader.read(root, party, selection)).reputation


async def appoint(player, agent):
    mandate = {"professional_id": player, "agent_id": agent, "ends_on": "2028-06-30"}
    proposed = await player.mandate_propose(**mandate)
    return (await agent.mandate_confirm(id=proposed.mandate)).mandate


async def test_reviews_of_five_deals_give_a_club_and_an_agent_a_reputation(
    market, seller, buyer, rival, admin, anonymous
):
    await market.window()
    agent = await market.agent()
    for rating in (5, 4, 4, 5, 3):
        assert await reputation(rival, seller) == await reputation(rival, agent, "agent") == UNKNOWN
        player = await market.person("Someone", seller)
        await appoint(player, agent)
        deal = await transfer(seller, buyer, player)
        await buyer.review_create(deal_id=deal, subject="OWNING_CLUB", rating=rating)
        await player.review_create(deal_id=deal, subject="AGENT", rating=2)
    prompt = {"percentAnswered": 100, "medianHoursToAnswer": 1}
    assert await reputation(rival, seller) == {"meanRating": "4.2", **prompt}
    assert await reputation(rival, agent, "agent") == {"meanRating": "2.0", **prompt}
    assert await reputation(rival, buyer) == UNKNOWN
    assert await reputation(anonymous, seller) is None

    await agent.mandate_end(
        id=(await player.query("{ viewer { mandates { id } } }")).viewer.mandates[0]
    )
    await admin.registration_void(deal_id=deal, reason="Forged papers.")
    await check_kept_conduct(market.platform)
    assert await reputation(rival, seller) == await reputation(rival, agent, "agent") == UNKNOWN


@pytest.mark.parametrize("is_listed", [False, True])
async def test_a_voided_deal_is_among_the_latest_only_of_its_own_agent_and_if_it_was_listed(
    market, seller, buyer, player, admin, is_listed
):
    await market.window()
    former = await market.agent(player)
    route = {"listing_id": await publish(seller, player)} if is_listed else {}
    deal = await transfer(seller, buyer, player, **route)
    await player.mandate_end(id=former.mandate)
    later = await market.agent(player, "Bea Later")
    await admin.registration_void(deal_id=deal, reason="Forged papers.")
    agents = {"ids": [UUID(former.id), UUID(later.id)]}
    counted = await market.platform.db.fetch(Statement(conduct(), as_tuple), agents)
    assert [str(party) for party, *_ in counted] == [former.id] * is_listed


async def test_an_agent_keeps_a_registered_deals_answers_when_his_mandate_is_renewed(
    market, seller, buyer, rival
):
    await market.window()
    agent = await market.agent()
    for _ in range(5):
        player = await market.person("Someone", seller)
        mandate = await appoint(player, agent)
        deal = await transfer(seller, buyer, player)
    await player.mandate_end(id=mandate)
    await appoint(player, agent)
    # He is told of it, which seats him in the deal under the new mandate.
    await player.review_create(deal_id=deal, subject="AGENT", rating=4)
    prompt = {"percentAnswered": 100, "medianHoursToAnswer": 1}
    assert await reputation(rival, agent, "agent") == UNKNOWN | prompt


async def test_an_agent_answers_for_the_offers_that_came_and_ended_under_any_of_his_mandates(
    market, sql, clock, buyer, leaver
):
    agent, other = await market.agent(), await market.agent(name="Bea Between")
    listing = (await leaver.listing_publish(professional_id=leaver)).listing
    mandate = await appoint(leaver, agent)
    offer = await bid(buyer, leaver, free(), listing_id=listing)

    async def reject_after(hours):
        nonlocal offer
        clock.advance(hours=hours)
        await leaver.offer_reject(offer_id=offer, reason="No.")
        offer = await personal_offer(buyer, offer.deal, free())

    async def change_to(next_agent):
        nonlocal mandate
        await leaver.mandate_end(id=mandate)
        mandate = await appoint(leaver, next_agent)

    await reject_after(1)
    await change_to(agent)
    await reject_after(2)
    await change_to(other)
    await reject_after(3)
    await reject_after(4)
    await change_to(agent)
    await reject_after(5)
    await reject_after(6)
    await buyer.deal_withdraw(deal_id=offer.deal, reason="Too slow.")
    agents = {"ids": [UUID(agent.id), UUID(other.id)]}
    ((party, _, waits),) = await market.platform.db.fetch(Statement(conduct(), as_tuple), agents)
    assert (str(party), [wait // timedelta(hours=1) for wait in waits]) == (agent.id, [1, 2, 6])

    await sql.execute("UPDATE conduct SET waits = '{}' WHERE party_id = $1", party)
    migration = import_module("migrations.versions.0035_count_agents_answers_across_mandates")
    await sql.execute(migration.REFILLING)
    await check_kept_conduct(market.platform)


async def test_a_review_is_written_once_and_read_by_two(market, seller, buyer, player, admin):
    await market.window()
    deal = await transfer(seller, buyer, player)
    review = {"deal_id": deal, "subject": "ACQUIRING_CLUB", "rating": 5, "comment": "Prompt."}
    await seller.review_create(**review)
    assert (await seller.refused.review_create(**review)).field == ["subject"]
    reading = "reviewable reviews { author comment }"
    written = [{"author": "OWNING_CLUB", "comment": "Prompt."}]
    assert await seller.deal(deal, reading) == {"reviewable": ["PROFESSIONAL"], "reviews": written}
    seen = [(await party.deal(deal, reading)).reviews for party in (buyer, player, admin)]
    assert seen == [written, [], []]
    assert (await buyer.told())[-1] == "REVIEW_RECEIVED"


async def test_answers_count_in_finished_market_deals_and_in_no_direct_one(
    market, clock, seller, buyer, rival, player
):
    listing = await publish(seller, player)

    async def talk(hours, answer="offerReject", **options):
        offer = await bid(buyer, player, **options)
        clock.advance(hours=hours, minutes=-1)
        if answer:
            how = {"reason": "No."} if answer == "offerReject" else {"terms": fee(99)}
            assert (await seller.attempt(answer, offer_id=offer, **how)).errors == []
        await buyer.deal_withdraw(deal_id=offer.deal, reason="Too dear.")

    for hours in (1, 2, 30, 40):
        await talk(hours, listing_id=listing)
    await talk(1)
    live = await bid(rival, player, listing_id=listing)
    await seller.offer_reject(offer_id=live, reason="No.")
    assert await reputation(rival, seller) == UNKNOWN

    await talk(5, "offerCounter", listing_id=listing)
    await talk(200, None, listing_id=listing)
    # Neither of these gave him the time to answer.
    await talk(2, None, listing_id=listing)
    await talk(3, None, listing_id=listing, expires_at=clock.now + timedelta(hours=2))
    figures = {"percentAnswered": 83, "medianHoursToAnswer": 5}
    assert await reputation(rival, seller) == UNKNOWN | figures


async def test_every_answer_counts_in_a_deal_with_too_many_for_an_index(
    market, sql, seller, buyer, rival, player
):
    listing = await publish(seller, player)
    for more_rounds in (0, 0, 0, 0, 1_000):
        offer = await bid(buyer, player, listing_id=listing)
        await seller.offer_reject(offer_id=offer, reason="No.")
        await sql.execute(
            """INSERT INTO offer (id, deal_id, leg, number, state, sent_by, terms, policy_results,
                sent_at, answered_at)
            SELECT gen_random_uuid(), deal_id, leg, -n, state, sent_by, terms, policy_results,
                sent_at, sent_at + n * interval '1 hour'
            FROM offer, generate_series(1, $2) AS n WHERE id = $1""",
            offer.id,
            more_rounds,
        )
        await buyer.deal_withdraw(deal_id=offer.deal, reason="Too dear.")
    # The middle one of five answers at once, and one after each of 1 to 1,000 hours.
    assert (await reputation(rival, seller)).median_hours_to_answer == 498
