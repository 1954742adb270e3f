"""Standing briefs on listings and legs. Facing pairs are in the simulation."""

import pytest

from tests.api.bargaining.steps import brief, latest, leg_of, values
from tests.api.negotiation.stories import TWENTY_MILLION_OR_MORE, audit_of, publish
from tests.support.market import bid, fee, free, loan

SELL_ON = {"sellOn": {"percent": "10", "basis": "FEE"}}


async def _counter(club, deal, terms, leg="clubLeg"):
    await club.offer_counter(offer_id=await latest(club, deal, leg), terms=terms)


async def test_a_listings_brief_concedes_from_its_ideal_and_leaves_a_good_bid_to_a_person(
    market, seller, buyer, player, listing
):
    # So far apart that the smallest step of any seed survives rounding to three digits.
    await seller.listing_brief_set(id=listing, brief=brief(90_000_000, 20_000_000))
    deal = (await bid(buyer, player, fee(5_000_000), listing_id=listing)).deal
    await _counter(buyer, deal, fee(19_999_999))
    await _counter(buyer, deal, fee(20_000_000))
    first, second = (await values(buyer, deal))[1::2]
    assert first == 90_000_000 > second > 20_000_000
    assert ((await latest(buyer, deal)).state, await seller.inbox("WORK_OWED")) == (
        "SENT",
        [deal.id],
    )
    own = "brief { walkAway roundsLeft }"
    assert (await leg_of(seller, deal, own)).brief == {"walkAway": "20000000.00", "roundsLeft": 2}
    assert (await leg_of(buyer, deal, own)).brief is None
    for other in (buyer, player, await market.staff(seller, "SCOUT")):
        assert (await other.read("listing", listing, own)).brief is None
    assert [row.action for row in await audit_of(market.admin, deal)].count("briefCounter") == 2


async def test_accepting_an_automatic_offer_does_not_give_the_owners_consent(seller, buyer, player):
    deal = (await bid(buyer, player, fee(5))).deal
    await seller.brief_set(deal_id=deal, leg="CLUB", brief=brief(30, 20))
    counter = await latest(buyer, deal)
    assert counter.automatic
    accepted = (await buyer.offer_accept(offer_id=counter)).deal
    assert (accepted.owning_club_gate.state, await player.inbox()) == ("PENDING", [])
    assert [await club.inbox("WORK_OWED") for club in (seller, buyer)] == [[deal.id], []]


@pytest.mark.parametrize(
    "terms",
    [fee(5, currency="GBP"), loan(), fee(5, SELL_ON), fee(5, conditions=["If"]), fee(lines=[])],
    ids=["currency", "type", "unvalued line", "condition", "no fee"],
)
async def test_what_it_cannot_judge_goes_to_a_person(seller, buyer, player, listing, terms):
    await seller.listing_brief_set(id=listing, brief=brief(30, 20))
    assert (await bid(buyer, player, terms, listing_id=listing)).state == "SENT"


async def test_it_counters_without_the_terms_that_it_will_not_take(seller, buyer, player, listing):
    await seller.listing_brief_set(id=listing, brief=brief(30, 20, refusedLines=["sellOn"]))
    deal = (await bid(buyer, player, fee(35, SELL_ON), listing_id=listing)).deal
    seen = await leg_of(buyer, deal, "latestOffer { terms { lines { value { amount } } } }")
    assert seen.latest_offer.terms.lines == [{"value": {"amount": "35.00"}}]


async def test_a_buyers_brief_repeats_only_its_own_terms(seller, buyer, player):
    deal = (await bid(buyer, player, fee(10))).deal
    await buyer.brief_set(deal_id=deal, leg="CLUB", brief=brief(12, 20))
    add_on = {"addOn": {"amount": "100000000", "trigger": "his first match"}}
    await _counter(seller, deal, fee(50, add_on, startsOn="2029-01-01"))
    seen = await leg_of(
        seller, deal, "latestOffer { terms { startsOn } valuation { maximum { amount } } }"
    )
    assert seen.latest_offer == {
        "terms": {"startsOn": None},
        "valuation": {"maximum": {"amount": "12.00"}},
    }


async def test_it_bargains_over_pay_on_the_personal_leg(market, buyer):
    person = await market.person("Free Man")

    def weekly(amount):
        return free(lines=[{"salary": {"amount": str(amount), "per": "WEEK"}}])

    deal = (await bid(buyer, person, weekly(1000))).deal
    wishes = brief(1_000_001, 700_001, 2, dealType="FREE")
    await person.brief_set(deal_id=deal, leg="PERSONAL", brief=wishes)
    for _ in range(2):
        await _counter(buyer, deal, weekly(1001), "personalLeg")
    _, ideal, _, last, _ = await values(person, deal, "personalLeg")
    assert 1_000_001 <= ideal < 1_000_200 and 700_001 <= last < 700_100


async def test_it_ignores_trayed_bids(seller, buyer, player):
    listing = await publish(seller, player, policy=TWENTY_MILLION_OR_MORE)
    await seller.listing_brief_set(id=listing, brief=brief(30_000_000, 25_000_000))
    assert (await bid(buyer, player, fee(1), listing_id=listing)).state == "SENT"


async def test_under_approval_its_counter_waits_for_an_owner_and_replaces_no_draft(
    seller, buyer, player, listing
):
    await seller.approval_set(enabled=True)
    await seller.listing_brief_set(id=listing, brief=brief(30, 20))
    offer = await bid(buyer, player, fee(5), listing_id=listing)
    waiting = "draft { id awaitingApproval automatic }"
    draft = (await leg_of(seller, offer.deal, waiting)).draft
    assert (offer.state, draft.awaiting_approval, draft.automatic) == ("SENT", True, True)
    await seller.draft_send(offer_id=draft)
    await seller.offer_revise(offer_id=draft, terms=fee(29), draft=True)
    await _counter(buyer, offer.deal, fee(6))
    assert not (await leg_of(seller, offer.deal, waiting)).draft.automatic


async def test_it_stops_for_one_deal_or_for_the_listing(seller, buyer, rival, player, listing):
    await seller.listing_brief_set(id=listing, brief=brief(30, 20))
    one, other = [(await bid(c, player, fee(5), listing_id=listing)).deal for c in (buyer, rival)]
    await seller.brief_set(deal_id=one, leg="CLUB", brief=None)
    await _counter(buyer, one, fee(6))
    await _counter(rival, other, fee(6))
    await seller.listing_brief_set(id=listing, brief=None)
    await _counter(rival, other, fee(7))
    assert [len(await values(seller, deal)) for deal in (one, other)] == [3, 5]


async def test_a_bad_brief_names_its_field(seller, listing):
    for given, field in (
        (brief(20, 30), "walkAway"),
        (brief(30, 20, 1), "rounds"),
        (brief(30, 20, 21), "rounds"),
        (brief("30.001", 20), "ideal"),
        (brief(30, 20, dealType="FREE"), "dealType"),
        (brief(30, 20, refusedLines=["bribe"]), "refusedLines"),
    ):
        refusal = await seller.refused.listing_brief_set(id=listing, brief=given)
        assert refusal.field == ["brief", field]
