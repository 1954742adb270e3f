import pytest

from app.domain.parties import Role
from app.domain.tenures import Contract
from tests.domain.notation import day, eur, loan, refused, renewal


@pytest.fixture
def unconfirmed(story):
    story.has_no_club()
    story.person.vouched = story.person.has_seat = False


def until_2029(club, **more):
    return Contract(club.id, day("2029-06-30"), **more)


@pytest.mark.parametrize("confirmer", ["player", "admin"])
def test_a_contract_ends_early_with_his_or_an_admins_confirmation(story, seller, confirmer):
    story.person.vouched = False
    seller.propose_contract_end()
    assert story.told() == ["CONTRACT_END_REQUESTED: player seller"]
    assert story.dossier.standing == "UNDER_CONTRACT"
    getattr(story, confirmer).confirm_contract_end()
    assert story.told() == ["CONTRACT_ENDED: player seller"]
    assert story.dossier.standing == "UNATTACHED"


def test_the_admins_are_asked_when_he_has_no_seat(story, seller):
    story.person.has_seat = False
    seller.propose_contract_end()
    assert story.told() == ["CONTRACT_END_REQUESTED: admins seller"]


def test_only_his_club_proposes_an_early_end_and_only_once(story, seller, buyer, player):
    for seat in (buyer, player, seller.scout):
        with refused("FORBIDDEN"):
            seat.propose_contract_end()
    seller.propose_contract_end()
    with refused("INVALID"):
        seller.propose_contract_end()
    story.has_no_club()
    with refused("FORBIDDEN"):
        seller.propose_contract_end()


def test_an_early_end_needs_an_owner_under_the_approval_switch(story, seller):
    story.change_club(seller, approval_required=True)
    with refused("APPROVAL_REQUIRED"):
        seller.negotiator.propose_contract_end()


def test_nobody_confirms_or_declines_in_his_place(story, seller, buyer, agent):
    story.hires_agent(may_answer=True, may_consent=True)
    seller.propose_contract_end()
    for seat in (buyer, agent, story.party("teammate", Role.PROFESSIONAL)):
        for answer in (seat.confirm_contract_end, seat.decline_contract_end):
            with refused("FORBIDDEN"):
                answer()
    with refused("FORBIDDEN"):
        seller.confirm_contract_end()


@pytest.mark.parametrize("decliner", ["player", "seller", "admin"])
def test_a_declined_early_end_cannot_be_confirmed(story, seller, player, decliner):
    seller.propose_contract_end()
    getattr(story, decliner).decline_contract_end()
    assert story.told() == ["CONTRACT_END_DECLINED: player seller"]
    with refused("INVALID"):
        player.confirm_contract_end()


def test_an_unattached_person_has_no_contract_to_end(story, player):
    story.has_no_club()
    with refused("INVALID"):
        player.confirm_contract_end()


def test_a_running_loan_ends_with_the_contract(story, seller, player):
    deal = story.on_loan()
    seller.propose_contract_end()
    player.confirm_contract_end()
    assert (story.dossier.loan, story.told(deal)) == (None, ["LOAN_ENDED: buyer"])


def test_a_contract_cannot_end_under_a_loan_that_is_still_to_start(story, seller, player):
    story.registered(story.agreed(loan(), loan()))
    seller.propose_contract_end()
    with refused("PERSON_COMMITTED"):
        player.confirm_contract_end()


def test_a_contract_can_end_ahead_of_a_registered_transfer(story, buyer, seller, player):
    story.registered()
    seller.propose_contract_end()
    player.confirm_contract_end()
    assert story.dossier.owner_id is None
    story.wait_until("2027-01-20T00:00")
    assert story.dossier.owner_id == buyer.id


@pytest.mark.parametrize("confirmer", ["player", "admin"])
def test_he_or_an_admin_confirms_that_he_is_unattached(story, seller, unconfirmed, confirmer):
    with refused("FORBIDDEN"):
        seller.confirm_standing(None)
    getattr(story, confirmer).confirm_standing(None)
    assert story.dossier.standing == "UNATTACHED"
    with refused("INVALID", "professionalId"):
        getattr(story, confirmer).confirm_standing(None)


