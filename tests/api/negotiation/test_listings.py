"""Listings, their policy and its tray, freezing and thawing."""

import pytest

from tests.api.negotiation.stories import (
    PERMANENT_ONLY,
    TWENTY_MILLION_OR_MORE,
    codes,
    knows_nothing,
    let_talk,
    listening,
    publish,
    renewal,
)
from tests.support.market import (
    accept_both_legs,
    agree,
    agree_alone,
    bid,
    consent_to,
    eur,
    fee,
    free,
    loan,
    register,
    wages,
)


@pytest.fixture
async def strict_listing(seller, player):
    return await publish(seller, player, policy=TWENTY_MILLION_OR_MORE)


@pytest.fixture
async def low_bid(buyer, player, strict_listing):
    return await bid(buyer, player, fee(5_000_000), listing_id=strict_listing)


async def verdicts(club, offer):
    results = (await club.offer(offer, "policyResults { criterion verdict }")).policy_results
    return {result.criterion: result.verdict for result in results}


async def test_only_his_club_lists_a_player_with_years_to_run(buyer, player):
    await buyer.refused.listing_publish(professional_id=player)
    await player.refused.listing_publish(professional_id=player)
    assert (await player.professional(player, "listings { id }")).listings == []


async def test_a_person_lists_himself_for_a_free_move_only(buyer, leaver):
    await leaver.refused.listing_publish(professional_id=leaver, policy={"dealType": "PERMANENT"})
    listing = await publish(leaver, leaver)
    refusal = await buyer.refused.deal_open(professional_id=leaver, listing_id=listing, terms=fee())
    assert refusal.code == "DEAL_TYPE_NOT_AVAILABLE"
    assert (await bid(buyer, leaver, free(), listing_id=listing)).state == "SENT"


async def test_his_own_listing_lasts_only_while_he_qualifies(seller, buyer, leaver):
    listing = await publish(leaver, leaver)
    await register(seller, leaver, await agree_alone(seller, leaver, renewal()))
    assert await buyer.read("listing", listing) is None
    await leaver.refused.listing_publish(professional_id=leaver)


async def test_there_is_one_active_listing_for_each_person_and_lister(seller, buyer, leaver):
    listings = [await publish(lister, leaver) for lister in (seller, leaver)]
    for lister in (seller, leaver):
        await lister.refused.listing_publish(professional_id=leaver)
    shown = (await buyer.professional(leaver, "listings { id }")).listings
    assert {listing.id for listing in shown} == {listing.id for listing in listings}


async def test_editing_a_listing_freezes_nothing_and_rejudges_no_bid(
    seller, rival, player, strict_listing, low_bid
):
    good_bid = await bid(rival, player, fee(20_000_000), listing_id=strict_listing)
    await seller.listing_update(
        id=strict_listing, policy={"restricted": True, "criteria": {"maxValue": eur(6_000_000)}}
    )
    good, low = await seller.deal(good_bid.deal), await seller.deal(low_bid.deal)
    assert (good.frozen, good.box, low.frozen, low.box) == (False, "WORK_OWED", False, "TRAY")
    assert await verdicts(seller, good_bid) == {"VALUE": "MET"}


async def test_a_policy_gives_a_result_for_each_rule_and_counts_guaranteed_value_only(
    seller, buyer, player
):
    criteria = {"minValue": eur(20_000_000), "clubCountries": ["IT"]}
    listing = await publish(seller, player, policy={"dealType": "PERMANENT", "criteria": criteria})
    add_on = {"addOn": {"amount": "5000000", "trigger": "Promotion"}}
    offer = await bid(buyer, player, fee("19999999.99", add_on), listing_id=listing)
    assert await verdicts(seller, offer) == {
        "DEAL_TYPE": "MET",
        "VALUE": "MISSED",
        "CLUB_COUNTRY": "MISSED",
    }


async def test_a_restricted_policy_needs_something_to_restrict(seller, player):
    refusal = await seller.refused.listing_publish(
        professional_id=player, policy={"restricted": True}
    )
    assert (refusal.code, refusal.field[0]) == ("INVALID", "policy")


async def test_a_bid_that_misses_a_restricted_policy_is_delivered_to_the_tray(
    seller, buyer, player
):
    listing = await publish(seller, player, policy=PERMANENT_ONLY)
    opened = await buyer.deal_open(professional_id=player, listing_id=listing, terms=loan())
    assert opened.offer.state == "SENT"
    assert [(each.code, each.rule) for each in opened.warnings] == [("OUT_OF_SCOPE", "DEAL_TYPE")]
    assert (await seller.inbox("TRAY"), await seller.inbox("WORK_OWED")) == ([opened.deal.id], [])
    assert await knows_nothing(player, opened.deal)


