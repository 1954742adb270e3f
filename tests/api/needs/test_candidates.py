"""Nominations and offers, their ranking, and taking one up."""

import pytest

from tests.api.needs.steps import (
    DEADLINE,
    RESULTS,
    actions_on,
    board,
    candidates,
    own_in,
    put_forward,
    seek,
    state_of,
    verdicts,
)
from tests.api.negotiation.stories import knows_nothing, lend
from tests.support.market import (
    bid,
    consent_to,
    eur,
    fee,
    free,
    personal_offer,
    register,
    wages,
)


async def take_up(club, application, terms, **more):
    return (await club.application_take_up(id=application, terms=terms, **more)).offer


async def test_a_need_is_answered_ranked_and_taken_up_into_a_registered_deal(
    market, seller, buyer, rival, player
):
    await market.window()
    wishes = {"maxAge": 27, "maxValue": eur(25_000_000), "preferred": ["AGE", "VALUE"]}
    need = await seek(buyer, positions=["CF"], **wishes)
    veteran = await market.person("Old Hand", bornOn="1994-01-01")
    nominated = await veteran.need_apply(need_id=need, professional_id=veteran)
    assert [(each.code, each.rule) for each in nominated.warnings] == [
        ("CRITERION_MISSED", "AGE"),
        ("CRITERION_MISSED", "VALUE"),
    ]
    offered = await put_forward(seller, need, player, asking=eur(22_000_000))

    selection = f"kind preferredMet flagged club {{ name }} actions results {RESULTS}"
    first, second = await candidates(buyer, need, selection)
    assert (first.kind, first.club.name, first.preferred_met) == ("OFFER", "Puerto Alto", 2)
    assert (second.kind, second.club, second.preferred_met) == ("NOMINATION", None, 0)
    assert verdicts(second.results) == {"POSITION": "MET", "AGE": "MISSED", "VALUE": "UNKNOWN"}
    assert (first.flagged, second.flagged, first.actions) == (False, True, ["TAKE_UP", "DECLINE"])
    assert await buyer.told() == ["APPLICATION_MADE"] * 2
    assert await candidates(rival, need) == await candidates(seller, need) == []

    offer = await take_up(buyer, offered, fee(22_000_000))
    assert (offer.leg, (await seller.deal(offer.deal)).route) == ("CLUB", "MARKET")
    assert await knows_nothing(player, offer.deal)
    assert (await seller.read("application", offered, "deal { id }")).deal == offer.deal
    await seller.offer_accept(offer_id=offer)
    personal = await personal_offer(buyer, offer.deal)
    await player.offer_accept(offer_id=personal)
    await player.consent_give(**consent_to(personal))
    assert await state_of(rival, need) == "OPEN"
    assert (await register(buyer, player, offer.deal)).stage == "REGISTERED"
    assert (await state_of(rival, need), await board(rival)) == ("FILLED", [])
    assert (await own_in(buyer, "FILLED"), await own_in(buyer, "OPEN")) == (["A striker"], [])
    assert (await player.professional(player, "club { id }")).club.id == buyer.id


async def test_taking_up_a_nomination_opens_the_personal_leg(market, seller, buyer, leaver):
    agent = await market.agent(leaver, may_answer=True)
    application = await put_forward(agent, await seek(buyer), leaver)
    assert await leaver.told() == ["APPLICATION_MADE"]
    assert (await seller.read("application", application, "id"), await seller.told()) == (None, [])
    refusal = await buyer.refused.application_take_up(id=application, terms=wages())
    assert refusal.code == "OWNER_CONSENT_REQUIRED"
    offer = await take_up(buyer, application, free())
    assert offer.leg == "PERSONAL"
    await leaver.offer_accept(offer_id=offer)
    assert (await leaver.consent_give(**consent_to(offer))).deal.stage == "AGREED"