def test_a_club_confirms_its_own_contract_with_someone_who_has_no_seat(
    story, seller, buyer, player, unconfirmed
):
    for seat in (buyer, player):
        with refused("FORBIDDEN"):
            seat.confirm_standing(until_2029(seller))
    seller.confirm_standing(until_2029(seller))
    assert story.dossier.owner_id == seller.id


def test_a_contract_with_someone_who_has_a_seat_needs_an_admin(story, seller, admin, unconfirmed):
    story.person.has_seat = True
    filed = until_2029(seller, starts_on=day("2024-07-01"), yearly_salary=eur(900_000))
    with refused("FORBIDDEN"):
        seller.confirm_standing(filed)
    admin.confirm_standing(filed)
    held = story.dossier.contract
    assert (held.starts_on, held.season) == (day("2024-07-01"), "2024/25")
    assert (held.salary_amount, held.salary_currency) == (900_000, "EUR")
    assert held.professional_id == story.person.id


def test_a_contract_on_file_names_a_real_club_and_has_begun(story, seller, admin, unconfirmed):
    with refused("NOT_FOUND", "contract.clubId"):
        admin.confirm_standing(Contract(story.new_id(), day("2029-06-30")))
    with refused("INVALID", "contract.startsOn"):
        admin.confirm_standing(until_2029(seller, starts_on=day("2027-01-16")))
    with refused("INVALID", "contract.endsOn"):
        admin.confirm_standing(Contract(seller.id, day("2026-01-01"), day("2026-01-02")))
    admin.confirm_standing(until_2029(seller, starts_on=day("2027-01-15")))
    assert story.dossier.owner_id == seller.id


def test_a_contract_on_file_that_has_run_out_leaves_him_unattached(story, seller, unconfirmed):
    seller.confirm_standing(Contract(seller.id, day("2026-06-30")))
    (ended,) = story.dossier.tenures
    assert story.dossier.standing == "UNATTACHED"
    assert ended.from_at <= ended.until_at


def test_a_contract_on_file_rewrites_no_earlier_one(story, seller, buyer, admin):
    story.person.vouched = False
    old = story.plays_for(seller, until="2026-06-30")
    admin.confirm_standing(until_2029(buyer, starts_on=day("2026-01-01")))
    story.registered(story.agreed_alone(renewal(), buyer))
    assert old.ends_on == day("2026-06-30")


@pytest.mark.parametrize("has_seat", [True, False])
def test_claiming_a_known_player_does_not_show_whether_he_has_a_seat(story, buyer, has_seat):
    story.person.has_seat = has_seat
    with refused("INVALID", "professionalId"):
        buyer.confirm_standing(until_2029(buyer))


def test_his_club_records_the_pay_in_a_contract_that_was_signed_elsewhere(story, seller):
    contract = story.dossier.contract
    seller.restate_pay({"yearlySalary": eur(5), "releaseClause": eur(60)})
    seller.restate_pay({"yearlySalary": eur(7)})
    assert (contract.salary_amount, contract.salary_currency) == (7, "EUR")
    assert contract.release_clause_on(day("2027-01-15")) == eur(60)
    seller.restate_pay({"releaseClause": None})
    assert (contract.salary_amount, contract.release_amount) == (7, None)
    with refused("INVALID", "yearlySalary.amount"):
        seller.restate_pay({"yearlySalary": eur("0.001")})


def test_only_a_seat_of_his_club_that_reads_pay_records_it(story, seller, buyer, player):
    for seat in (buyer, player, seller.scout, seller.sporting):
        with refused("FORBIDDEN"):
            seat.restate_pay({})
    story.has_no_club()
    with refused("FORBIDDEN"):
        seller.restate_pay({})


def test_recording_pay_may_need_an_owner_and_never_rewrites_an_agreed_contract(
    story, seller, buyer
):
    story.change_club(seller, approval_required=True)
    with refused("APPROVAL_REQUIRED"):
        seller.negotiator.restate_pay({})
    story.registered()
    story.wait(days=10)
    with refused("INVALID", "professionalId"):
        buyer.restate_pay({})
