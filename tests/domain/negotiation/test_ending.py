import pytest

from tests.domain.notation import contract, fee, free, refused, renewal


@pytest.mark.parametrize(
    ("club", "side", "readers"),
    [("seller", "OWNING_CLUB", "CLUB"), ("buyer", "ACQUIRING_CLUB", "PERSONAL")],
)
def test_either_club_withdraws_and_tells_its_counterpart_why(story, club, side, readers):
    deal = story.terms_accepted()
    with refused("INVALID", "reason"):
        getattr(story, club).withdraw(deal, "")
    getattr(story, club).withdraw(deal, "Plans changed")
    assert (deal.close_reason, deal.note, deal.note_leg) == ("WITHDRAWN", "Plans changed", readers)
    assert story.told() == [f"DEAL_CLOSED by {side}: buyer player seller"]


def test_the_person_withdraws_only_from_a_deal_that_he_opened(story, player, buyer, admin):
    story.has_no_club()
    theirs, his = buyer.open(free()), player.open(free(), to=buyer)
    for seat in (player, admin):
        with refused("FORBIDDEN"):
            seat.withdraw(theirs)
    player.withdraw(his)
    assert his.stage == "CLOSED"


def test_the_buyer_may_walk_away_from_a_free_move(story, buyer):
    story.enters_free_window()
    deal = buyer.open(free())
    buyer.withdraw(deal)
    assert deal.stage == "CLOSED"


def test_after_agreement_the_terms_bind(story, buyer, seller):
    deal = story.agreed()
    for club in (buyer, seller):
        with refused("DEAL_NOT_OPEN"):
            club.withdraw(deal)


def test_a_cancellation_needs_every_side(story, buyer, seller, player):
    deal = story.agreed()
    with refused("INVALID", "reason"):
        buyer.propose_cancellation(deal, "")
    buyer.propose_cancellation(deal, "Failed medical")
    assert story.told() == ["CANCELLATION_REQUESTED by ACQUIRING_CLUB: buyer player seller"]
    seller.confirm_cancellation(deal)
    assert story.told() == ["CANCELLATION_REQUESTED by OWNING_CLUB: buyer player seller"]
    assert deal.stage == "AGREED"
    player.confirm_cancellation(deal)
    assert (deal.close_reason, deal.note, deal.note_leg) == ("CANCELLED", "Failed medical", None)
    assert (deal.committed, deal.cancellation_by) == (False, frozenset())


def test_a_side_asks_for_a_cancellation_once(story, buyer, seller):
    deal = story.agreed()
    buyer.propose_cancellation(deal)
    for again in (buyer.confirm_cancellation, seller.propose_cancellation):
        with refused("INVALID"):
            again(deal)


def test_a_declined_cancellation_leaves_no_trace(story, seller, player):
    deal = story.agreed_alone(renewal(), seller)
    seller.propose_cancellation(deal)
    player.decline_cancellation(deal)
    assert (deal.stage, deal.note, deal.note_leg) == ("AGREED", None, None)
    assert story.told() == ["CANCELLATION_DECLINED by PROFESSIONAL: player seller"]
    for answer in (player.confirm_cancellation, player.decline_cancellation):
        with refused("INVALID"):
            answer(deal)


def test_a_free_move_is_cancelled_without_his_old_club(story, buyer, seller, player, admin):
    story.enters_free_window()
    deal = story.agreed_alone(free())
    for seat in (seller, admin):
        with refused("FORBIDDEN"):
            seat.propose_cancellation(deal)
    buyer.propose_cancellation(deal)
    assert story.told() == ["CANCELLATION_REQUESTED by ACQUIRING_CLUB: buyer player"]
    player.confirm_cancellation(deal)
    assert (deal.close_reason, deal.note_leg) == ("CANCELLED", "PERSONAL")


def test_only_an_agreed_deal_is_cancelled(story, buyer, rival):
    with refused("DEAL_NOT_OPEN"):
        rival.propose_cancellation(rival.open(fee()))
    deal = story.registered(story.agreed(personal=contract()))
    with refused("DEAL_NOT_OPEN"):
        buyer.propose_cancellation(deal)