async def test_a_trayed_bid_discloses_nothing(seller, buyer, player, low_bid):
    await seller.visibility_set(data_type="SALARY", audience="COUNTERPARTY")
    assert await buyer.professional(player, "email yearlySalary { amount }") == {
        "email": None,
        "yearlySalary": None,
    }
    await let_talk(seller, low_bid.deal)
    assert await buyer.professional(player, "email yearlySalary { amount }") == {
        "email": "iker@example.test",
        "yearlySalary": {"amount": "900000.00"},
    }


async def test_a_trayed_bid_sends_its_receiver_no_reminder(market, clock, seller, low_bid):
    for _ in range(20):
        clock.advance(days=2)
        await market.settle()
    assert (await seller.deal(low_bid.deal)).close_reason == "STALE"
    assert "DEAL_GOING_STALE" not in await seller.told()


@pytest.mark.parametrize("answer", ["counter", "accept", "consent"])
async def test_the_owners_answer_takes_a_bid_out_of_the_tray(seller, player, low_bid, answer):
    if answer == "counter":
        await seller.offer_counter(offer_id=low_bid, terms=fee(22_000_000))
    elif answer == "accept":
        await seller.offer_accept(offer_id=low_bid)
    else:
        await let_talk(seller, low_bid.deal)
    assert not (await seller.deal(low_bid.deal)).out_of_scope
    assert (await seller.inbox("TRAY"), await player.inbox()) == ([], [low_bid.deal.id])


async def test_a_rejection_leaves_a_bid_in_the_tray(seller, player, low_bid):
    assert (await seller.offer_reject(offer_id=low_bid, reason="No")).deal.box == "TRAY"
    assert await knows_nothing(player, low_bid.deal)


async def test_each_new_bid_is_judged_until_the_owner_has_answered(seller, buyer, player, low_bid):
    raised = await buyer.offer_revise(offer_id=low_bid, terms=fee(20_000_000))
    assert (raised.warnings, await seller.inbox("WORK_OWED")) == ([], [low_bid.deal.id])
    assert await player.inbox() == [low_bid.deal.id]
    lowered = await buyer.offer_revise(offer_id=raised.offer, terms=fee(6_000_000))
    assert codes(lowered.warnings) == ["OUT_OF_SCOPE"]
    assert await seller.inbox("TRAY") == [low_bid.deal.id]

    asked = await seller.offer_counter(offer_id=lowered.offer, terms=fee(21_000_000))
    haggled = await buyer.offer_counter(offer_id=asked.offer, terms=fee(7_000_000))
    assert (haggled.warnings, await seller.inbox("WORK_OWED")) == ([], [low_bid.deal.id])


async def test_an_unrestricted_policy_only_flags(seller, buyer, player):
    listing = await publish(seller, player, policy={"dealType": "PERMANENT"})
    offer = await bid(buyer, player, loan(), listing_id=listing)
    assert await verdicts(seller, offer) == {"DEAL_TYPE": "MISSED"}
    assert await seller.inbox("WORK_OWED") == await player.inbox() == [offer.deal.id]


async def test_an_unknown_result_only_flags(seller, buyer, player, strict_listing):
    offer = await bid(buyer, player, fee(1, currency="GBP"), listing_id=strict_listing)
    assert await verdicts(seller, offer) == {"VALUE": "UNKNOWN"}
    assert await seller.inbox("WORK_OWED") == [offer.deal.id]


async def test_the_lister_reads_what_a_policy_will_do_before_publishing(seller, player):
    query = """query($policy: ListingPolicyInput!) {
        listingPolicyPreview(policy: $policy) { policy { summary } } }"""
    strict, lenient = [
        (await seller.query(query, policy=policy)).listing_policy_preview.policy.summary
        for policy in (PERMANENT_ONLY, {"dealType": "PERMANENT"})
    ]
    assert "tray" in strict and "permanent" in strict.lower() and "tray" not in lenient
    assert (await publish(seller, player, policy=PERMANENT_ONLY)).policy.summary == strict


