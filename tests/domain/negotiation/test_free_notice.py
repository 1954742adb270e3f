import pytest

from tests.domain.notation import free, refused

NOTICE = "FREE_MOVE_NOTICE by ACQUIRING_CLUB: seller"


@pytest.fixture(autouse=True)
def in_the_free_window(story):
    story.enters_free_window()


def test_his_club_gets_one_notice_and_nothing_of_the_terms(story, buyer, seller):
    deal = buyer.open(free())
    assert [line for line in story.told() if "seller" in line] == [NOTICE]
    assert story.dossier.letters == []
    assert seller.inside(deal).side == "OWNING_CLUB"
    with refused("NOT_FOUND", "offerId"):
        seller.holding(deal)
    story.player.counter(deal, free())
    buyer.counter(deal, free())
    assert story.told() == ["OFFER_COUNTERED on PERSONAL #3 by ACQUIRING_CLUB: buyer player"]


def test_his_own_approach_is_noticed_only_when_the_club_takes_it_up(story, player, buyer):
    deal = player.open(free(), to=buyer)
    assert NOTICE not in story.told()
    buyer.accept(deal)
    assert NOTICE in story.told()


def test_a_club_that_is_no_member_gets_the_notice_by_letter(story, buyer, outsider):
    story.plays_for(outsider, until="2027-06-30")
    assert buyer.open(free()).stage == "OPEN"
    (letter,) = story.dossier.letters
    assert (letter.club_id, letter.address) == (outsider.id, None)
    assert "Northbridge has opened talks with Iker Solana" in letter.mail.body(letter.language)


def test_a_club_that_he_has_left_gets_no_notice(story, player, buyer):
    story.wait_until("2027-06-30T12:00")
    deal = player.open(free(), to=buyer)
    story.wait(days=1)
    buyer.accept(deal)
    assert story.told() == ["OFFER_ACCEPTED on PERSONAL #1 by ACQUIRING_CLUB: buyer player"]
