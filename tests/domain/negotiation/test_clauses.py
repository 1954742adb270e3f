import pytest

from app.domain.lines import FixedFee, PurchaseClause, PurchaseKind
from app.domain.parties import ActorType, Role
from app.domain.words import Leg
from tests.domain.notation import MILLION, contract, day, eur, fee, loan, refused

PRICE = 40 * MILLION


def purchase(kind, **more):
    return PurchaseClause(PRICE, PurchaseKind(kind), "Promotion", **more)


@pytest.fixture
def release_clause(story, seller):
    return story.plays_for(seller, release_clause=eur(PRICE))


def test_an_option_opens_a_permanent_deal_that_is_settled_between_the_clubs(story, buyer):
    on_loan = story.on_loan(purchase("OPTION"))
    story.change_settings(barred_from_approaching=frozenset(ActorType))
    deal = buyer.exercise(on_loan)
    settled = deal.accepted(Leg.CLUB)
    assert (deal.stage, deal.deal_type, deal.owner_gate) == ("OPEN", "PERMANENT", "GRANTED")
    assert (settled.terms.lines, settled.sent_by) == ((FixedFee(PRICE),), "ACQUIRING_CLUB")
    assert (settled.deal_id, settled.number) == (deal.id, 1)
    assert settled.sent_at == deal.approached_at == story.now
    assert story.told() == [
        "OFFER_ACCEPTED on CLUB #1: buyer seller",
        "CONSENT_GIVEN by OWNING_CLUB: buyer seller",
        "DEAL_REACHED_YOU: player",
    ]


def test_a_clause_still_needs_his_terms_and_his_consent(story, buyer, player, release_clause):
    deal = buyer.meet_release_clause()
    buyer.offer(deal, contract())
    player.accept(deal)
    assert deal.stage == "OPEN"
    player.consent(deal)
    assert deal.stage == "AGREED"


def test_a_loan_with_no_clause_gives_no_right_to_buy(story, buyer):
    deal = story.on_loan()
    with refused("INVALID"):
        buyer.exercise(deal)


@pytest.mark.parametrize("kind", ["OPTION", "CONDITIONAL_OBLIGATION"])
def test_only_the_borrower_exercises_what_is_no_plain_obligation(story, seller, player, kind):
    deal = story.on_loan(purchase(kind))
    for seat in (seller, player):
        with refused("FORBIDDEN"):
            seat.exercise(deal)


def test_the_parent_holds_the_borrower_to_an_obligation(story, buyer, seller):
    deal = seller.exercise(story.on_loan(purchase("OBLIGATION")))
    assert deal.acquiring_club_id == buyer.id
    with refused("FORBIDDEN"):
        buyer.withdraw(deal)


def test_the_buyer_may_walk_away_from_an_option(story, buyer):
    deal = buyer.exercise(story.on_loan(purchase("OPTION")))
    buyer.withdraw(deal)
    assert deal.stage == "CLOSED"


def test_an_option_is_exercised_once_and_by_its_last_day(story, buyer):
    deal = story.on_loan(purchase("OPTION", exercise_by=day("2027-03-01")))
    story.wait_until("2027-03-01T23:59:59")
    buyer.exercise(deal)
    with refused("DEAL_ALREADY_OPEN"):
        buyer.exercise(deal)
    story.wait(seconds=1)
    with refused("INVALID"):
        buyer.exercise(deal)


@pytest.mark.parametrize(
    ("last_day", "ended_early", "holds"),
    [
        ("2027-07-15", False, True),
        ("2027-07-15", True, False),
        ("2027-07-09", False, False),
        (None, False, False),
    ],
)
def test_a_clause_outlasts_the_loan_until_its_own_last_day(
    story, buyer, seller, last_day, ended_early, holds
):
    deal = story.on_loan(purchase("OBLIGATION", exercise_by=day(last_day)))
    if ended_early:
        buyer.end_loan(deal)
        seller.end_loan(deal)
    story.wait_until("2027-07-10T12:00")
    assert ("EXERCISE_PURCHASE_CLAUSE" in seller.can(deal)) is holds