async def test_he_nominates_himself_only_if_he_may_open_talks(seller, buyer, player, agent):
    named, anonymous = await seek(buyer), await seek(buyer, anonymous=True)
    refusal = await player.refused.need_apply(need_id=named, professional_id=player)
    assert (refusal.code, refusal.changes_on) == ("OWNER_CONSENT_REQUIRED", "2030-01-01")
    assert await actions_on(player, named) == await actions_on(agent, named) == []
    await seller.permission_grant(professional_id=player, club_ids=[buyer.id])
    assert await actions_on(player, named) == await actions_on(agent, named) == ["NOMINATE"]
    # That it worked would name the club.
    assert await actions_on(player, anonymous) == []
    offer = await take_up(buyer, await put_forward(player, named, player), wages())
    assert (await buyer.deal(offer.deal)).owning_club_gate.state == "GRANTED"
    assert await actions_on(player, named) == []


async def test_an_agent_can_nominate_while_any_of_his_clients_can_be(market, buyer):
    club = await market.club("Waitemata", "NZ")
    clients = [await market.person(name, club, "2027-06-30") for name in ("One", "Two", "Three")]
    agent = await market.agent()
    for him in clients:
        proposed = await him.mandate_propose(
            professional_id=him, agent_id=agent.id, ends_on="2028-12-31", may_answer=True
        )
        await agent.mandate_confirm(id=proposed.mandate)
    # Each in turn is the only one left, whichever of them is tried first.
    for last in clients:
        need = await seek(buyer)
        for him in (each for each in clients if each is not last):
            await put_forward(agent, need, him)
        assert await actions_on(agent, need) == ["NOMINATE"]
        await put_forward(agent, need, last)
        assert await actions_on(agent, need) == []


async def test_he_can_be_nominated_once_his_free_window_opens_at_his_club(market, buyer):
    need, club = await seek(buyer), await market.club("Waitemata", "NZ")
    # It is already 11 January there.
    for last_day, actions in ("2027-07-10", ["NOMINATE"]), ("2027-07-11", []):
        him = await market.person(f"Until {last_day}", club, last_day)
        agent = await market.agent(him, may_answer=True)
        assert await actions_on(him, need) == await actions_on(agent, need) == actions


async def test_nobody_on_the_publishers_roster_applies(market, seller, buyer, leaver, player):
    own = await seek(seller)
    assert await actions_on(leaver, own) == []
    for applicant in (leaver, seller):
        refusal = await applicant.refused.need_apply(need_id=own, professional_id=leaver)
        assert refusal.code == "FORBIDDEN"
    await lend(market, seller, buyer, player)
    refusal = await seller.refused.need_apply(need_id=await seek(buyer), professional_id=player)
    assert "roster" in refusal.message


async def test_missing_a_required_criterion_refuses_and_names_it(seller, buyer, player):
    need = await seek(buyer, positions=["CF"], maxAsking=eur(10))
    refusal = await seller.refused.need_apply(need_id=need, professional_id=player, asking=eur(11))
    assert (refusal.code, refusal.rule) == ("CRITERION_MISSED", "ASKING")
    assert (await candidates(buyer, need), await buyer.told()) == ([], [])
    await put_forward(seller, need, player, asking=eur(10))


async def test_a_withheld_fact_is_unknown_and_never_refuses(seller, buyer, player):
    need = await seek(buyer, maxYearlySalary=eur(1), maxValue=eur(1))
    await seller.visibility_set(data_type="VALUATION", audience="COUNTERPARTY")
    # A refusal would tell him of this bid, which has not reached him.
    await bid(buyer, player)
    await seller.permission_grant(professional_id=player)
    await put_forward(player, need, player)
    (only,) = await candidates(buyer, need, f"flagged results {RESULTS}")
    assert (only.flagged, verdicts(only.results)) == (
        True,
        {"VALUE": "UNKNOWN", "SALARY": "UNKNOWN"},
    )


async def test_a_need_that_tests_pay_is_answered_and_read_only_by_seats_that_read_pay(
    market, seller, buyer, player
):
    await seller.visibility_set(data_type="SALARY", audience="CLUBS")
    need = await seek(buyer, maxYearlySalary=eur(900_000))
    lowered = [await market.staff(club, "NEGOTIATOR", "SPORTING") for club in (seller, buyer)]
    refusal = await lowered[0].refused.need_apply(need_id=need, professional_id=player)
    assert refusal.code == "FORBIDDEN"
    await put_forward(seller, need, player)
    assert await candidates(buyer, need, "flagged") == [{"flagged": False}]
    assert (await candidates(lowered[1], need), await lowered[1].told()) == ([], [])


