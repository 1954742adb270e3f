"""Advice, instructions, and a change of agent."""

import pytest

from tests.api.bargaining.steps import add_document, brief, download, landmarks, latest, said
from tests.api.negotiation.stories import listening
from tests.support.client import Client
from tests.support.market import PASSWORD, bid, consent_to, free

NEEDS_INSTRUCTION = "CLIENT_INSTRUCTION_REQUIRED"


@pytest.fixture
async def client(market):
    return await market.person("Free Man")


@pytest.fixture
async def adviser(market, client):
    """With no power to answer or consent."""
    return await market.agent(client)


async def test_an_unanswered_approach_is_chased_advised_on_and_answered_as_instructed(
    market, buyer, client, adviser, clock
):
    offer = await bid(buyer, client, free(), expires_at="2027-03-01T00:00Z")
    deal, personal = offer.deal, {"deal_id": offer.deal, "leg": "PERSONAL"}
    prompted_on = []
    for day in range(1, 35):
        clock.advance(days=1, minutes=1)
        async with listening(buyer, adviser) as heard:
            await market.settle()
            await market.settle()
        prompted_on += [day] * heard[buyer].count("FOLLOW_UP_DUE")
        assert heard[adviser] == []
    assert prompted_on == [7, 30]
    await buyer.follow_up_send(**personal, text="Any thoughts?")
    await buyer.follow_up_send(**personal, text="We need to know.", escalation=True)
    question = (await adviser.question_ask(**personal, text="Is a house included?")).entry
    await buyer.question_answer(question_id=question, text="For a year.")

    await adviser.deductions_set(**personal, deductions=[{"label": "Tax", "percent": "45"}])
    async with listening(buyer, client) as heard:
        await adviser.recommendation_give(offer_id=offer, step="ACCEPT", reasons="None better.")
        await adviser.deductions_set(**personal, deductions=[])
        assert (await adviser.refused.offer_accept(offer_id=offer)).code == NEEDS_INSTRUCTION
        await client.instruction_give(deal_id=deal, step="ACCEPT", offer_id=offer)
    assert heard == {buyer: [], client: ["ADVICE_GIVEN", "INSTRUCTION_GIVEN"]}
    advice = await said(client, deal, "kind step netStatement { net { amount } }", "personalLeg")
    assert advice[-2] == ("RECOMMENDATION", "ACCEPT", {"net": {"amount": "2200000.00"}})
    assert (await adviser.offer(offer)).actions == ["ACCEPT", "MARK_SEEN", "RECOMMEND"]
    await adviser.offer_accept(offer_id=offer)
    await client.consent_give(**consent_to(offer))

    shared = [("FIRST_OFFER", 1), ("ROUNDS", 1), ("FOLLOWED_UP", 2), ("QUESTIONS_ANSWERED", 1)]
    private = [("NET_WORKED_OUT", 1), ("ADVICE_GIVEN", 1), ("INSTRUCTION_GIVEN", 1)]
    assert await landmarks(client, deal) == [*shared, *private, ("AGREEMENT", 1)]
    assert await landmarks(buyer, deal) == [*shared, ("AGREEMENT", 1)]
    approvals = (await buyer.deal(deal, "approvals { kind byRole offer { id } }")).approvals
    assert [(each.kind, each.by_role, each.offer.id) for each in approvals] == [
        ("ACCEPTANCE", "AGENT", offer.id),
        ("CONSENT", "PROFESSIONAL", offer.id),
    ]


async def test_he_is_offered_the_instructions_that_fit(buyer, client, adviser):
    offer = await bid(buyer, client, free())

    async def offered(viewer):
        deal = await viewer.deal(offer.deal, "instructionChoices { step offerId }")
        return {each.step: each.offer_id for each in deal.instruction_choices}

    always = {"END_DEAL": None, "WAIT": None}
    assert (
        await offered(client) == dict.fromkeys(["ACCEPT", "COUNTER", "REJECT"], offer.id) | always
    )
    assert await offered(buyer) == await offered(adviser) == {}
    counter = (await client.offer_counter(offer_id=offer, terms=free())).offer
    assert await offered(client) == {"WITHDRAW": counter.id} | always


async def test_a_mandate_offers_its_confirmation_to_the_other_of_the_two(market, client):
    agent = await market.agent()
    proposed = await client.mandate_propose(
        professional_id=client, agent_id=agent, ends_on="2028-01-01"
    )

    async def actions(viewer):
        return (
            (await viewer.query("{ viewer { mandates { actions } } }")).viewer.mandates[0].actions
        )

    assert (await actions(client), await actions(agent)) == (["END"], ["CONFIRM", "END"])
    await agent.mandate_confirm(id=proposed.mandate)
    assert await actions(client) == await actions(agent) == ["END"]


async def test_an_instruction_holds_for_that_step_on_that_very_offer(buyer, client, adviser):
    offer = await bid(buyer, client, free())
    await client.instruction_give(deal_id=offer.deal, step="ACCEPT", offer_id=offer)
    wrong_step = await adviser.refused.offer_reject(offer_id=offer, reason="No.")
    revised = (await buyer.offer_revise(offer_id=offer, terms=free(endsOn="2035-06-30"))).offer
    other_offer = await adviser.refused.offer_accept(offer_id=revised)
    assert wrong_step.code == other_offer.code == NEEDS_INSTRUCTION
    stale = await client.refused.instruction_give(deal_id=offer.deal, step="ACCEPT", offer_id=offer)
    assert stale.code == "OFFER_NOT_OPEN"
    await client.instruction_give(deal_id=offer.deal, step="REJECT", offer_id=revised)
    await client.instruction_give(deal_id=offer.deal, step="WAIT")
    taken_back = await adviser.refused.offer_reject(offer_id=revised, reason="No.")
    assert taken_back.code == NEEDS_INSTRUCTION


