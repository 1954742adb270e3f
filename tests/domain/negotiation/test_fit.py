import pytest

from app.domain.people import ProfileType
from tests.domain.notation import contract, fee, free, loan, refused, renewal


def unavailable(**more):
    return refused("DEAL_TYPE_NOT_AVAILABLE", "terms.dealType", **more)


def test_an_unconfirmed_person_is_open_to_no_deal(story, buyer):
    story.has_no_club()
    story.person.vouched = False
    with unavailable(saying="unconfirmed"):
        buyer.open(free())


def test_a_coach_is_not_loaned(story, buyer):
    story.person.profile_type = ProfileType.COACH
    with unavailable():
        buyer.open(loan())


def test_an_unattached_person_is_not_bought(story, buyer):
    story.has_no_club()
    with unavailable():
        buyer.open(fee())


def test_a_free_move_that_comes_too_early_says_when_the_window_opens(story, buyer):
    with unavailable(changes_on="2030-01-01"):
        buyer.open(free("2030-07-01"))
    story.hidden = {"contract_end"}
    with unavailable():
        buyer.open(free("2030-07-01"))


def test_the_free_window_opens_at_midnight_in_his_clubs_country(story, buyer):
    story.wait_until("2029-12-31T22:59:59")
    with unavailable(changes_on="2030-01-01"):
        buyer.open(free("2030-07-01"))
    story.wait(seconds=1)
    assert buyer.open(free("2030-07-01")).stage == "OPEN"


def test_a_renewal_never_changes_to_or_from_another_type(seller, buyer, player):
    with unavailable():
        player.counter(seller.open(renewal()), contract())
    with unavailable(saying="its own person"):
        buyer.open(renewal())


def test_a_club_answers_a_bid_with_a_loan(buyer, seller):
    deal = buyer.open(fee())
    seller.counter(deal, loan())
    assert deal.deal_type == "LOAN"


@pytest.mark.parametrize(("missing", "field"), [("starts", "startsOn"), ("ends", "endsOn")])
def test_personal_and_loan_offers_need_both_dates(story, buyer, rival, missing, field):
    with refused("INVALID", f"terms.{field}"):
        rival.open(loan(**{missing: None}))
    deal = story.clubs_agreed()
    with refused("INVALID", f"terms.{field}"):
        buyer.offer(deal, contract(**{missing: None}))


def test_a_move_may_end_today_but_not_yesterday(buyer):
    with refused("INVALID", "terms.endsOn"):
        buyer.open(loan(starts="2027-01-01", ends="2027-01-14"))
    assert buyer.open(loan(starts="2027-01-01", ends="2027-01-15")).stage == "OPEN"


def test_a_loan_ends_no_later_than_his_contract(buyer):
    with refused("INVALID", "terms.endsOn", saying="2030-06-30"):
        buyer.open(loan(ends="2030-07-01"))
    assert buyer.open(loan(ends="2030-06-30")).stage == "OPEN"


def test_a_free_move_starts_after_his_contracts_last_day(story, buyer):
    story.enters_free_window()
    with refused("INVALID", "terms.startsOn", saying="2027-06-30"):
        buyer.open(free("2027-06-30"))
    assert buyer.open(free("2027-07-01")).stage == "OPEN"


def test_a_withheld_contract_end_is_checked_when_his_club_answers(story, buyer, seller):
    story.hidden = {"contract_end"}
    deal = buyer.open(loan(ends="2030-07-01"))
    story.hidden = set()
    with refused("INVALID", "terms.endsOn"):
        seller.accept(deal)


def test_a_move_cannot_start_during_a_loan(story, rival):
    story.on_loan()
    with refused("ON_LOAN", "terms.startsOn", changes_on="2027-07-01"):
        rival.open(fee(starts="2027-06-30"))
    deal = rival.open(fee(starts="2027-07-01"))
    assert rival.revise(deal, fee()).state == "SENT"


def test_the_borrower_may_buy_him_during_the_loan(story, buyer):
    story.on_loan()
    assert buyer.open(fee(starts="2027-02-01")).stage == "OPEN"


def test_a_renewal_may_start_during_a_loan_but_must_cover_it(story, seller):
    story.on_loan()
    with refused("ON_LOAN", "terms.endsOn", changes_on="2027-07-01"):
        seller.open(renewal("2027-02-01", ends="2027-06-29"))
    assert seller.open(renewal("2027-02-01", ends="2027-06-30")).stage == "OPEN"


def test_a_withheld_loan_end_stops_the_agreement_and_names_no_date(story, rival, player):
    story.on_loan()
    story.hidden = {"loan_end"}
    deal = story.terms_accepted(fee(), contract(starts="2027-03-01"), rival)
    with refused("ON_LOAN", "terms.startsOn"):
        player.consent(deal)


def test_a_free_move_begun_before_he_changed_clubs_cannot_become_a_transfer(story, buyer, rival):
    story.enters_free_window()
    deal = buyer.open(free())
    story.plays_for(rival, until="2027-06-30")
    with unavailable(saying="changed clubs"):
        buyer.bid(deal, fee())
    assert buyer.revise(deal, free("2027-07-02")).state == "SENT"
