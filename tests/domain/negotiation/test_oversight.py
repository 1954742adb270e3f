import pytest

from app.domain.negotiation import recording
from app.domain.tenures import Contract
from app.domain.words import Leg
from tests.domain.notation import contract, day, fee, loan, refused, renewal


def test_the_admins_read_a_leg_once_a_side_refers_it(story, seller, admin):
    deal = story.terms_accepted()
    bid, personal = deal.offers
    seller.refer(deal, Leg.CLUB)
    assert story.told(deal) == [
        "LEG_REFERRED on CLUB by OWNING_CLUB: buyer seller",
        "LEG_REFERRED on CLUB: admins",
    ]
    assert (admin.inside(deal).reads(bid), admin.inside(deal).reads(personal)) == (True, False)


def test_a_side_refers_its_own_leg_once_something_is_sent_and_only_once(story, buyer, player):
    deal = story.clubs_agreed()
    with refused("FORBIDDEN"):
        player.refer(deal, Leg.CLUB)
    buyer.refer(deal, Leg.CLUB)
    for leg in Leg:
        with refused("INVALID", "leg"):
            buyer.refer(deal, leg)


def test_an_admin_closes_an_unregistered_deal_after_its_start_date(story, buyer, admin):
    deal = story.agreed()
    story.wait_until("2027-01-20T23:59:59")
    assert "CLOSE_UNREGISTERED" not in admin.can(deal)
    story.wait(seconds=1)
    with refused("FORBIDDEN"):
        buyer.close_unregistered(deal)
    with refused("INVALID", "reason"):
        admin.close_unregistered(deal, " ")
    admin.close_unregistered(deal, "No papers")
    assert (deal.close_reason, deal.note, deal.committed) == ("NOT_REGISTERED", "No papers", False)


def test_an_admin_learns_from_when_he_can_close_it_only_if_he_reads_a_leg(story, buyer, admin):
    deal = story.agreed()
    with refused("FORBIDDEN"):
        admin.close_unregistered(deal)
    buyer.refer(deal, Leg.CLUB)
    with refused("FORBIDDEN", changes_on="2027-01-21"):
        admin.close_unregistered(deal)


def test_an_admin_closes_only_an_agreed_deal_and_voids_only_a_registered_one(story, admin):
    deal = story.terms_accepted()
    for step in (admin.close_unregistered, admin.void):
        with refused("DEAL_NOT_OPEN"):
            step(deal)


def test_voiding_a_registration_restores_the_earlier_contract(story, buyer, admin):
    old, deal = story.dossier.contract, story.registered()
    story.wait_until("2027-03-01T12:00")
    with refused("FORBIDDEN"):
        buyer.void(deal)
    with refused("INVALID", "reason"):
        admin.void(deal, "")
    admin.void(deal, "Forged papers")
    assert (deal.close_reason, deal.note) == ("VOIDED", "Forged papers")
    assert story.dossier.contract is old
    assert (old.ends_on, old.free_window_opens_on) == (day("2030-06-30"), day("2030-01-01"))


def test_voiding_a_loan_sends_him_back(story, admin):
    admin.void(story.on_loan())
    assert story.dossier.loan is None


def test_a_registration_that_a_later_contract_follows_is_voided_last(story, buyer, admin):
    first = story.registered()
    story.wait_until("2027-01-21T12:00")
    second = story.registered(story.agreed_alone(renewal(), buyer))
    with refused("INVALID"):
        admin.void(first)
    admin.void(second)
    admin.void(first)
    assert first.close_reason == "VOIDED"


@pytest.mark.parametrize("days_between", [0, 1])
def test_so_is_one_that_a_later_loan_rests_on(story, seller, admin, days_between):
    renewed = story.registered(story.agreed_alone(renewal(starts="2027-01-15"), seller))
    story.wait(days=days_between)
    story.on_loan()
    with refused("INVALID"):
        admin.void(renewed)


def test_an_earlier_loan_does_not_stand_in_the_way_and_runs_on(story, admin):
    story.on_loan()
    sale = story.registered(story.agreed(fee(), contract()))
    story.wait_until("2027-03-01T12:00")
    admin.void(sale)
    assert story.dossier.loan.ends_on == day("2027-06-30")


def test_a_loan_is_voided_although_another_follows_it(story, admin):
    first, longer = story.on_loan(), loan(starts="2027-01-25", ends="2027-12-31")
    story.registered(story.agreed(longer, longer))
    admin.void(first)
    assert story.dossier.loan is None


def test_the_contract_that_a_voiding_restores_ends_where_a_recorded_one_begins(story, rival, admin):
    deal = story.registered()
    story.wait_until("2027-03-10T12:00")
    dossier = story.dossier
    story.run(lambda: recording.record(dossier, rival.actor, Contract(rival.id, day("2029-06-30"))))
    story.run(lambda: recording.confirm(dossier, admin.actor, dossier.contract_requests[0].id))
    admin.void(deal)
    assert [(story.name_of(each.club_id), each.ends_on) for each in dossier.tenures] == [
        ("seller", day("2027-03-09")),
        ("rival", day("2029-06-30")),
    ]
