"""Suggestions and alerts, both ways."""

import asyncio

from app.jobs.alerts import send_alerts
from tests.api.needs.steps import alerts, matches_for, save, seek, squad_matches, verdicts
from tests.api.negotiation.stories import lend, publish
from tests.support.market import eur

TALL_LEFT_FOOTER = {"minHeightCm": 185, "foot": "LEFT", "preferred": ["HEIGHT", "FOOT"]}


async def _listed(market, club, name, **profile):
    return await publish(club, await market.record(name, club, **profile))


async def test_listings_for_a_need_come_with_score_percentile_and_factors(market, seller, buyer):
    need = await save(buyer, positions=["CF"], **TALL_LEFT_FOOTER)
    best = await _listed(market, seller, "Both", heightCm=190, foot="LEFT")
    await _listed(market, seller, "Tall", heightCm=190)
    for _ in range(2):
        await _listed(market, seller, "Neither", heightCm=170, foot="RIGHT")
    await _listed(market, seller, "Keeper", position="GK", heightCm=190, foot="LEFT")
    await _listed(market, buyer, "Ours", heightCm=190, foot="LEFT")
    found = await matches_for(buyer, need)
    assert [(each.professional.name, each.score, each.percentile) for each in found] == [
        ("Both", 100, 100),
        ("Tall", 66, 75),
        *[("Neither", 33, 50)] * 2,
    ]
    assert found[0].listing.id == best.id
    assert verdicts(found[1].factors) == {"POSITION": "MET", "HEIGHT": "MET", "FOOT": "UNKNOWN"}

    query = """query($id: ID!, $after: String) { needMatches(needId: $id, first: 3, after: $after) {
        totalCount pageInfo { hasNextPage endCursor } nodes { listing { id } } } }"""
    first = (await buyer.query(query, id=need.id)).need_matches
    rest = (await buyer.query(query, id=need.id, after=first.page_info.end_cursor)).need_matches
    assert [each.listing for each in first.nodes + rest.nodes] == [each.listing for each in found]
    assert (first.page_info.has_next_page, rest.page_info.has_next_page) == (True, False)
    assert rest.total_count == 4
    assert (await seller.query(query, id=need.id)).need_matches is None


async def test_needs_for_a_squad_for_clients_and_for_himself(market, seller, buyer, player, agent):
    keeper = await market.record("Keeper", seller, position="GK", heightCm=190, foot="LEFT")
    await seek(buyer, "Goal", positions=["GK"], **TALL_LEFT_FOOTER)
    await seek(buyer, "Nine", positions=["CF"], maxAsking=eur(5))
    await seek(buyer, "Back", positions=["CB"])
    await seek(seller, "Our own", positions=["CF"])
    await save(buyer, "Unpublished", positions=["CF"])

    async def suggested(viewer, person=None):
        found = await squad_matches(viewer, person)
        return [(each.need.name, each.professional.name, each.score) for each in found]

    his = [("Nine", "Iker Solana", 50)]
    assert await suggested(seller) == [("Goal", "Keeper", 100), *his]
    assert await suggested(seller, keeper) == [("Goal", "Keeper", 100)]
    assert await suggested(agent) == await suggested(player) == his
    assert await suggested(market.anonymous) == []


async def test_a_new_listing_tells_the_clubs_whose_needs_it_meets(
    market, seller, buyer, rival, player
):
    scout = await market.staff(buyer, "SCOUT")
    await save(buyer, "Nine", positions=["CF"], **TALL_LEFT_FOOTER)
    await save(buyer, "Cheap", maxAsking=eur(5))
    await save(seller, "Our own", positions=["CF"])
    await rival.need_create(name="Quiet", criteria={}, alerts=False)
    await rival.need_withdraw(id=await save(rival, "Dropped"))
    listing = await publish(seller, player, asking=eur(6))
    told = [("LISTING_MATCHED", "Iker Solana", "Nine")]
    assert await alerts(market, buyer) == await alerts(market, scout) == told
    assert await alerts(market, seller) == await alerts(market, rival) == []
    assert await buyer.told() == []
    await seller.listing_withdraw(id=listing)
    assert await alerts(market, buyer) == []


