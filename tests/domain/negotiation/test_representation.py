import pytest

from app.domain.parties import Role
from tests.domain.notation import day, fee, refused, utc


@pytest.fixture
def other_agent(story):
    return story.party("other agent", Role.AGENT)


@pytest.mark.parametrize(("first", "second"), [("agent", "player"), ("player", "agent")])
def test_one_of_the_two_proposes_a_mandate_and_the_other_confirms(story, agent, first, second):
    mandate = getattr(story, first).propose_mandate(agent)
    assert (mandate.professional_id, mandate.ends_on) == (story.person.id, day("2028-06-30"))
    assert (mandate.may_answer, mandate.may_consent, story.dossier.mandate) == (False, False, None)
    with refused("FORBIDDEN"):
        getattr(story, first).confirm_mandate(mandate)
    getattr(story, second).confirm_mandate(mandate)
    assert story.dossier.mandate is mandate


def test_nobody_else_has_a_part_in_a_mandate(story, agent, other_agent, seller):
    mandate = story.hires_agent()
    for seat in (other_agent, seller, story.party("stranger", Role.PROFESSIONAL)):
        with refused("FORBIDDEN"):
            seat.propose_mandate(agent)
        with refused("NOT_FOUND", "id"):
            seat.end_mandate(mandate)


def test_a_mandate_ends_between_today_and_two_years_from_now(agent):
    for until in ("2027-01-14", "2029-01-16"):
        with refused("INVALID", "endsOn"):
            agent.propose_mandate(agent, until)
    assert agent.propose_mandate(agent, "2027-01-15").until_at == utc("2027-01-15T23:00")
    assert agent.propose_mandate(agent, "2029-01-15").until_at == utc("2029-01-15T23:00")


def test_a_new_proposal_replaces_only_that_agents_unconfirmed_one(story, agent, other_agent):
    running = story.hires_agent()
    old, others = agent.propose_mandate(agent), other_agent.propose_mandate(other_agent)
    story.wait(days=1)
    agent.propose_mandate(agent)
    replaced_at = story.now
    with refused("INVALID", "id", saying="has ended"):
        story.player.confirm_mandate(old)
    story.wait(days=1)
    agent.propose_mandate(agent)
    assert old.until_at == replaced_at
    assert running.until_at == others.until_at == utc("2028-06-30T22:00")


def test_one_mandate_runs_at_a_time(story, player, other_agent):
    story.hires_agent()
    second = other_agent.propose_mandate(other_agent)
    with refused("INVALID", "id", saying="One mandate"):
        player.confirm_mandate(second)


def test_a_new_agent_joins_the_live_deals_that_have_reached_his_client(story, rival, other_agent):
    rival.withdraw(story.clubs_agreed(buyer=rival))
    rival.open(fee())
    live = story.clubs_agreed()
    story.hires_agent()
    assert story.told() == story.told(live) == ["DEAL_REACHED_YOU: agent"]
    with refused("NOT_FOUND", "dealId"):
        other_agent.inside(live)


def test_when_the_mandate_ends_the_agent_leaves_its_deals_at_once(story, agent, player):
    deal, mandate = story.clubs_agreed(), story.hires_agent()
    assert agent.inside(deal).side == "PROFESSIONAL"
    player.end_mandate(mandate)
    with refused("NOT_FOUND", "dealId"):
        agent.inside(deal)
