import pytest

from app.domain.listings import ListingPolicy
from app.domain.people import ProfileType
from app.domain.words import DealType
from tests.domain.notation import contract, eur, fee, free, last, refused


def test_his_club_lists_him_once(story, seller, player):
    listing = seller.negotiator.publish(eur(25), "Left-footed", deal_type=DealType.LOAN)
    assert (listing.professional_id, listing.club_id) == (player.id, seller.id)
    assert (listing.season, listing.published_at) == ("2026/27", story.now)
    assert (listing.asking, listing.note) == (eur(25), "Left-footed")
    assert (listing.policy.deal_type, listing.leg) == ("LOAN", "CLUB")
    with refused("INVALID", "professionalId"):
        seller.publish()


def test_nobody_else_lists_him(buyer, seller, agent):
    for seat in (buyer, seller.scout, agent):
        with refused("FORBIDDEN"):
            seat.publish()


def test_he_lists_himself_only_when_he_can_move_for_free(story, player):
    with refused("DEAL_TYPE_NOT_AVAILABLE", changes_on="2030-01-01"):
        player.publish()
    story.has_no_club()
    story.person.vouched = False
    with refused("DEAL_TYPE_NOT_AVAILABLE"):
        player.publish()
    story.person.vouched = True
    listing = player.publish(deal_type=DealType.FREE)
    assert (listing.club_id, listing.leg) == (None, "PERSONAL")


@pytest.mark.parametrize(
    ("lister", "deal_type"), [("player", "PERMANENT"), ("seller", "RENEWAL"), ("seller", "LOAN")]
)
def test_a_listing_asks_only_for_a_move_that_its_lister_can_offer(story, lister, deal_type):
    story.enters_free_window()
    story.person.profile_type = ProfileType.COACH
    with refused("DEAL_TYPE_NOT_AVAILABLE", "policy.dealType"):
        getattr(story, lister).publish(deal_type=DealType(deal_type))


def test_the_price_and_the_policy_are_checked(seller):
    with refused("INVALID", "asking.amount"):
        seller.publish(eur(-1))
    with refused("INVALID", "policy.restricted"):
        seller.publish(restricted=True)


def test_a_listing_lasts_only_as_long_as_its_lister_qualifies(story, player, seller, rival):
    story.enters_free_window()
    clubs, his = seller.publish(), player.publish()
    assert (story.dossier.listing_by(seller.id), story.dossier.listing_by(None)) == (clubs, his)
    story.plays_for(rival)
    assert (story.dossier.listing_by(seller.id), story.dossier.listing_by(None)) == (None, None)


def test_an_edit_changes_what_it_names_and_rejudges_no_bid(seller, buyer):
    listing = seller.publish(eur(25), "Left-footed")
    deal = buyer.open(fee(), through=listing)
    policy = ListingPolicy(DealType.LOAN, restricted=True)
    seller.update_listing(listing, {"policy": policy})
    assert (listing.asking, listing.note, listing.policy) == (eur(25), "Left-footed", policy)
    assert (deal.frozen, deal.out_of_scope) == (False, False)


def test_only_its_lister_changes_a_listing_and_only_while_it_is_active(story, seller, player):
    listing = seller.publish()
    with refused("FORBIDDEN"):
        player.unlist(listing)
    with refused("NOT_FOUND", "id"):
        seller.unlist(story.new_id())
    seller.unlist(listing)
    with refused("INVALID", "id"):
        seller.update_listing(listing, {"note": "Again"})


def test_withdrawing_a_listing_freezes_the_deals_and_drafts_through_it(story, seller, buyer, rival):
    listing = seller.publish()
    bid, direct = buyer.open(fee(), through=listing), buyer.open(fee())
    draft = rival.open(fee(), through=listing, draft=True)
    seller.unlist(listing)
    assert [deal.frozen for deal in (bid, draft, direct)] == [True, True, False]
    assert story.told() == [
        "DEAL_FROZEN by OWNING_CLUB: buyer player seller",
        "DEAL_FROZEN by OWNING_CLUB: rival",
    ]


def test_an_agreed_deal_is_not_frozen(story, seller, buyer, player):
    listing = seller.publish()
    deal = buyer.open(fee(), through=listing)
    seller.accept(deal)
    player.accept(buyer.offer(deal, contract()))
    player.consent(deal)
    seller.unlist(listing)
    assert not deal.frozen


def test_a_free_move_is_frozen_by_him_and_never_by_his_club(story, seller, buyer, rival, player):
    story.enters_free_window()
    clubs, his = seller.publish(), player.publish()
    deals = [buyer.open(free(), through=clubs), rival.open(free(), through=his)]
    seller.unlist(clubs)
    assert [deal.frozen for deal in deals] == [False, False]
    player.unlist(his)
    assert [deal.frozen for deal in deals] == [False, True]
    seller.publish()
    assert ([deal.frozen for deal in deals], story.told()) == ([False, True], [])


@pytest.fixture
def frozen(seller, buyer):
    listing = seller.publish()
    deal = buyer.open(fee(), through=listing)
    seller.unlist(listing)
    return deal


def test_a_frozen_deal_refuses_send_counter_accept_and_consent(frozen, seller, buyer):
    for act in (buyer.revise, seller.counter, seller.accept, seller.consent):
        with refused("DEAL_FROZEN"):
            act(frozen)


def test_a_frozen_deal_can_be_rejected_and_refused(frozen, seller, player):
    seller.reject(frozen)
    player.refuse(frozen)
    assert (last(frozen).state, frozen.stage, frozen.frozen) == ("REJECTED", "CLOSED", False)


def test_expiry_keeps_running_in_a_frozen_deal(story, frozen):
    story.wait(days=7)
    assert last(frozen).state == "EXPIRED"


def test_a_new_listing_by_the_same_lister_thaws_the_deal(story, frozen, seller):
    listing = seller.publish()
    assert (frozen.frozen, frozen.listing_id) == (False, listing.id)
    assert story.told() == ["DEAL_THAWED by OWNING_CLUB: buyer player seller"]


def test_his_next_clubs_listing_has_nothing_to_do_with_earlier_deals(story, seller, buyer, rival):
    story.enters_free_window()
    listing = seller.publish()
    deal = buyer.open(free(), through=listing)
    story.plays_for(rival, until="2027-06-30")
    rival.publish()
    assert (deal.stage, deal.listing_id) == ("OPEN", listing.id)


def test_a_listings_actions_follow_who_is_looking(seller, buyer, player):
    listing = seller.publish()
    assert seller.listing_actions(listing) == ["UPDATE", "WITHDRAW"]
    assert buyer.listing_actions(listing) == ["BID"]
    buyer.open(fee(), through=listing)
    assert [seat.listing_actions(listing) for seat in (buyer, player, seller.scout)] == [[]] * 3
