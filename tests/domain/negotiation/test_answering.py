import pytest

from app.domain.words import Leg
from tests.domain.notation import contract, fee, free, last, loan, refused


def test_the_receiver_marks_an_offer_as_seen_once(story, buyer, seller):
    deal = buyer.open(fee(), through=seller.publish())
    with refused("NOT_YOUR_TURN"):
        buyer.mark_seen(deal)
    seller.mark_seen(deal)
    assert (last(deal).seen_at, deal.leg_state(Leg.CLUB)) == (story.now, "UNDER_REVIEW")
    assert story.told() == [
        "OFFER_SEEN on CLUB #1 by OWNING_CLUB: buyer seller",
        "LEG_STATE_CHANGED on CLUB: player",
    ]
    with refused("INVALID", "offerId"):
        seller.mark_seen(deal)


def test_an_onlooker_hears_nothing_while_the_legs_state_stays_the_same(story, buyer, seller):
    deal = buyer.open(fee(), through=seller.publish())
    seller.counter(deal, fee(30))
    buyer.mark_seen(deal)
    assert story.told() == ["OFFER_SEEN on CLUB #2 by ACQUIRING_CLUB: buyer seller"]


def test_the_clubs_accepted_offer_gives_the_owners_consent_and_reaches_the_person(story):
    deal = story.clubs_agreed()
    assert (deal.leg_state(Leg.CLUB), deal.stage) == ("ACCEPTED", "OPEN")
    assert (deal.owner_gate, deal.owner_decided_at) == ("GRANTED", story.now)
    assert story.told() == [
        "OFFER_ACCEPTED on CLUB #1 by OWNING_CLUB: buyer seller",
        "CONSENT_GIVEN by OWNING_CLUB: buyer seller",
        "DEAL_REACHED_YOU: player",
    ]


def test_accepted_personal_terms_do_not_give_the_owners_consent(story, player, buyer):
    story.enters_free_window()
    deal = player.open(contract(), to=buyer)
    buyer.accept(deal)
    assert deal.owner_gate == "PENDING"
    assert story.told() == ["OFFER_ACCEPTED on PERSONAL #1 by ACQUIRING_CLUB: buyer player"]


def test_nobody_answers_his_own_offer(buyer):
    deal = buyer.open(fee())
    for answer in (buyer.accept, buyer.reject):
        with refused("NOT_YOUR_TURN"):
            answer(deal)


def test_an_offer_cannot_be_accepted_once_its_type_no_longer_fits(story, buyer, seller, player):
    story.enters_free_window()
    deal = buyer.open(free())
    offer = last(deal)
    seller.bid(deal, fee())
    story.plays_for(seller, until="2030-06-30")
    with refused("DEAL_TYPE_NOT_AVAILABLE", "terms.dealType", changes_on="2030-01-01"):
        player.accept(offer)


@pytest.mark.parametrize(
    ("club_terms", "personal"),
    [
        (fee(), loan()),
        (fee(starts="2027-01-21"), contract(starts="2027-01-20")),
        (loan(ends="2027-06-30"), loan(ends="2027-05-31")),
    ],
)
def test_personal_terms_for_another_move_cannot_be_accepted(story, club_terms, personal):
    deal = story.clubs_agreed(club_terms)
    story.buyer.offer(deal, personal)
    with refused("TERMS_MISMATCH"):
        story.player.accept(deal)


def his_terms_first(story):
    """He has accepted and consented, and the buyer's bid is still open."""
    deal = story.buyer.open(fee())
    bid = last(deal)
    story.seller.consent(deal)
    personal = story.buyer.offer(deal, contract())
    story.player.accept(deal)
    story.player.consent(deal)
    return deal, bid, personal


def test_the_clubs_acceptance_can_be_the_last_step(story, seller):
    deal, bid, _ = his_terms_first(story)
    seller.accept(bid)
    assert deal.stage == "AGREED"


def test_accepting_club_terms_for_another_move_lapses_the_personal_ones(story, seller, buyer):
    deal, bid, personal = his_terms_first(story)
    seller.counter(bid, loan())
    assert (personal.lapsed_at, deal.deal_type) == (None, "PERMANENT")
    buyer.accept(deal)
    assert (personal.lapsed_at, deal.person_consent) == (story.now, "PENDING")
    assert (deal.stage, deal.deal_type) == ("OPEN", "LOAN")


def test_a_rejection_needs_a_reason_and_leaves_the_deal_open(story, buyer, seller):
    deal = buyer.open(fee())
    with refused("INVALID", "reason"):
        seller.reject(deal, "")
    seller.reject(deal, "Too low")
    assert (last(deal).reason, deal.leg_state(Leg.CLUB)) == ("Too low", "REJECTED")
    assert story.told() == ["OFFER_REJECTED on CLUB #1 by OWNING_CLUB: buyer seller"]
    assert buyer.bid(deal, fee(25)).number == 2


def test_rejecting_the_bid_lapses_his_accepted_terms(story, seller):
    deal, bid, personal = his_terms_first(story)
    seller.reject(bid)
    assert (personal.state, personal.lapsed_at) == ("ACCEPTED", story.now)
    assert (deal.leg_state(Leg.PERSONAL), deal.person_consent) == ("UNDER_REVIEW", "PENDING")


def test_rejecting_personal_terms_lapses_the_clubs_acceptance(story, buyer, player):
    deal = story.clubs_agreed()
    bid = last(deal)
    player.reject(buyer.offer(deal, contract()))
    assert (bid.lapsed_at, deal.accepted(Leg.CLUB)) == (story.now, None)
    assert "ACCEPTANCE_LAPSED on CLUB #1: buyer seller" in story.told()


def test_the_owning_club_cannot_undo_a_free_move_by_rejecting_a_bid(story, buyer, seller, player):
    story.enters_free_window()
    deal = buyer.open(free())
    player.accept(deal)
    seller.reject(buyer.bid(deal, fee()))
    assert deal.leg_state(Leg.PERSONAL) == "ACCEPTED"


def test_the_sender_takes_an_offer_back_and_the_deal_stays_open(story, buyer, seller):
    deal = buyer.open(fee())
    with refused("FORBIDDEN"):
        seller.take_back(deal)
    buyer.take_back(deal)
    assert (deal.leg_state(Leg.CLUB), deal.stage) == ("WITHDRAWN", "OPEN")
    assert story.told() == ["OFFER_WITHDRAWN on CLUB #1 by ACQUIRING_CLUB: buyer seller"]


def test_a_discarded_draft_is_never_shown_to_the_other_side(story, buyer, seller):
    deal = buyer.open(fee())
    draft = seller.counter(deal, fee(30), draft=True)
    seller.take_back(draft)
    assert (draft.state, deal.stage, story.told()) == ("WITHDRAWN", "OPEN", [])


@pytest.mark.parametrize(("club", "draft"), [("buyer", True), ("outsider", False)])
def test_discarding_its_only_draft_closes_a_deal_that_was_never_sent(story, seller, club, draft):
    deal = seller.open(fee(), to=getattr(story, club), draft=draft)
    seller.take_back(deal)
    assert deal.close_reason == "WITHDRAWN"
    assert story.told() == ["DEAL_CLOSED by OWNING_CLUB: seller"]


def test_an_unsent_deal_lives_while_it_has_another_draft(buyer):
    deal = buyer.open(fee(), draft=True)
    buyer.take_back(buyer.offer(deal, contract(), draft=True))
    assert deal.stage == "DRAFT"
