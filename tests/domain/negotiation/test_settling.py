from datetime import timedelta

import pytest

from app.domain.people import ProfileType
from app.domain.words import Leg
from tests.domain.notation import contract, fee, free, last, loan, refused, renewal, utc
from tests.domain.story import START


@pytest.fixture
def quiet(buyer, seller):
    deal = buyer.open(fee())
    seller.reject(deal)
    return deal


def test_an_offer_expires_at_its_instant_and_blocks_nothing(story, buyer, seller):
    deal = buyer.open(fee())
    assert deal.due_at == START + timedelta(days=6)
    story.wait(days=7, seconds=-1)
    assert (last(deal).state, deal.due_at) == ("SENT", START + timedelta(days=7))
    story.wait(seconds=1)
    assert story.told() == ["OFFER_EXPIRED on CLUB #1: buyer seller", "FOLLOW_UP_DUE: buyer"]
    with refused("OFFER_EXPIRED", "offerId"):
        seller.accept(deal)
    assert seller.bid(deal, fee(30)).state == "SENT"


def test_a_quiet_deal_closes_after_thirty_days_and_one_reminder(story, quiet):
    assert quiet.due_at == START + timedelta(days=23)
    story.wait(days=23, seconds=-1)
    assert story.told() == []
    story.wait(seconds=1)
    assert story.told() == ["DEAL_GOING_STALE: buyer seller"]
    assert quiet.due_at == START + timedelta(days=30)
    story.wait(days=7, seconds=-1)
    assert story.told() == []
    story.wait(seconds=1)
    assert (quiet.close_reason, quiet.due_at) == ("STALE", None)


def test_activity_restarts_the_thirty_days_and_the_reminder(story, quiet, seller):
    story.wait(days=29)
    seller.consent(quiet)
    story.wait(days=29)
    assert (quiet.stage, story.told()) == ("OPEN", ["DEAL_GOING_STALE: buyer player seller"])


def test_the_thirty_days_start_at_the_last_answer(story, buyer, seller):
    deal = buyer.open(fee())
    story.wait(days=5)
    seller.reject(deal)
    assert deal.due_at == story.now + timedelta(days=23)


def test_an_old_draft_does_not_go_stale_the_moment_that_it_invites_a_club(story, seller, outsider):
    deal = seller.open(fee(), to=outsider, draft=True)
    story.wait(days=40)
    seller.send_draft(deal)
    assert deal.stage == "INVITATION_SENT"


def test_a_lister_is_reminded_of_a_bid_in_scope(story, buyer, seller):
    seller.reject(buyer.open(fee(), through=seller.publish()))
    story.wait(days=23)
    assert story.told() == ["DEAL_GOING_STALE: buyer player seller"]


def test_the_quiet_days_count_from_the_last_expiry_however_late_it_is_noticed(story, buyer, seller):
    deal = buyer.open(fee(), expires_at=START + timedelta(days=10))
    seller.consent(deal)
    buyer.offer(deal, contract())
    story.wait(days=39)
    assert [line.split()[2] for line in story.told() if "EXPIRED" in line] == ["PERSONAL", "CLUB"]
    assert (deal.stage, deal.due_at) == ("OPEN", START + timedelta(days=40))


def test_an_open_offer_a_draft_and_an_agreed_deal_never_go_stale(story, rival, seller):
    agreed = story.agreed()
    offered = rival.open(fee(), expires_at=START + timedelta(days=90))
    draft = seller.open(fee(), to=rival, draft=True)
    story.wait(days=1)
    assert draft.due_at == story.dossier.contract.until_at
    story.wait(days=88)
    assert offered.due_at == START + timedelta(days=90)
    assert [deal.stage for deal in (agreed, offered, draft)] == ["AGREED", "OPEN", "DRAFT"]


def test_an_invitation_that_nobody_takes_up_goes_stale(story, seller, outsider):
    deal = seller.open(fee(), to=outsider)
    story.wait(days=30)
    assert deal.close_reason == "STALE"


def test_a_live_deal_closes_when_he_changes_club(story, rival):
    story.registered()
    deal = rival.open(fee())
    assert deal.due_at == utc("2027-01-20T00:00")
    story.wait_until("2027-01-20T00:00")
    assert deal.close_reason == "CONTRACT_CHANGED"


def test_talks_with_an_unattached_person_close_when_his_next_contract_starts(story, rival):
    story.has_no_club()
    story.registered(story.agreed_alone(free(starts="2027-01-18")))
    deal = rival.open(free())
    assert deal.due_at == utc("2027-01-18T00:00")
    story.wait_until("2027-01-18T00:00")
    assert deal.close_reason == "CONTRACT_CHANGED"


def test_an_agreed_sale_falls_when_his_contract_ends(story):
    deal = story.agreed()
    story.has_no_club()
    story.wait()
    assert deal.close_reason == "CONTRACT_CHANGED"


def test_when_his_contract_runs_out_only_the_free_move_survives(story, buyer, rival, seller):
    story.plays_for(seller, until="2027-01-16")
    deals = [buyer.open(free()), rival.open(fee()), seller.open(renewal())]
    story.wait(days=2)
    assert [deal.stage for deal in deals] == ["OPEN", "CLOSED", "CLOSED"]


def test_new_contract_dates_close_a_free_move_unless_it_is_agreed(story, buyer, rival, seller):
    story.enters_free_window()
    agreed, unagreed = story.agreed_alone(free()), rival.open(free())
    story.plays_for(seller)
    story.wait()
    assert (agreed.stage, unagreed.close_reason) == ("AGREED", "CONTRACT_CHANGED")


def test_an_immediate_move_outlasts_the_free_window_but_not_a_change_of_club(
    story, buyer, seller, rival
):
    story.enters_free_window()
    deal = buyer.open(free())
    seller.bid(deal, fee())
    story.plays_for(seller)
    story.wait()
    assert deal.stage == "OPEN"
    story.plays_for(rival)
    story.wait()
    assert deal.stage == "CLOSED"


@pytest.mark.parametrize(
    ("club", "until", "stage"),
    [
        ("rival", "2027-06-30", "OPEN"),
        ("rival", "2027-07-01", "CLOSED"),
        ("buyer", "2027-06-30", "CLOSED"),
        ("seller", "2027-07-01", "OPEN"),
    ],
)
def test_a_free_move_outlasts_a_change_of_club_if_it_still_fits(story, buyer, club, until, stage):
    story.enters_free_window()
    deal = buyer.open(free())
    story.plays_for(getattr(story, club), until=until)
    story.wait()
    assert deal.stage == stage


def test_a_loan_closes_when_he_is_no_longer_a_player(story, buyer):
    deal = buyer.open(loan())
    story.person.profile_type = ProfileType.COACH
    story.wait()
    assert (deal.close_reason, deal.leg_state(Leg.CLUB)) == ("CONTRACT_CHANGED", "WITHDRAWN")


def test_an_undated_draft_of_a_free_move_outlasts_a_change_of_club(story, buyer, rival):
    story.enters_free_window()
    deal = buyer.open(free(starts=None), draft=True)
    story.plays_for(rival, until="2027-06-30")
    story.wait()
    assert deal.stage == "DRAFT"
