import pytest

from app.domain.lines import PurchaseClause, PurchaseKind
from app.domain.parties import Role
from app.domain.words import Leg
from tests.domain.notation import MILLION, contract, eur, fee, free, last, refused


def test_a_deal_is_known_to_its_participants_alone(story, rival, buyer, seller, agent):
    deal = story.terms_accepted()
    stranger = story.party("stranger", Role.PROFESSIONAL)
    for seat in (rival, buyer.scout, seller.scout, agent, stranger):
        with refused("NOT_FOUND", "dealId"):
            seat.inside(deal)
        with refused("NOT_FOUND", "offerId"):
            seat.holding(deal)


def test_a_legs_offers_are_read_by_its_two_sides(story, buyer, seller, player, admin):
    bid, personal = story.terms_accepted().offers
    for seat, offer in ((player, bid), (seller, personal), (admin, bid), (admin, personal)):
        with refused("NOT_FOUND", "offerId"):
            seat.holding(offer)
    assert [buyer.holding(offer)[1] for offer in (bid, personal)] == [bid, personal]


def test_under_the_approval_switch_binding_the_club_needs_an_owner(story, buyer, seller):
    deal = buyer.open(fee())
    permission = seller.permit()
    story.change_club(seller, approval_required=True)
    negotiator = seller.negotiator
    for act in (
        lambda: negotiator.accept(deal),
        lambda: negotiator.consent(deal),
        lambda: negotiator.refer(deal, Leg.CLUB),
        lambda: negotiator.revoke(permission),
        negotiator.permit,
        negotiator.propose_contract_end,
    ):
        with refused("APPROVAL_REQUIRED"):
            act()
    negotiator.reject(deal)
    assert last(deal).state == "REJECTED"


def test_signing_and_cancelling_need_an_owner_too(story, buyer, seller):
    deal = story.agreed()
    story.change_club(buyer, approval_required=True)
    for act in (buyer.negotiator.sign, buyer.negotiator.propose_cancellation):
        with refused("APPROVAL_REQUIRED"):
            act(deal)
    seller.negotiator.propose_cancellation(deal)
    with refused("APPROVAL_REQUIRED"):
        buyer.negotiator.confirm_cancellation(deal)


def test_clauses_and_ending_a_loan_need_an_owner_too(story, buyer, seller):
    story.plays_for(seller, release_clause=eur(50 * MILLION))
    deal = story.on_loan(PurchaseClause(MILLION, PurchaseKind.OPTION))
    story.change_club(buyer, approval_required=True)
    for act in (buyer.negotiator.exercise, buyer.negotiator.end_loan):
        with refused("APPROVAL_REQUIRED"):
            act(deal)
    with refused("APPROVAL_REQUIRED"):
        buyer.negotiator.meet_release_clause()


@pytest.fixture
def talks(story):
    """An unattached person has approached the buyer, and his agent may not act alone."""
    story.has_no_club()
    story.hires_agent()
    return story.player.open(free(), to=story.buyer)


def test_by_default_an_agent_cannot_send_answer_refuse_or_withdraw(talks, agent, buyer):
    for act in (agent.take_back, agent.revise, agent.withdraw, agent.refuse):
        with refused("CLIENT_INSTRUCTION_REQUIRED"):
            act(talks)
    buyer.counter(talks)
    for act in (agent.accept, agent.reject, agent.counter):
        with refused("CLIENT_INSTRUCTION_REQUIRED"):
            act(talks)


def test_nor_can_he_list_refer_or_cancel(story, talks, agent, buyer):
    with refused("CLIENT_INSTRUCTION_REQUIRED"):
        agent.publish()
    with refused("CLIENT_INSTRUCTION_REQUIRED"):
        agent.refer(talks, Leg.PERSONAL)
    buyer.accept(talks)
    story.player.consent(talks)
    with refused("CLIENT_INSTRUCTION_REQUIRED"):
        agent.propose_cancellation(talks)


def test_he_may_write_and_discard_drafts_for_his_client(talks, agent):
    draft = agent.revise(talks, draft=True)
    agent.take_back(draft)
    assert draft.state == "WITHDRAWN"


def test_an_agent_whom_the_mandate_frees_answers_alone(story, agent, buyer):
    story.hires_agent(may_answer=True)
    deal = story.clubs_agreed()
    agent.accept(buyer.offer(deal, contract()))
    assert "OFFER_ACCEPTED on PERSONAL #1 by PROFESSIONAL: agent buyer player" in story.told()


def test_every_seat_of_a_club_and_no_other_belongs_to_it(buyer, player, agent, admin):
    assert {seat.actor.club_id for seat in (buyer, buyer.negotiator, buyer.scout)} == {buyer.id}
    assert {seat.actor.club_id for seat in (player, agent, admin)} == {None}


def test_once_reached_he_gets_nothing_that_was_addressed_to_others_before(
    story, buyer, seller, player
):
    deal = buyer.open(fee())
    seller.counter(deal, fee(30))
    assert story.told() == ["OFFER_COUNTERED on CLUB #2 by OWNING_CLUB: buyer seller"]
    seller.consent(deal)
    assert [line for line in story.told() if "player" in line] == ["DEAL_REACHED_YOU: player"]
    assert not any(map(player.inside(deal).reads, deal.offers))


def test_a_seat_that_does_not_read_pay_takes_no_part_in_personal_terms(story, buyer):
    deal = story.terms_accepted()
    assert list(map(buyer.sporting.inside(deal).reads, deal.offers)) == [True, False]
    with refused("FORBIDDEN"):
        buyer.sporting.offer(deal, contract())
    assert buyer.sporting.bid(deal, fee(21)).state == "SENT"


def test_a_seat_that_does_not_read_pay_does_not_sign_for_it(story, buyer):
    with refused("FORBIDDEN"):
        buyer.sporting.sign(story.agreed())


@pytest.mark.parametrize("club", ["seller", "buyer"])
def test_an_agent_with_a_seat_in_either_club_cannot_act_for_him(story, buyer, agent, club):
    story.enters_free_window()
    story.hires_agent(may_answer=True)
    deal = buyer.open(free())
    story.agents_clubs.append(getattr(story, club))
    with refused("FORBIDDEN", saying="hold a seat"):
        agent.write(deal, Leg.PERSONAL, "Hello.")
    with refused("FORBIDDEN", saying="hold a seat"):
        agent.accept(deal)


def test_an_agent_approaches_any_club_but_one_in_which_he_has_a_seat(story, buyer, rival, agent):
    story.has_no_club()
    story.hires_agent(may_answer=True)
    story.agents_clubs.append(buyer)
    with refused("FORBIDDEN", saying="hold a seat"):
        agent.open(free(), to=buyer)
    assert agent.open(free(), to=rival).stage == "OPEN"


def test_a_seat_that_reads_no_pay_does_not_find_its_clubs_personal_draft(story, buyer):
    draft = buyer.offer(story.clubs_agreed(), contract(), draft=True)
    with refused("NOT_FOUND", "offerId"):
        buyer.sporting.holding(draft)
