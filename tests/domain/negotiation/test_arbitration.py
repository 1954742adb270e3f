"""Procedures, impasses and verdicts."""

import pytest

from app.domain.lines import PlayerExchange
from app.domain.negotiation.proposing import Proposal
from app.domain.negotiation.seating import places
from app.domain.talks import NextStep
from app.domain.words import Leg
from tests.domain.notation import MILLION, fee, free, last, loan, refused, renewal, terms

CLUB = Leg.CLUB


@pytest.fixture
def deal(buyer):
    return buyer.open(fee(10))


def agree_procedure(story, deal, other, leg=CLUB, rounds=None):
    story.buyer.propose_procedure(deal, leg, story.admin.actor.seat_id, rounds)
    other.agree_procedure(deal, leg, deal.talks(leg).proposal.id)


def test_the_last_round_calls_the_arbitrator_and_his_verdict_frees_the_leg(
    story, seller, buyer, admin, deal
):
    agree_procedure(story, deal, seller, rounds=2)
    with refused("FORBIDDEN"):
        admin.give_verdict(deal, CLUB, Proposal(fee(15)), "Early.")
    seller.counter(deal, fee(30))
    assert story.told()[-2:] == [
        "ARBITRATION_OPENED on CLUB: buyer seller",
        "ARBITRATION_OPENED on CLUB: admins",
    ]
    with refused("IN_ARBITRATION"):
        buyer.counter(deal, fee(11))
    verdict = admin.give_verdict(deal, CLUB, Proposal(fee(15)), "Halfway.")
    assert (verdict.kind, verdict.text, admin.can_on(deal, CLUB)) == ("VERDICT", "Halfway.", set())
    buyer.send_verdict(deal, CLUB, Proposal(verdict.terms))
    assert (last(deal).terms, last(deal).state, last(deal).number) == (fee(15), "SENT", 3)
    assert not {"PROPOSE_PROCEDURE", "ASK_FOR_ARBITRATION"} & buyer.can_on(deal, CLUB)


def test_a_procedure_needs_both_sides_an_owner_and_rounds_that_are_left(
    story, seller, buyer, admin, deal
):
    seller.counter(deal, fee(30))
    for rounds in (0, 1, 101):
        with refused("INVALID", "rounds"):
            buyer.propose_procedure(deal, CLUB, admin.actor.seat_id, rounds)
    buyer.propose_procedure(deal, CLUB, admin.actor.seat_id, 2)
    proposed = deal.talks(CLUB).proposal.id
    with refused("NOT_YOUR_TURN"):
        buyer.agree_procedure(deal, CLUB, proposed)
    with refused("INVALID", "procedureId"):
        seller.agree_procedure(deal, CLUB, deal.id)
    story.change_club(seller, approval_required=True)
    with refused("APPROVAL_REQUIRED"):
        seller.negotiator.agree_procedure(deal, CLUB, proposed)
    assert deal.arbitrator_of(CLUB) is None


def test_an_acceptance_ends_the_arbitration_that_an_impasse_asked_for(story, seller, buyer, deal):
    with refused("INVALID", "nextStep"):
        seller.declare_impasse(deal, CLUB, "Too low.", NextStep.ARBITRATION)
    agree_procedure(story, deal, seller)
    seller.declare_impasse(deal, CLUB, "Too low.", NextStep.ARBITRATION)
    with refused("IN_ARBITRATION"):
        buyer.declare_impasse(deal, CLUB, "Too high.", NextStep.ARBITRATION)
    seller.accept(deal)
    buyer.bid(deal, fee(9))
    assert deal.arbitrator_of(CLUB) is None


def test_any_other_impasse_closes_the_deal(seller, deal):
    seller.declare_impasse(deal, CLUB, "Too low.", NextStep.BACK_TO_MARKET)
    assert (deal.close_reason, deal.note, deal.note_leg) == ("IMPASSE", "Too low.", CLUB)


def test_the_one_verdict_cannot_be_spent_on_terms_that_nobody_could_send(
    story, buyer, player, admin
):
    story.has_no_club()
    deal, leg = buyer.open(free()), Leg.PERSONAL
    agree_procedure(story, deal, player, leg, rounds=1)
    with refused("INVALID", "terms.startsOn"):
        admin.give_verdict(deal, leg, Proposal(free(starts=None)), "Fair.")
    for other in (renewal(), loan()):
        with refused("DEAL_TYPE_NOT_AVAILABLE", "terms.dealType"):
            admin.give_verdict(deal, leg, Proposal(other), "Fair.")
    assert admin.can_on(deal, leg) == {"GIVE_VERDICT"}
    seats = [each.personal_arbitrator_id for each in places(story.dossier, deal) if not each.side]
    assert seats == [admin.actor.seat_id]


