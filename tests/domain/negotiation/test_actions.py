from app.domain.lines import PurchaseClause, PurchaseKind
from app.domain.parties import ActorType
from app.domain.words import Leg
from tests.domain.notation import MILLION, contract, fee, last

REFER_BOTH = {"REFER_CLUB_LEG", "REFER_PERSONAL_LEG"}
ON_BOTH_LEGS = REFER_BOTH | {"ADD_CLUB_MILESTONE", "ADD_PERSONAL_MILESTONE"}


def test_an_open_offer_is_answered_by_one_side_and_changed_by_the_other(buyer, seller):
    deal = buyer.open(fee())
    assert seller.can_answer(deal) == {"COUNTER", "ACCEPT", "REJECT", "MARK_SEEN"}
    assert buyer.can_answer(deal) == {"REVISE", "WITHDRAW"}
    assert seller.can(deal) == {
        "GIVE_CONSENT",
        "REFUSE_CONSENT",
        "WITHDRAW",
        "REFER_CLUB_LEG",
        "DISCLOSE",
    }
    assert buyer.can(deal) == {"WITHDRAW", "REFER_CLUB_LEG"}


def test_an_answered_offer_can_only_be_sent_again(buyer, seller):
    deal = buyer.open(fee())
    seller.reject(deal)
    assert buyer.can_answer(deal) == {"RESEND"}
    assert buyer.can(deal) == {"OFFER_ON_CLUB_LEG", "WITHDRAW", "REFER_CLUB_LEG"}


def test_a_draft_is_sent_edited_or_discarded_and_an_owner_may_return_it(story, buyer):
    story.change_club(buyer, approval_required=True)
    deal = buyer.negotiator.open(fee())
    assert buyer.negotiator.can_answer(deal) == {"REVISE", "WITHDRAW"}
    assert buyer.can_answer(deal) == {"SEND", "REVISE", "WITHDRAW", "RETURN"}


def test_a_draft_that_cannot_be_sent_can_still_be_edited(story, buyer):
    deal = buyer.open(fee(), draft=True)
    story.change_settings(barred_from_approaching=frozenset({ActorType.CLUB}))
    assert buyer.can_answer(deal) == {"REVISE", "WITHDRAW"}


def test_a_frozen_deal_lists_no_step_forward(buyer, seller):
    listing = seller.publish()
    deal = buyer.open(fee(), through=listing)
    seller.unlist(listing)
    assert seller.can_answer(deal) == {"REJECT", "MARK_SEEN"}
    assert buyer.can_answer(deal) == {"WITHDRAW"}


def test_his_consent_is_listed_once_he_has_accepted_terms(story, buyer, player):
    deal = story.clubs_agreed()
    assert player.can(deal) == {"OFFER_ON_PERSONAL_LEG", "REFUSE_CONSENT"}
    buyer.offer(deal, contract())
    assert player.can(deal) == {"REFUSE_CONSENT", "REFER_PERSONAL_LEG"}
    player.accept(deal)
    assert "GIVE_CONSENT" in player.can(deal)


def test_an_agreed_deal_is_signed_registered_or_cancelled(story, buyer, seller, admin):
    deal = story.agreed()
    assert buyer.can(deal) == ON_BOTH_LEGS | {"SIGN", "PROPOSE_CANCELLATION"}
    story.signed(deal)
    seller.propose_cancellation(deal)
    answers = {"CONFIRM_CANCELLATION", "DECLINE_CANCELLATION"}
    assert buyer.can(deal) == ON_BOTH_LEGS | answers | {"REGISTER"}
    on_its_leg = {"REFER_CLUB_LEG", "ADD_CLUB_MILESTONE"}
    assert seller.can(deal) == on_its_leg | {"DECLINE_CANCELLATION", "DISCLOSE"}
    story.wait(days=10)
    assert admin.can(deal) == {"CLOSE_UNREGISTERED"}


def test_a_running_loan_lists_its_clause_and_its_early_end(story, buyer, admin):
    deal = story.on_loan(PurchaseClause(MILLION, PurchaseKind.OPTION))
    assert buyer.can(deal) == ON_BOTH_LEGS | {"EXERCISE_PURCHASE_CLAUSE", "END_LOAN"}
    assert admin.can(deal) == {"VOID_REGISTRATION"}


def test_an_admin_answers_nothing_on_a_leg_that_he_reads(buyer, admin):
    deal = buyer.open(fee())
    buyer.refer(deal, Leg.CLUB)
    assert (admin.can(deal), admin.can_answer(last(deal))) == (set(), set())
