"""What a standing brief counters, on which terms, and when it stops."""

from dataclasses import replace
from decimal import Decimal
from uuid import UUID

import pytest

from app.domain import lines
from app.domain.briefs import Brief
from app.domain.negotiation.seating import places
from app.domain.valuation import Valuation
from app.domain.words import DealType, Leg, Side
from tests.domain.notation import MILLION, day, fee, free, last, loan, refused, terms

SELL_ON = lines.SellOn(Decimal(10), lines.SellOnBasis.FEE)
CHEAP_OPTION = lines.PurchaseClause(Decimal(1), lines.PurchaseKind.OPTION)
FAR_OFF = terms("PERMANENT", lines.FixedFee(MILLION, day("2199-01-01")))


def brief(ideal=30, walk_away=20, rounds=3, deal_type="PERMANENT", **more):
    return Brief(DealType(deal_type), "EUR", ideal * MILLION, walk_away * MILLION, rounds, **more)


def fee_with(millions, *more, **details):
    return terms("PERMANENT", lines.FixedFee(millions * MILLION), *more, **details)


def automatic(deal):
    """The millions in each automatic offer."""
    offers = (offer for offer in deal.offers if offer.automatic)
    return [Valuation(offer.terms, offer.leg).guaranteed.amount / MILLION for offer in offers]


@pytest.fixture
def listing(seller):
    listing = seller.publish()
    seller.brief_listing(listing, brief(refused_lines=("sellOn",)))
    return listing


@pytest.mark.parametrize("ends", [(30, 20), (20, 30)])
def test_its_steps_are_round_in_order_and_follow_the_seed(ends):
    def steps(seed):
        return [brief(*ends, rounds=6, seed=UUID(int=seed)).step(n) / MILLION for n in range(6)]

    assert steps(1) == steps(1) == sorted(steps(1), reverse=ends[0] > ends[1]) != steps(2)
    assert (steps(1)[0], steps(1)[-1]) == ends
    assert all(step == round(step, 1) for step in steps(1))


def test_it_concedes_to_the_walk_away_value_and_then_stops(buyer, listing):
    deal = buyer.open(fee(1), through=listing)
    for _ in range(3):
        buyer.counter(deal, fee(1))
    first, second, third = automatic(deal)
    assert (first, third) == (30, 20) and 20 < second < 30
    assert (last(deal).automatic, deal.owner_consent) == (False, "PENDING")


def test_it_leaves_a_bid_at_the_walk_away_value_and_a_direct_one(buyer, rival, listing):
    assert automatic(buyer.open(fee(20), through=listing)) == automatic(rival.open(fee(1))) == []


def test_it_strikes_a_refused_line_and_asks_no_less_than_was_bid(buyer, listing):
    assert last(buyer.open(fee_with(35, SELL_ON), through=listing)).terms == fee(35)


def test_it_keeps_what_its_side_has_conceded_up_to_the_walk_away_value(seller, buyer, rival):
    for club, asked, kept in ((buyer, 25, 25), (rival, 15, 20)):
        deal = seller.open(fee(asked), to=club)
        seller.brief(deal, Leg.CLUB, brief())
        club.counter(deal, fee(1))
        assert automatic(deal) == [kept]


@pytest.mark.parametrize(
    "bid",
    [
        fee_with(1, SELL_ON, conditions=("If we still want him",)),
        fee_with(1, SELL_ON, lines.MatchingRight()),
        fee_with(1, lines.Other("The seller goes on paying him", Decimal(1))),
    ],
    ids=["condition behind a refused line", "right behind a refused line", "words with a price"],
)
def test_no_term_that_it_cannot_judge_becomes_its_own(buyer, listing, bid):
    assert automatic(buyer.open(bid, through=listing)) == []


def test_it_does_not_offer_the_borrowers_option_to_buy(seller, buyer):
    deal = buyer.open(loan(lines.LoanFee(MILLION), CHEAP_OPTION))
    seller.brief(deal, Leg.CLUB, brief(deal_type="LOAN"))
    assert automatic(deal) == []


