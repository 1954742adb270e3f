import pytest

from app.domain.criteria import Criteria
from app.domain.negotiation.progress import owes_work_until, resting_box
from app.domain.words import Side
from tests.domain.notation import MILLION, eur, fee, free, last

AT_LEAST_20M = Criteria(min_value=eur(20 * MILLION))


@pytest.fixture
def trayed(seller, buyer):
    listing = seller.publish(restricted=True, criteria=AT_LEAST_20M)
    return buyer.open(fee(19), through=listing)


def test_a_bid_that_misses_a_restricted_policy_is_delivered_to_the_tray(story, trayed):
    (warning,) = story.dossier.warnings
    assert (warning.code, warning.rule) == ("OUT_OF_SCOPE", "VALUE")
    assert [result.verdict for result in last(trayed).policy_results] == ["MISSED"]
    assert story.told() == ["OFFER_SENT on CLUB #1 by ACQUIRING_CLUB: buyer seller"]
    assert resting_box(trayed, Side.OWNING_CLUB) == "TRAY"
    assert resting_box(trayed, Side.ACQUIRING_CLUB) == "WAITING"


def test_a_trayed_bid_is_no_work_owed_and_discloses_nothing(trayed):
    assert owes_work_until(trayed, Side.OWNING_CLUB) is None
    assert trayed.counterparty_until is None


def test_a_permission_does_not_let_a_trayed_bid_through(trayed, seller, buyer):
    seller.permit()
    buyer.revise(trayed, fee(18))
    assert trayed.owner_gate == "PENDING"


@pytest.mark.parametrize("answer", ["counter", "accept", "consent"])
def test_the_owners_answer_takes_it_out_of_the_tray(story, trayed, seller, answer):
    getattr(seller, answer)(trayed)
    assert not trayed.out_of_scope
    assert "DEAL_REACHED_YOU: player" in story.told()


def test_once_the_owner_has_answered_later_bids_are_not_judged(story, trayed, seller, buyer):
    seller.counter(trayed, fee(30))
    bid = buyer.counter(trayed, fee(10))
    assert (trayed.out_of_scope, bid.policy_results, story.warnings()) == (False, (), [])


def test_a_rejection_leaves_it_there(trayed, seller):
    seller.reject(trayed)
    assert trayed.out_of_scope


def test_each_new_bid_is_judged_until_the_owner_answers(story, trayed, buyer):
    buyer.revise(trayed, fee(20))
    assert not trayed.out_of_scope
    assert "DEAL_REACHED_YOU: player" in story.told()
    buyer.revise(trayed, fee(19))
    assert trayed.out_of_scope


def test_the_tray_sends_its_owner_no_reminder(story, trayed):
    story.wait(days=30)
    assert story.told()[-1] == "DEAL_GOING_STALE: buyer"


def test_an_unrestricted_policy_only_flags(story, seller, buyer, rival):
    listing = seller.publish(criteria=Criteria(club_countries=("IT",)))
    deals = [club.open(fee(), through=listing) for club in (rival, buyer)]
    assert [last(deal).policy_results[0].verdict for deal in deals] == ["MET", "MISSED"]
    assert (deals[1].out_of_scope, story.warnings()) == (False, [])


def test_a_clubs_policy_does_not_judge_personal_terms(story, seller, buyer):
    story.enters_free_window()
    listing = seller.publish(restricted=True, criteria=AT_LEAST_20M)
    assert not buyer.open(free(), through=listing).out_of_scope


def test_his_own_policy_judges_the_terms_that_he_is_offered(story, player, buyer):
    story.has_no_club()
    deal = buyer.open(free(), through=player.publish(restricted=True, criteria=AT_LEAST_20M))
    assert resting_box(deal, Side.PROFESSIONAL) == "TRAY"
    player.accept(deal)
    assert resting_box(deal, Side.PROFESSIONAL) == "WAITING"


def test_a_free_move_agreed_beside_a_trayed_bid_leaves_the_tray(story, trayed, buyer, player):
    story.enters_free_window()
    player.accept(buyer.offer(trayed, free()))
    assert trayed.out_of_scope
    player.consent(trayed)
    assert (trayed.stage, trayed.out_of_scope) == ("AGREED", False)


def test_a_bid_is_not_judged_by_a_listing_that_a_registration_closed(story, seller, rival):
    listing = seller.publish(restricted=True, criteria=AT_LEAST_20M)
    deal = rival.open(fee(starts="2027-07-01"), through=listing)
    story.on_loan()
    assert rival.revise(deal, fee(10, starts="2027-07-01")).policy_results == ()


def test_a_direct_bid_is_not_judged_by_the_listings_policy(story, seller, buyer):
    seller.publish(restricted=True, criteria=AT_LEAST_20M)
    deal = buyer.open(fee(19))
    assert (deal.out_of_scope, last(deal).policy_results, story.warnings()) == (False, (), [])
