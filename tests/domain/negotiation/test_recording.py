"""When a club's word about a contract counts at once, and when it waits for a confirmation."""

from dataclasses import replace

import pytest

from app.domain.negotiation.recording import Recorded
from app.domain.parties import Tier
from tests.domain.notation import day, eur, refused, utc
from tests.domain.seat import Seat

PAY = {"yearly_salary": eur(900), "release_clause": eur(5_000)}


def asked(story):
    (request,) = story.dossier.contract_requests
    return request


def held(story):
    contract = story.dossier.contract
    return story.name_of(contract.club_id), str(contract.ends_on)


def test_a_club_records_only_its_own_contracts_and_only_what_the_seat_reads(story, seller, buyer):
    basic = Seat(story, replace(seller.negotiator.actor, tier=Tier.BASIC))
    with refused("FORBIDDEN", saying="its own"):
        buyer.record_contract(club=seller)
    with refused("FORBIDDEN", saying="does not read contracts"):
        basic.record_contract()
    for name, amount in PAY.items():
        with refused("FORBIDDEN", saying="does not read pay"):
            seller.sporting.record_contract(**{name: amount})
    assert seller.sporting.record_contract() is Recorded.WAITS


def test_under_approval_only_an_owner_records(story, seller):
    story.change_club(seller, approval_required=True)
    with refused("APPROVAL_REQUIRED"):
        seller.negotiator.record_contract()


def test_a_contract_can_be_recorded_until_its_last_day_is_over(story, seller):
    story.wait_until("2027-01-15T22:59")
    assert seller.record_contract("2027-01-15") is Recorded.WAITS
    story.wait_until("2027-01-15T23:00")
    with refused("INVALID", "endsOn", saying="has passed"):
        seller.record_contract("2027-01-15")


def test_someone_with_no_club_and_no_seat_joins_at_once_and_is_no_longer_listed(
    story, buyer, player
):
    story.has_no_club()
    listing = player.publish()
    story.person.has_seat = story.person.vouched = False
    assert buyer.record_contract(**PAY) is Recorded.AT_ONCE
    assert held(story) == ("buyer", "2029-06-30")
    assert (story.person.vouched, listing.withdrawn_at) == (True, story.now)


def test_someone_with_a_seat_joins_when_he_confirms(story, buyer, player, agent):
    story.has_no_club()
    story.hires_agent(may_answer=True)
    assert buyer.record_contract(since="2026-07-01", **PAY) is Recorded.WAITS
    assert story.told() == ["CONTRACT_RECORD_REQUESTED: agent buyer player"]
    assert (story.dossier.contract, asked(story).asked_at) == (None, story.now)
    for other in (buyer, agent):
        with refused("FORBIDDEN", saying="himself or an admin"):
            other.confirm_record(asked(story))
    player.confirm_record(asked(story))
    contract = story.dossier.contract
    assert held(story) == ("buyer", "2029-06-30") and contract.starts_on == day("2026-07-01")
    assert (contract.salary_amount, contract.release_amount) == (900, 5_000)
    assert story.told() == ["CONTRACT_RECORDED: agent buyer player"]
    assert story.dossier.contract_requests == []


def test_another_clubs_man_with_no_seat_moves_when_an_admin_confirms(story, buyer, admin):
    story.person.has_seat = False
    assert buyer.record_contract() is Recorded.WAITS
    assert story.told() == ["CONTRACT_RECORD_REQUESTED: admins buyer seller"]
    assert held(story) == ("seller", "2030-06-30")
    admin.confirm_record(asked(story))
    assert held(story) == ("buyer", "2029-06-30")
    assert story.told() == ["CONTRACT_ENDED: seller", "CONTRACT_RECORDED: buyer"]


def test_his_own_club_corrects_pay_and_the_first_day_and_keeps_what_it_leaves_out(story, seller):
    contract = story.plays_for(seller, **PAY)
    story.person.vouched = False
    assert seller.record_contract(None, "2024-08-01", yearly_salary=eur(950)) is Recorded.AT_ONCE
    assert (contract.salary_amount, contract.release_amount) == (950, 5_000)
    assert (contract.starts_on, contract.season) == (day("2024-08-01"), "2024/25")
    assert story.person.vouched and held(story) == ("seller", "2030-06-30")
    assert seller.record_contract("2030-06-30") is Recorded.AT_ONCE
    assert (contract.season, story.told()) == ("2024/25", [])