async def test_the_club_pages_through_every_candidate(market, seller, buyer):
    need = await seek(buyer, minHeightCm=180, foot="LEFT", preferred=["HEIGHT", "FOOT"])
    for name, height, foot in (
        ("C", 170, "RIGHT"),
        ("A", 180, "LEFT"),
        ("B", 170, "LEFT"),
        ("D", None, None),
    ):
        await put_forward(
            seller, need, await market.record(name, seller, heightCm=height, foot=foot)
        )
    query = """query($id: ID!, $after: String) { need(id: $id) {
        candidates(first: 1, after: $after) {
        pageInfo { endCursor } nodes { professional { name } } } } }"""
    names, after = "", None
    while (page := (await buyer.query(query, id=need.id, after=after)).need.candidates).nodes:
        names, after = names + page.nodes[0].professional.name, page.page_info.end_cursor
    assert names == "ABCD"


async def test_a_withdrawn_application_can_be_made_again_and_a_declined_one_cannot(
    seller, buyer, player
):
    need = await seek(buyer)
    first = await put_forward(seller, need, player)
    again = {"need_id": need, "professional_id": player}
    assert "already" in (await seller.refused.need_apply(**again)).message
    await seller.application_withdraw(id=first)
    assert await candidates(buyer, need) == []
    assert "WITHDRAWN" in (await buyer.refused.application_take_up(id=first, terms=fee())).message
    await buyer.application_decline(id=await put_forward(seller, need, player))
    assert "already" in (await seller.refused.need_apply(**again)).message
    own = (await seller.query("{ applications { nodes { state actions } } }")).applications.nodes
    assert own == [{"state": state, "actions": []} for state in ("DECLINED", "WITHDRAWN")]
    assert (await seller.told())[-1] == "APPLICATION_DECLINED"


async def test_a_candidate_is_taken_up_after_the_deadline_and_the_deal_outlives_the_need(
    market, seller, buyer, player, leaver, listing, clock
):
    need = await seek(buyer)
    early, late = [await put_forward(seller, need, person) for person in (player, leaver)]
    await market.admin.direct_approach_set(actor="CLUB", enabled=False)
    clock.set(DEADLINE)
    offer = await take_up(buyer, early, fee())
    await buyer.need_withdraw(id=need)
    await seller.listing_withdraw(id=listing)
    await seller.offer_accept(offer_id=offer)
    assert (await buyer.refused.application_take_up(id=late, terms=fee())).code == "NEED_NOT_OPEN"


async def test_a_draft_take_up_tells_the_applicant_nothing_and_opens_no_other_leg(
    seller, buyer, leaver
):
    application = await put_forward(seller, await seek(buyer, anonymous=True), leaver)
    draft = await take_up(buyer, application, fee(), draft=True)
    seen = await seller.read("application", application, "deal { id } need { club { id } }")
    assert seen == {"deal": None, "need": {"club": None}}
    refusal = await buyer.refused.offer_send(deal_id=draft.deal, leg="PERSONAL", terms=free())
    assert refusal.message == "Taking him up opens the club leg."


async def test_an_offered_person_whose_profile_is_hidden_shows_only_his_name(seller, buyer, player):
    await seller.visibility_set(data_type="PROFILE", audience="NOBODY")
    need = await seek(buyer, positions=["GK"])
    application = await put_forward(seller, need, player)
    (only,) = await candidates(buyer, need, "professional { name position }")
    assert only.professional == {"name": "Iker Solana", "position": None}
    await take_up(buyer, application, fee())


@pytest.mark.parametrize("applicant", ["seller", "player"])
async def test_an_application_that_no_longer_holds_is_not_taken_up(
    seller, buyer, player, applicant
):
    permission = (await seller.permission_grant(professional_id=player)).permission
    application = await put_forward(locals()[applicant], await seek(buyer), player)
    if applicant == "player":
        await seller.permission_revoke(id=permission)
    else:
        await seller.contract_end_propose(professional_id=player)
        await player.contract_end_confirm(professional_id=player)
    assert (await buyer.read("application", application, "actions")).actions == ["DECLINE"]
    refusal = await buyer.refused.application_take_up(id=application, terms=fee())
    assert (refusal.code, refusal.changes_on) == ("DEAL_TYPE_NOT_AVAILABLE", None)
