import pytest

from app.domain.lines import RecallClause
from tests.domain.notation import contract, day, fee, loan, refused, renewal


def test_a_loan_leaves_the_parent_contract_and_he_returns_by_date_alone(story, buyer, seller):
    story.on_loan()
    dossier = story.dossier
    story.wait_until("2027-06-30T22:59:59")
    assert (dossier.owner_id, dossier.loan.club_id) == (seller.id, buyer.id)
    story.wait(seconds=1)
    assert (dossier.loan, dossier.contract.ends_on) == (None, day("2030-06-30"))


def test_the_two_clubs_together_end_a_loan_early(story, buyer, seller):
    deal = story.on_loan()
    running = story.dossier.loan
    story.wait_until("2027-03-10T12:00")
    seller.end_loan(deal)
    assert story.told() == ["LOAN_END_REQUESTED by OWNING_CLUB: buyer seller"]
    with refused("INVALID"):
        seller.end_loan(deal)
    buyer.end_loan(deal)
    assert story.told() == ["LOAN_ENDED by ACQUIRING_CLUB: buyer player seller"]
    assert (story.dossier.loan, running.ends_on) == (None, day("2027-03-09"))


@pytest.mark.parametrize(
    ("on", "recalled"),
    [("2027-02-28", False), ("2027-03-01", True), ("2027-03-31", True), ("2027-04-01", False)],
)
def test_the_parent_alone_recalls_him_in_the_clauses_period(story, seller, on, recalled):
    deal = story.on_loan(RecallClause(starts_on=day("2027-03-01"), ends_on=day("2027-03-31")))
    story.wait_until(f"{on}T12:00")
    seller.end_loan(deal)
    assert (story.dossier.loan is None) is recalled


def test_a_parent_that_asked_too_early_recalls_him_later(story, seller):
    deal = story.on_loan(RecallClause(starts_on=day("2027-03-01")))
    seller.end_loan(deal)
    story.wait_until("2027-03-01T12:00")
    seller.end_loan(deal)
    assert story.dossier.loan is None


def test_a_recall_clause_gives_the_borrower_and_the_player_nothing(story, buyer, player):
    deal = story.on_loan(RecallClause())
    with refused("FORBIDDEN"):
        player.end_loan(deal)
    assert "END_LOAN" in buyer.can(deal)
    buyer.end_loan(deal)
    assert story.dossier.loan
    assert "END_LOAN" not in buyer.can(deal)


def test_only_a_running_loan_is_ended(story, buyer):
    deal = story.agreed(loan(), loan())
    with refused("DEAL_NOT_OPEN"):
        buyer.end_loan(deal)
    story.registered(deal)
    with refused("INVALID"):
        buyer.end_loan(deal)


def test_an_earlier_loans_deal_does_not_end_his_next_loan(story, buyer):
    first = story.on_loan()
    story.wait_until("2027-07-01T12:00")
    autumn = loan(starts="2027-07-01", ends="2027-12-31")
    story.registered(story.agreed(autumn, autumn))
    with refused("INVALID"):
        buyer.end_loan(first)


def test_a_loan_ends_when_the_borrower_buys_him(story, buyer):
    story.on_loan()
    running = story.dossier.loan
    story.registered()
    story.wait_until("2027-01-20T00:00")
    assert (story.dossier.loan, story.dossier.owner_id) == (None, buyer.id)
    assert running.ends_on == day("2027-01-19")


def test_the_parents_renewal_leaves_the_loan_running(story, seller):
    story.on_loan()
    story.registered(story.agreed_alone(renewal(starts="2027-02-01"), seller))
    story.wait_until("2027-03-01T12:00")
    assert story.dossier.contract.ends_on == day("2031-06-30")
    assert story.dossier.loan.ends_on == day("2027-06-30")


def test_a_longer_loan_to_the_same_club_takes_over_from_the_first(story):
    story.on_loan()
    first, longer = story.dossier.loan, loan(starts="2027-01-25", ends="2027-12-31")
    story.registered(story.agreed(longer, longer))
    story.wait_until("2027-01-25T12:00")
    assert (first.ends_on, story.dossier.loan.ends_on) == (day("2027-01-24"), day("2027-12-31"))


def test_voiding_a_later_move_does_not_bring_back_a_loan_that_was_ended(story, seller, admin):
    deal = story.on_loan(RecallClause())
    sale = story.registered(story.agreed(fee(), contract(starts="2027-02-01")))
    story.wait(days=1)
    seller.end_loan(deal)
    admin.void(sale)
    assert story.dossier.loan is None


def test_a_club_that_no_longer_holds_him_cannot_recall_him(story, seller, rival):
    deal = story.on_loan(RecallClause())
    story.dossier.contract.club_id = rival.id
    with refused("INVALID"):
        seller.end_loan(deal)