async def test_a_bidder_previews_value_results_and_warnings_without_sending(
    seller, buyer, strict_listing
):
    query = """query($terms: TermsInput!, $id: ID) { valuation(terms: $terms, listingId: $id) {
        valuation { guaranteed { amount } } policyResults { verdict } warnings { code rule } } }"""
    assert (await buyer.query(query, terms=fee(5_000_000), id=strict_listing.id)).valuation == {
        "valuation": {"guaranteed": {"amount": "5000000.00"}},
        "policyResults": [{"verdict": "MISSED"}],
        "warnings": [{"code": "OUT_OF_SCOPE", "rule": "VALUE"}],
    }
    assert await seller.inbox() == await buyer.inbox() == []


async def test_withdrawing_a_listing_freezes_its_deals_and_tells_every_participant(
    seller, buyer, rival, player, agent, listing
):
    offer = await bid(buyer, player, listing_id=listing)
    direct = await bid(rival, player)
    async with listening(seller, buyer, player, agent, rival) as heard:
        await seller.listing_withdraw(id=listing)
    assert heard == {
        **{each: ["DEAL_FROZEN"] for each in (seller, buyer, player, agent)},
        rival: [],
    }
    assert (await buyer.deal(offer.deal)).frozen and not (await rival.deal(direct.deal)).frozen
    assert (await seller.offer(offer)).state == "SENT"


async def test_withdrawing_a_listing_freezes_an_unsent_draft(seller, buyer, player, listing):
    draft = await bid(buyer, player, listing_id=listing, draft=True)
    await seller.listing_withdraw(id=listing)
    assert (await buyer.refused.draft_send(offer_id=draft)).code == "DEAL_FROZEN"
    assert await buyer.told() == ["DEAL_FROZEN"]
    assert await knows_nothing(seller, draft.deal)


async def test_withdrawing_a_listing_leaves_an_agreed_deal_alone(seller, buyer, player, listing):
    deal = await agree(seller, buyer, player, listing_id=listing)
    await seller.listing_withdraw(id=listing)
    signed = (await player.deal_sign(deal_id=deal)).deal
    assert (signed.stage, signed.frozen) == ("AGREED", False)


async def test_a_frozen_deal_takes_no_step_forward(seller, buyer, player, listing):
    offer = await bid(buyer, player, listing_id=listing)
    await seller.listing_withdraw(id=listing)
    refusals = [
        await buyer.refused.offer_revise(offer_id=offer, terms=fee(11_000_000)),
        await buyer.refused.offer_send(deal_id=offer.deal, leg="PERSONAL", terms=wages()),
        await seller.refused.offer_counter(offer_id=offer, terms=fee(12_000_000)),
        await seller.refused.offer_accept(offer_id=offer),
        await seller.refused.consent_give(deal_id=offer.deal, gate="OWNING_CLUB"),
    ]
    assert codes(refusals) == ["DEAL_FROZEN"] * 5


async def test_a_frozen_deal_can_still_be_rejected_withdrawn_or_refused(
    seller, buyer, rival, player, listing
):
    first, second = [await bid(club, player, listing_id=listing) for club in (buyer, rival)]
    await seller.listing_withdraw(id=listing)
    assert (await seller.offer_reject(offer_id=first, reason="No")).offer.state == "REJECTED"
    assert (await rival.offer_withdraw(offer_id=second)).offer.state == "WITHDRAWN"
    left = await buyer.deal_withdraw(deal_id=first.deal, reason="Moving on")
    refused = await player.consent_refuse(deal_id=second.deal, gate="PROFESSIONAL", reason="No")
    assert (left.deal.close_reason, refused.deal.close_reason) == ("WITHDRAWN", "CONSENT_REFUSED")


async def test_expiry_keeps_running_in_a_frozen_deal(clock, seller, buyer, player, listing):
    offer = await bid(buyer, player, listing_id=listing)
    await seller.listing_withdraw(id=listing)
    clock.advance(days=7)
    await publish(seller, player)
    assert (await seller.refused.offer_accept(offer_id=offer)).code == "OFFER_EXPIRED"


async def test_a_new_listing_by_the_same_lister_thaws_the_deal(seller, buyer, leaver):
    listing = await publish(seller, leaver)
    personal = await accept_both_legs(seller, buyer, leaver, listing_id=listing)
    await seller.listing_withdraw(id=listing)
    await publish(leaver, leaver)
    assert (await leaver.refused.consent_give(**consent_to(personal))).code == "DEAL_FROZEN"
    async with listening(buyer, leaver) as heard:
        await publish(seller, leaver)
    assert heard == {buyer: ["DEAL_THAWED"], leaver: ["DEAL_THAWED"]}
    assert (await leaver.consent_give(**consent_to(personal))).deal.stage == "AGREED"