def test_a_release_clause_is_met_beside_an_ordinary_bid(buyer, release_clause):
    buyer.open(fee())
    deal = buyer.meet_release_clause()
    assert (deal.clause, deal.terms.lines) == ("RELEASE", (FixedFee(PRICE),))


def test_there_may_be_no_release_clause_to_meet(story, buyer):
    with refused("NOT_FOUND", "professionalId"):
        buyer.meet_release_clause()
    story.has_no_club()
    with refused("NOT_FOUND", "professionalId"):
        buyer.meet_release_clause()


def test_a_withheld_release_clause_answers_like_none(story, buyer, release_clause):
    story.hidden.add("release_clause")
    with refused("NOT_FOUND", "professionalId"):
        buyer.meet_release_clause()


def test_only_another_clubs_negotiators_meet_it(buyer, seller, player, release_clause):
    for seat in (seller, player, buyer.scout):
        with refused("FORBIDDEN"):
            seat.meet_release_clause()


def test_the_owner_has_no_way_out_of_a_clause(buyer, seller, release_clause):
    deal = buyer.meet_release_clause()
    for way_out in (seller.withdraw, seller.refuse, lambda deal: seller.bid(deal, fee(90))):
        with refused("FORBIDDEN"):
            way_out(deal)


def test_a_clauses_leg_never_lapses(buyer, player, release_clause):
    deal = buyer.meet_release_clause()
    player.reject(buyer.offer(deal, contract()))
    assert deal.leg_state(Leg.CLUB) == "ACCEPTED"


def test_his_own_acceptance_lapses_under_a_clause_as_anywhere(buyer, player, release_clause):
    deal = buyer.meet_release_clause()
    accepted = buyer.offer(deal, contract())
    player.accept(accepted)
    buyer.resend(accepted)
    assert accepted.lapsed_at


def test_the_buyer_opened_a_clauses_deal_so_he_refuses_rather_than_withdraws(
    buyer, player, release_clause
):
    deal = buyer.meet_release_clause()
    assert player.can(deal) & {"WITHDRAW", "REFUSE_CONSENT"} == {"REFUSE_CONSENT"}


def test_a_quiet_clause_deal_gets_its_reminder(story, buyer, release_clause):
    buyer.meet_release_clause()
    story.wait(days=23)
    assert story.told() == ["DEAL_GOING_STALE: buyer player seller"]


def test_a_clause_buys_no_loan(buyer, release_clause):
    deal = buyer.meet_release_clause()
    with refused("DEAL_TYPE_NOT_AVAILABLE", "terms.dealType"):
        buyer.offer(deal, loan())


def test_he_shows_his_clause_to_one_club_at_a_time(buyer, rival, player, release_clause):
    player.disclose(buyer, True)
    player.disclose(rival, True)
    assert release_clause.release_disclosed_to == {buyer.id, rival.id}
    player.disclose(buyer, False)
    assert release_clause.release_disclosed_to == {rival.id}


def test_he_alone_discloses_it(story, buyer, seller, agent, release_clause):
    story.hires_agent(may_answer=True)
    for seat in (seller, agent, story.party("teammate", Role.PROFESSIONAL)):
        with refused("FORBIDDEN"):
            seat.disclose(buyer, True)


def test_he_discloses_only_a_clause_that_he_has_to_a_club_that_exists(story, buyer, seller, player):
    with refused("NOT_FOUND"):
        player.disclose(buyer, True)
    story.has_no_club()
    with refused("NOT_FOUND"):
        player.disclose(buyer, True)
    story.plays_for(seller, release_clause=eur(PRICE))
    with refused("NOT_FOUND", "clubId"):
        player.disclose(story.new_id(), True)


def test_a_clause_that_outlasts_the_loan_ends_when_he_leaves_the_parent(
    story, buyer, seller, player
):
    deal = story.on_loan(purchase("OPTION", exercise_by=day("2027-07-15")))
    story.wait_until("2027-07-10T12:00")
    seller.propose_contract_end()
    player.confirm_contract_end()
    with refused("INVALID"):
        buyer.exercise(deal)