def test_it_does_not_offer_that_the_person_pays_an_agents_fee(story, buyer, player):
    story.has_no_club()
    offered = free()
    charged = lines.AgentFee(9 * MILLION, Side.PROFESSIONAL)
    deal = buyer.open(replace(offered, lines=(*offered.lines, charged)))
    player.brief(deal, Leg.PERSONAL, brief(deal_type="FREE"))
    assert automatic(deal) == []
    buyer.revise(deal, offered)
    assert len(automatic(deal)) == 1


@pytest.mark.parametrize("consent", ["none", "given", "permission"])
@pytest.mark.parametrize("bid", [fee(1), FAR_OFF, fee(1, starts="2029-07-01")])
def test_it_takes_the_buyers_dates_only_while_its_club_has_yet_to_consent(
    seller, buyer, consent, bid
):
    deal = buyer.open(bid)
    if consent == "given":
        seller.consent(deal)
    elif consent == "permission":
        seller.permit()
    seller.brief(deal, Leg.CLUB, brief())
    assert automatic(deal) == ([30] if consent == "none" or bid == fee(1) else [])


@pytest.mark.parametrize("ending", ["withdrawn", "expired", "rejected"])
def test_it_does_not_revive_terms_that_its_side_withdrew_or_let_expire(
    story, seller, buyer, ending
):
    deal = buyer.open(fee_with(10, lines.AddOn(99 * MILLION, "A slip of the pen")))
    buyer.brief(deal, Leg.CLUB, brief(12, 20))
    if ending == "expired":
        story.wait(days=8)
    else:
        (buyer.take_back if ending == "withdrawn" else seller.reject)(deal)
    seller.bid(deal, fee(50))
    assert automatic(deal) == ([12] if ending == "rejected" else [])


def test_a_buyer_cannot_reopen_an_accepted_leg_to_bargain_the_brief_down(seller, buyer, listing):
    deal = buyer.open(fee(40), through=listing)
    seller.accept(deal)
    seller.brief_listing(listing, brief())
    with refused("INVALID", "leg", saying="accepted"):
        seller.brief(deal, Leg.CLUB, brief())
    buyer.bid(deal, fee(1))
    assert automatic(deal) == []
    seller.brief(deal, Leg.CLUB, brief(45, 40))
    assert automatic(deal) == [45]


def test_under_approval_its_counter_is_a_draft_and_it_writes_no_second(
    story, seller, buyer, listing
):
    story.change_club(seller, approval_required=True)
    deal = buyer.open(fee(1), through=listing)
    assert (last(deal).state, last(deal).awaiting_approval) == ("DRAFT", True)
    buyer.revise(deal.offers[0], fee(2))
    assert automatic(deal) == [30]


def test_it_can_be_stopped_in_one_deal(seller, buyer, rival, listing):
    deal = buyer.open(fee(1), through=listing)
    seller.brief(deal, Leg.CLUB, None)
    buyer.counter(deal, fee(2))
    assert automatic(deal) == automatic(rival.open(fee(1), through=listing)) == [30]
    with refused("INVALID", "brief"):
        buyer.brief(deal, Leg.CLUB, None)


def test_an_agents_briefs_end_with_his_mandate_even_if_he_is_hired_again(
    story, buyer, player, agent
):
    story.has_no_club()
    mandate, wishes = story.hires_agent(may_answer=True), brief(deal_type="FREE")
    listing, deal = player.publish(), buyer.open(free())
    agent.brief_listing(listing, wishes)
    agent.brief(deal, Leg.PERSONAL, wishes)
    player.end_mandate(mandate)
    assert (listing.brief, [each.rounds_left for each in deal.briefs.values()]) == (None, [0])
    story.hires_agent(may_answer=True)
    buyer.counter(deal, free())
    assert len(automatic(deal)) == 1