def test_a_new_last_day_waits_for_him_if_he_has_a_seat(story, seller, player):
    contract = story.dossier.contract
    assert seller.record_contract() is Recorded.WAITS
    assert story.told() == ["CONTRACT_RECORD_REQUESTED: player seller"]
    assert held(story) == ("seller", "2030-06-30")
    player.confirm_record(asked(story))
    assert story.dossier.tenures == [contract]
    assert (contract.ends_on, contract.until_at) == (day("2029-06-30"), utc("2029-06-30T22:00"))


def test_a_last_day_that_counts_at_once_ends_that_clubs_request_alone(story, seller, buyer):
    seller.record_contract("2028-06-30")
    buyer.record_contract()
    story.person.has_seat = False
    assert seller.record_contract() is Recorded.AT_ONCE
    assert (held(story), asked(story).club_id) == (("seller", "2029-06-30"), buyer.id)


def test_the_same_terms_keep_their_request_and_other_terms_replace_it(story, buyer, rival, player):
    rival.record_contract()
    buyer.record_contract()
    rivals, first = story.dossier.contract_requests
    buyer.record_contract()
    assert (story.dossier.contract_requests, story.told()) == ([rivals, first], [])
    buyer.record_contract(**PAY)
    kept, second = story.dossier.contract_requests
    assert (kept, second.salary_amount) == (rivals, 900)
    with refused("NOT_FOUND", "id"):
        player.confirm_record(first)


def test_a_request_ends_with_the_contract_that_it_was_made_against(story, buyer, rival, player):
    rival.record_contract()
    buyer.record_contract()
    rivals, buyers = story.dossier.contract_requests
    player.confirm_record(buyers)
    assert held(story)[0] == "buyer"
    with refused("NOT_FOUND", "id"):
        player.confirm_record(rivals)


def test_a_contract_agreed_here_is_set_aside_only_by_an_admin(story, buyer, rival, player, admin):
    story.registered()
    story.wait(days=10)
    assert buyer.record_contract("2031-06-30") is Recorded.AT_ONCE
    with refused("INVALID", saying="only a renewal"):
        buyer.record_contract()
    rival.record_contract()
    assert story.told() == ["CONTRACT_RECORD_REQUESTED: admins buyer player rival"]
    with refused("FORBIDDEN", saying="only an admin"):
        player.confirm_record(asked(story))
    admin.confirm_record(asked(story))
    assert held(story)[0] == "rival"


def test_an_agreed_move_holds_up_the_confirmation_and_is_not_shown_to_who_asks(
    story, seller, rival, player
):
    seller.record_contract()
    story.agreed()
    assert rival.record_contract() is Recorded.WAITS
    sellers, rivals = story.dossier.contract_requests
    for request in (sellers, rivals):
        with refused("PERSON_COMMITTED"):
            player.confirm_record(request)
    with refused("PERSON_COMMITTED"):
        seller.record_contract("2028-06-30")


def test_someone_whose_contract_lies_ahead_does_not_join_at_once(story, seller, rival):
    story.plays_for(seller).from_at = utc("2027-07-01T00:00")
    story.person.has_seat = False
    assert rival.record_contract() is Recorded.WAITS


def test_a_contract_cannot_end_before_the_loan_that_rests_on_it(story, seller):
    story.on_loan()
    with refused("ON_LOAN", "endsOn"):
        seller.record_contract("2027-06-29")
    assert seller.record_contract("2027-06-30") is Recorded.WAITS


@pytest.mark.parametrize("who", ["player", "seller", "buyer", "admin"])
def test_whoever_a_request_concerns_may_decline_it(story, buyer, rival, who):
    buyer.record_contract()
    with refused("FORBIDDEN"):
        rival.decline_record(asked(story))
    getattr(story, who).decline_record(asked(story))
    assert story.told() == ["CONTRACT_RECORD_DECLINED: buyer player seller"]
    assert (story.dossier.contract_requests, held(story)[0]) == ([], "seller")


def test_an_agreed_move_does_not_stop_his_club_correcting_his_pay(story, seller):
    story.agreed()
    assert seller.record_contract(None, **PAY) is Recorded.AT_ONCE