def test_each_step_towards_a_verdict_is_offered_and_announced(story, seller, buyer, admin, deal):
    always = {"SEND_MESSAGE", "ADD_DOCUMENT", "ASK_QUESTION", "SET_BRIEF"}
    always |= {"PROPOSE_PROCEDURE", "CLOSE_AT_IMPASSE"}
    buyer.ask(deal, CLUB, "Is he fit?")
    buyer.propose_procedure(deal, CLUB, admin.actor.seat_id, None)
    assert story.told() == ["PROCEDURE_PROPOSED on CLUB by ACQUIRING_CLUB: buyer seller"]
    assert buyer.can_on(deal, CLUB) == always | {"FOLLOW_UP"}
    assert seller.can_on(deal, CLUB) == always | {"ANSWER_QUESTION", "AGREE_PROCEDURE"}
    seller.agree_procedure(deal, CLUB, deal.talks(CLUB).proposal.id)
    assert story.told() == ["PROCEDURE_AGREED on CLUB by OWNING_CLUB: buyer seller"]
    assert "ASK_FOR_ARBITRATION" in seller.can_on(deal, CLUB)
    with refused("INVALID", "reason"):
        seller.declare_impasse(deal, CLUB, " ", NextStep.ARBITRATION)
    impasse = seller.declare_impasse(deal, CLUB, "Too low.", NextStep.ARBITRATION)
    assert (impasse.kind, impasse.text, impasse.next_step) == ("IMPASSE", "Too low.", "ARBITRATION")
    assert story.told()[0] == "IMPASSE_DECLARED on CLUB by OWNING_CLUB: buyer seller"
    admin.give_verdict(deal, CLUB, Proposal(fee(15)), "Halfway.")
    assert story.told() == ["VERDICT_GIVEN on CLUB: buyer seller"]
    assert "SEND_VERDICT" in buyer.can_on(deal, CLUB, Proposal(fee(15)))
    with refused("INVALID", "leg", saying="no verdict"):
        buyer.send_verdict(deal, CLUB, None)


def test_there_is_no_impasse_once_the_leg_is_accepted_or_the_deal_agreed(story, buyer, player):
    deal = story.terms_accepted()
    with refused("INVALID", "leg", saying="accepted"):
        buyer.declare_impasse(deal, CLUB, "Too high.", NextStep.NOTHING)
    player.consent(deal)
    with refused("DEAL_NOT_OPEN"):
        buyer.declare_impasse(deal, CLUB, "Too high.", NextStep.NOTHING)


def test_only_the_arbitrator_reads_the_leg_and_he_is_called_once(story, seller, buyer, admin, deal):
    def arbitrators():
        return {
            story.name_of(each.party_id): (each.club_arbitrator_id, each.personal_arbitrator_id)
            for each in places(story.dossier, deal)
            if each.club_arbitrator_id or each.personal_arbitrator_id
        }

    assert not admin.inside(deal).reads_leg(CLUB)
    agree_procedure(story, deal, seller, rounds=1)
    assert arbitrators() == {"admins": (admin.actor.seat_id, None)}
    assert [admin.inside(deal).reads_leg(leg) for leg in Leg] == [True, False]
    buyer.write(deal, CLUB, "We wait.")
    assert story.told() == ["MESSAGE_SENT on CLUB by ACQUIRING_CLUB: buyer seller"]
    seller.accept(deal)
    assert not any("ARBITRATION" in each for each in story.told()) and arbitrators() == {}


def test_a_verdict_exchanges_only_the_buyers_players_and_outlasts_the_open_offer(
    story, seller, buyer, admin, deal
):
    agree_procedure(story, deal, seller, rounds=1)
    swap = terms("PERMANENT", PlayerExchange(story.new_id(), MILLION))
    with refused("INVALID", "terms.lines.0.playerExchange.professionalId"):
        admin.give_verdict(deal, CLUB, Proposal(swap), "Fair.")
    admin.give_verdict(deal, CLUB, Proposal(fee(15)), "Halfway.")
    seller.reject(deal)
    assert seller.send_verdict(deal, CLUB, Proposal(fee(15))).state == "SENT"


def test_an_impasse_is_no_way_out_for_a_club_that_could_not_withdraw(story, seller, buyer, player):
    story.enters_free_window()
    deal = buyer.open(fee())
    buyer.offer(deal, free())
    with refused("FORBIDDEN", saying="free move"):
        seller.declare_impasse(deal, CLUB, "Too low.", NextStep.NOTHING)
    player.declare_impasse(deal, Leg.PERSONAL, "Too low.", NextStep.NOTHING)
    assert "DEAL_CLOSED by PROFESSIONAL: buyer player seller" in story.told()