async def test_only_a_required_position_or_nationality_keeps_a_need_from_an_alert(
    market, seller, buyer
):
    keeper = {"positions": ["GK"], "nationalities": ["FR"]}
    await save(buyer, "Anyone")
    await save(buyer, "Either", positions=["GK", "CF"], nationalities=["BR", "FR"])
    await save(buyer, "Both required", **keeper)
    await save(buyer, "A keeper", **keeper, preferred=["NATIONALITY"])
    await save(buyer, "French", **keeper, preferred=["POSITION"])
    await _listed(market, seller, "Nine", position="CF", nationalities=["ES", "FR"])
    await _listed(market, seller, "Keeper", position="GK", nationalities=["ES"])
    await _listed(market, seller, "Unknown", position=None, nationalities=[])
    assert sorted(alert[1:] for alert in await alerts(market, buyer)) == [
        *(("Keeper", "A keeper"), ("Keeper", "Anyone")),
        *(("Nine", "Anyone"), ("Nine", "Either"), ("Nine", "French")),
        ("Unknown", "Anyone"),
    ]


async def test_no_alert_rests_on_what_is_withheld(market, seller, buyer, rival, player):
    await save(buyer, "Low value", maxValue=eur(50_000_000))
    await seller.visibility_set(data_type="VALUATION", audience="NOBODY")
    await save(buyer, "Goal", positions=["GK"])
    await rival.visibility_set(data_type="LISTING", audience="NOBODY")
    await _listed(market, rival, "Keeper", position="GK")
    await publish(seller, player)
    assert await alerts(market, buyer) == []
    cursors = [await each.query("{ viewer { marketCursor } }") for each in (buyer, market.admin)]
    assert cursors[0] == cursors[1]


async def test_an_alert_does_not_test_pay_which_scouts_may_not_read(market, seller, buyer, player):
    await seller.visibility_set(data_type="SALARY", audience="CLUBS")
    await save(buyer, "Low pay", maxYearlySalary=eur(1))
    await publish(seller, player)
    assert await alerts(market, buyer) == [("LISTING_MATCHED", "Iker Solana", "Low pay")]


async def test_a_new_need_tells_each_lister_once(market, seller, buyer, rival, leaver):
    agent = await market.agent(leaver)
    for name in ("Older", "Newer"):
        await _listed(market, rival, name)
    await _listed(market, seller, "Keeper", position="GK")
    await _listed(market, buyer, "Ours")
    await publish(leaver, leaver)
    await send_alerts(market.platform)
    await seek(buyer, "Nine", positions=["CF"])
    assert await alerts(market, rival) == [("NEED_MATCHED", "Newer", "Nine")]
    his = [("NEED_MATCHED", "Teo Marin", "Nine")]
    assert await alerts(market, leaver) == await alerts(market, agent) == his
    assert await alerts(market, seller) == await alerts(market, buyer) == []


async def test_an_anonymous_need_moves_no_cursor_of_its_roster_or_their_agents(
    market, seller, leaver, agent
):
    free_man = await market.person("Free Man")
    mandate = await free_man.mandate_propose(
        professional_id=free_man, agent_id=agent, ends_on="2028-01-01"
    )
    await agent.mandate_confirm(id=mandate.mandate)
    for person in (leaver, free_man):
        await publish(person, person)
    await seek(seller, anonymous=True)
    assert len(await alerts(market, free_man)) == 1
    cursors = [
        await each.query("{ viewer { marketCursor } }") for each in (leaver, agent, market.admin)
    ]
    assert cursors == [cursors[-1]] * 3


async def test_silence_does_not_tell_a_lender_that_its_borrower_is_the_anonymous_club(
    market, seller, buyer, player
):
    await lend(market, seller, buyer, player)
    await publish(seller, player)
    await seek(buyer, "Named")
    await seek(buyer, "Unnamed", anonymous=True)
    assert await alerts(market, seller) == [("NEED_MATCHED", "Iker Solana", "Unnamed")]


async def test_an_alert_arrives_live_and_once_however_many_servers_send_it(market, seller, buyer):
    await save(buyer)
    async with buyer.subscribe("headline", root="marketUpdates") as stream:
        for name in "ABC":
            await _listed(market, seller, name)
        await asyncio.gather(*(send_alerts(market.platform) for _ in range(3)))
        assert (await stream.next()).headline == "A: he is listed, and fits your need."
    assert [name for _, name, _ in await alerts(market, buyer)] == list("ABC")


async def test_a_cursor_of_one_stream_is_refused_in_the_other(buyer):
    cursor = (await buyer.query("{ viewer { eventCursor } }")).viewer.event_cursor
    answer = await buyer.post(f'{{ marketEvents(after: "{cursor}") {{ totalCount }} }}')
    assert answer.errors[0].extensions.code == "INVALID"
