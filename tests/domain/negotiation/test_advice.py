"""Recommendations and instructions."""

from decimal import Decimal

import pytest

from app.domain.finance.net import Deduction
from app.domain.talks import NextStep, Step
from app.domain.words import Leg
from tests.domain.notation import free, last, refused


@pytest.fixture
def deal(story, buyer):
    story.has_no_club()
    story.hires_agent()
    return buyer.open(free())


def test_only_the_agent_recommends_an_answer_and_only_his_side_is_told(story, player, agent, deal):
    with refused("FORBIDDEN"):
        player.recommend(deal, Step.ACCEPT, "Good.", ())
    with refused("INVALID", "step"):
        agent.recommend(deal, Step.WAIT, "Good.", ())
    advice = agent.recommend(deal, Step.ACCEPT, "Good.", ())
    assert (advice.step, advice.offer_id, advice.text) == ("ACCEPT", last(deal).id, "Good.")
    assert story.told() == ["ADVICE_GIVEN on PERSONAL: agent player"]


def test_an_instruction_is_the_clients_and_must_fit_its_offer(player, agent, deal):
    offer_id = last(deal).id
    with refused("FORBIDDEN", saying="himself"):
        agent.instruct(deal, Step.ACCEPT, offer_id, None)
    for step, named, code, field in (
        (Step.ACCEPT, None, "INVALID", "offerId"),
        (Step.WAIT, offer_id, "INVALID", "offerId"),
        (Step.ACCEPT, deal.id, "NOT_FOUND", "offerId"),
        (Step.SEND, offer_id, "OFFER_NOT_OPEN", "offerId"),
        (Step.WITHDRAW, offer_id, "FORBIDDEN", None),
    ):
        with refused(code, field):
            player.instruct(deal, step, named, None)


@pytest.mark.parametrize("step", [Step.ACCEPT, Step.COUNTER, Step.REJECT])
def test_it_frees_one_answer_to_one_offer(buyer, player, agent, deal, step):
    answers = {"ACCEPT", "COUNTER", "REJECT"}
    player.instruct(deal, step, last(deal).id, None)
    assert agent.can_answer(deal) & answers == {step}
    buyer.revise(deal)
    assert agent.can_answer(deal) & answers == set()


def test_it_ends_with_the_mandate(story, player, agent, deal):
    player.instruct(deal, Step.END_DEAL, None, None)
    assert "CLOSE_AT_IMPASSE" in agent.can_on(deal, Leg.PERSONAL)
    player.end_mandate(story.dossier.mandate)
    with refused("INVALID", saying="no agent"):
        player.instruct(deal, Step.WAIT, None, None)
    story.hires_agent()
    with refused("CLIENT_INSTRUCTION_REQUIRED"):
        agent.declare_impasse(deal, Leg.PERSONAL, "Too low.", NextStep.NOTHING)


def test_advice_and_instructions_are_written_in_the_journal(story, player, agent, deal):
    taxes = (Deduction("Income tax", percent=Decimal(45)),)
    assert "RECOMMEND" in agent.can_answer(deal) and "INSTRUCT" in player.can(deal)
    advice = agent.recommend(deal, Step.REJECT, "Too low.", taxes)
    assert (advice.kind, advice.deductions, advice.deal_id) == ("RECOMMENDATION", taxes, deal.id)
    assert [event.entry_id for event in story.dossier.events] == [advice.id]
    given = player.instruct(deal, Step.ACCEPT, last(deal).id, "Take it.")
    assert (given.kind, given.leg, given.text) == ("INSTRUCTION", "PERSONAL", "Take it.")
    assert (given.step, given.offer_id) == ("ACCEPT", last(deal).id)
    assert story.told() == ["INSTRUCTION_GIVEN on PERSONAL: agent player"]
    assert story.dossier.entries[-2:] == [advice, given]


def test_his_sides_own_offer_is_not_answered_but_may_be_withdrawn_once(player, agent, deal):
    own = player.counter(deal)
    with refused("NOT_YOUR_TURN"):
        agent.recommend(own, Step.ACCEPT, "Good.", ())
    with refused("NOT_YOUR_TURN"):
        player.instruct(deal, Step.ACCEPT, own.id, None)
    player.instruct(deal, Step.WITHDRAW, own.id, None)
    agent.take_back(own)
    with refused("OFFER_NOT_OPEN", "offerId"):
        player.instruct(deal, Step.WITHDRAW, own.id, None)


def test_no_instruction_finds_the_clubs_draft_or_outlasts_the_deal(buyer, player, deal):
    player.counter(deal)
    draft = buyer.counter(deal, draft=True)
    with refused("NOT_FOUND", "offerId"):
        player.instruct(deal, Step.SEND, draft.id, None)
    buyer.withdraw(deal)
    with refused("DEAL_NOT_OPEN"):
        player.instruct(deal, Step.WAIT, None, None)


def test_an_agent_who_may_not_act_alone_calls_no_arbitrator(admin, agent, deal):
    with refused("CLIENT_INSTRUCTION_REQUIRED"):
        agent.propose_procedure(deal, Leg.PERSONAL, admin.actor.seat_id, None)
    with refused("CLIENT_INSTRUCTION_REQUIRED"):
        agent.declare_impasse(deal, Leg.PERSONAL, "Too low.", NextStep.ARBITRATION)


def test_an_instruction_lets_the_agent_send_a_counter_or_a_draft(buyer, player, agent, deal):
    player.instruct(deal, Step.COUNTER, last(deal).id, None)
    assert agent.counter(deal).state == "SENT"
    buyer.counter(deal)
    draft = agent.counter(deal, draft=True)
    with refused("CLIENT_INSTRUCTION_REQUIRED"):
        agent.send_draft(draft)
    player.instruct(deal, Step.SEND, draft.id, None)
    assert agent.send_draft(draft).state == "SENT"


def test_only_an_instruction_to_end_the_deal_lets_the_agent_end_it(player, agent, rival, deal):
    own = player.open(free(), to=rival)
    for each, end in ((own, agent.withdraw), (deal, agent.refuse)):
        player.instruct(each, Step.WAIT, None, None)
        with refused("CLIENT_INSTRUCTION_REQUIRED"):
            end(each)
        player.instruct(each, Step.END_DEAL, None, None)
        end(each)
        assert each.stage == "CLOSED"