def test_a_counter_that_nobody_read_does_not_consent_for_its_club(story, seller, buyer, listing):
    deal = buyer.open(fee(1), through=listing)
    buyer.accept(deal)
    assert (deal.leg_state(Leg.CLUB), deal.owner_consent) == ("ACCEPTED", "PENDING")
    assert [each.party_id for each in places(story.dossier, deal) if each.owes_until] == [seller.id]


def test_two_briefs_bargain_until_one_is_offered_enough_and_neither_accepts(seller, buyer):
    deal = buyer.open(fee(10))
    buyer.brief(deal, Leg.CLUB, brief(12, 25, rounds=2))
    assert automatic(deal) == []
    seller.brief(deal, Leg.CLUB, brief(30, 20, rounds=2))
    assert (automatic(deal), last(deal).state) == ([30, 12, 20], "SENT")
    assert len({each.seed for each in deal.briefs.values()}) == 2


def test_a_deal_follows_its_listings_brief_as_that_changes(seller, buyer, listing):
    deal = buyer.open(fee(1), through=listing)
    seller.brief_listing(listing, brief(25, 22))
    buyer.counter(deal, fee(2))
    seller.brief_listing(listing, None)
    buyer.counter(deal, fee(3))
    assert automatic(deal) == [30, 25]


def test_a_stopped_brief_stays_stopped_when_the_listing_gets_another(seller, buyer, listing):
    deal = buyer.open(fee(1), through=listing)
    seller.brief(deal, Leg.CLUB, None)
    seller.brief_listing(listing, brief(25, 22))
    buyer.counter(deal, fee(2))
    assert automatic(deal) == [30]


def test_it_leaves_a_bid_in_the_tray(seller, buyer):
    listing = seller.publish(deal_type=DealType.LOAN, restricted=True)
    seller.brief_listing(listing, brief())
    assert automatic(buyer.open(fee(1), through=listing)) == []


def test_it_needs_an_offer_or_a_draft_on_its_leg_in_a_deal_not_yet_agreed(story, buyer, rival):
    draft = rival.open(fee(), draft=True)
    rival.brief(draft, Leg.CLUB, brief(20, 30))
    with refused("INVALID", "leg", saying="an offer or a draft"):
        rival.brief(draft, Leg.PERSONAL, brief(20, 30))
    deal = story.agreed()
    with refused("DEAL_NOT_OPEN"):
        buyer.brief(deal, Leg.CLUB, brief(20, 30))


def test_an_agent_who_may_not_answer_alone_leaves_no_brief(story, buyer, agent):
    story.has_no_club()
    story.hires_agent()
    deal = buyer.open(free())
    with refused("CLIENT_INSTRUCTION_REQUIRED"):
        agent.brief(deal, Leg.PERSONAL, brief(deal_type="FREE"))


def test_an_agents_brief_goes_on_countering_while_his_mandate_runs(story, buyer, agent):
    story.has_no_club()
    story.hires_agent(may_answer=True)
    deal = buyer.open(free())
    agent.brief(deal, Leg.PERSONAL, brief(deal_type="FREE"))
    buyer.counter(deal, free())
    assert len(automatic(deal)) == 2


def test_it_counters_on_the_terms_that_its_side_offered_last(seller, buyer):
    deal = seller.open(fee_with(40, SELL_ON), to=buyer)
    seller.revise(deal, fee(35))
    seller.brief(deal, Leg.CLUB, brief())
    buyer.counter(deal, fee(1))
    assert last(deal).terms == fee(30)


def test_a_buyers_revision_of_his_own_bid_is_not_taken_for_the_sellers_terms(seller, buyer):
    deal = buyer.open(fee(25))
    seller.brief(deal, Leg.CLUB, brief())
    buyer.revise(deal, fee(1))
    assert automatic(deal) == [30]


def test_a_brief_on_his_own_listing_counters_personal_terms(story, buyer, player):
    story.enters_free_window()
    listing = player.publish()
    player.brief_listing(listing, brief(deal_type="FREE"))
    assert len(automatic(buyer.open(free(), through=listing))) == 1