async def test_he_counters_withdraws_sends_and_ends_only_as_instructed(buyer, client, adviser):
    offer = await bid(buyer, client, free())

    async def once_told(step, about, name, **arguments):
        assert (await getattr(adviser.refused, name)(**arguments)).code == NEEDS_INSTRUCTION
        await client.instruction_give(deal_id=offer.deal, step=step, offer_id=about)
        return await getattr(adviser, name)(**arguments)

    counter = (
        await once_told("COUNTER", offer, "offer_counter", offer_id=offer, terms=free())
    ).offer
    await once_told("WITHDRAW", counter, "offer_withdraw", offer_id=counter)
    drafting = {"deal_id": offer.deal, "leg": "PERSONAL", "terms": free(), "draft": True}
    draft = (await adviser.offer_send(**drafting)).offer
    await client.instruction_give(deal_id=offer.deal, step="SEND", offer_id=draft)
    edited = (await adviser.offer_revise(offer_id=draft, terms=free(), draft=True)).offer
    await once_told("SEND", edited, "draft_send", offer_id=edited)
    refusal = {"deal_id": offer.deal, "gate": "PROFESSIONAL", "reason": "He stays home."}
    assert (await once_told("END_DEAL", None, "consent_refuse", **refusal)).deal.stage == "CLOSED"


async def test_a_replaced_agent_loses_sight_at_once_and_the_new_one_joins(market, buyer, client):
    old = await market.agent(client, "Old", may_answer=True)
    offer = await bid(buyer, client, free())
    deal, personal = offer.deal, {"deal_id": offer.deal, "leg": "PERSONAL"}
    document = await add_document(buyer, deal, "PERSONAL")
    await old.brief_set(**personal, brief=brief(9_000_000, 1, dealType="FREE"))
    await client.instruction_give(deal_id=deal, step="END_DEAL")
    other_client = await market.person("Other Man")
    mandate = await old.mandate_propose(
        professional_id=other_client, agent_id=old, ends_on="2028-01-01"
    )
    await other_client.mandate_confirm(id=mandate.mandate)
    assert (await download(old, document)).status_code == 200

    async with old.subscribe("type professional { name }") as stream:
        await client.mandate_end(id=old.mandate)
        new = await market.agent(client, "New")
        await buyer.message_send(**personal, text="For the new agent.")
        await bid(buyer, other_client, free())
        assert (await stream.next()).professional.name == "Other Man"
    assert (await old.deal(deal), (await download(old, document)).status_code) == (None, 404)
    assert (await old.refused.message_send(**personal, text="Hello?")).code == "NOT_FOUND"
    assert (await download(new, document)).content == b"%PDF"
    assert ("MESSAGE", "For the new agent.") in await said(new, deal, leg="personalLeg")
    # Neither the old agent's brief nor what he was told outlives his mandate.
    await buyer.offer_revise(
        offer_id=offer, terms=free(lines=[{"signingBonus": {"amount": "0.5"}}])
    )
    assert (await latest(buyer, deal, "personalLeg")).sent_by == "ACQUIRING_CLUB"
    ending = await new.refused.consent_refuse(deal_id=deal, gate="PROFESSIONAL", reason="No.")
    assert ending.code == NEEDS_INSTRUCTION


async def test_a_club_cannot_shut_an_agent_out_by_taking_a_seat_under_his_address(
    market, buyer, client
):
    agent = await market.agent(client, may_answer=True)
    email = (await agent.query("{ viewer { email } }")).viewer.email
    invited = await buyer.invite_create(email=email, role="SCOUT")
    await market.anonymous.invite_accept(token=invited.token, password="the club's own choice")
    assert (await agent.offer_accept(offer_id=await bid(buyer, client, free()))).offer.state == (
        "ACCEPTED"
    )


async def test_an_agent_with_a_seat_in_one_of_the_clubs_does_not_act_in_that_deal(
    market, buyer, rival, client
):
    agent = await market.agent(client, may_answer=True)
    email = (await agent.query("{ viewer { email } }")).viewer.email
    invited = await buyer.invite_create(email=email, role="SCOUT")
    session = await market.anonymous.invite_accept(token=invited.token, password=PASSWORD)
    offer = await bid(buyer, client, free())
    assert (await agent.offer(offer)).actions == (await agent.deal(offer.deal)).actions == []
    assert "hold a seat" in (await agent.refused.offer_accept(offer_id=offer)).message
    opening = {"professional_id": client, "terms": free(), "acquiring_club_id": buyer}
    assert "hold a seat" in (await agent.refused.deal_open(**opening)).message
    await agent.offer_accept(offer_id=await bid(rival, client, free()))
    await buyer.seat_remove(seat_id=await Client(market.http, session.token).seat_id())
    await agent.offer_accept(offer_id=offer)
