"""Saving, publishing, finding and closing needs."""

from unittest.mock import patch

import pytest

from app.domain import needs
from tests.api.needs.steps import (
    DEADLINE,
    actions_on,
    board,
    found_by,
    own_in,
    save,
    seek,
    state_of,
)
from tests.support.market import eur


async def test_a_saved_search_is_its_clubs_alone_and_runs_as_a_search(market, buyer, rival, player):
    await market.record("Old Keeper", rival, position="GK")
    scout = await market.staff(buyer, "SCOUT")
    need = await save(scout, positions=["cf"], foot="LEFT", preferred=["FOOT"])
    assert await found_by(buyer, need) == ["Iker Solana"]
    assert await actions_on(scout, need) == ["UPDATE", "FILL", "WITHDRAW"]
    assert await actions_on(buyer, need) == ["UPDATE", "PUBLISH", "FILL", "WITHDRAW"]
    assert (await rival.read("need", need, "id"), await board(buyer)) == (None, [])
    await scout.need_update(id=need, criteria={"positions": ["GK"]})
    assert await found_by(buyer, need) == ["Old Keeper"]


async def test_verified_members_read_the_board(market, buyer, rival, player, agent, anonymous):
    need = await save(buyer, positions=["CF"])
    await buyer.need_publish(id=need, deadline=DEADLINE, budget=eur(30_000_000))
    for member in (rival, player, agent):
        seen = await member.read("need", need, "headline budget { amount } alerts season actions")
        assert seen.headline == "Northbridge seeks: A striker."
        assert (seen.budget.amount, seen.alerts, seen.season) == ("30000000.00", None, "2026/27")
    assert await board(anonymous) == await board(await market.staff(rival, "SCOUT", "BASIC")) == []


async def test_an_anonymous_need_hides_its_club_and_is_hidden_from_its_roster(
    market, seller, buyer, player, agent
):
    need = await seek(seller, anonymous=True)
    seen = await buyer.read("need", need, "headline club { id }")
    assert (seen.headline, seen.club) == ("A club seeks: A striker.", None)
    assert await board(buyer, criteria={"clubCountries": ["ES"]}) == []
    assert await board(seller, criteria={"clubCountries": ["ES"]}) == ["A striker"]
    for insider in (player, agent):
        assert (await insider.read("need", need, "id"), await board(insider)) == (None, [])
    assert await board(await market.person("Free Man")) == ["A striker"]


async def test_the_board_is_searched_by_name_and_by_whom_a_need_could_take(buyer, rival, seller):
    await seek(buyer, "Young défenseur", positions=["CB", "LB"], maxAge=23, foot="LEFT")
    await seek(rival, "Veteran keeper", positions=["GK"], minAge=30)
    await seek(rival, "Anyone on loan", dealTypes=["LOAN"])
    for arguments, expected in (
        ({}, "Anyone Veteran Young"),
        ({"text": "defenseur yuong"}, "Young"),
        ({"criteria": {"positions": ["LB", "CF"]}}, "Anyone Young"),
        ({"criteria": {"minAge": 24, "maxAge": 30}}, "Anyone Veteran"),
        ({"criteria": {"minAge": 23, "maxAge": 29}}, "Anyone Young"),
        ({"criteria": {"foot": "RIGHT", "dealTypes": ["FREE"]}}, "Veteran"),
        ({"criteria": {"clubCountries": ["IT"]}}, "Anyone Veteran"),
    ):
        assert [name.split()[0] for name in await board(seller, **arguments)] == expected.split()
    query = '{ needs(criteria: {contractEndsBy: "2030-01-01"}) { totalCount } }'
    assert "not searched by" in (await seller.post(query)).errors[0].message


async def test_a_need_closes_at_its_deadline_with_no_job_and_a_new_one_reopens_it(
    buyer, seller, player, clock
):
    need = await seek(buyer)
    clock.set(DEADLINE)
    assert (await state_of(seller, need), await board(seller)) == ("EXPIRED", [])
    refusal = await seller.refused.need_apply(need_id=need, professional_id=player)
    assert refusal.code == "NEED_NOT_OPEN"
    await buyer.need_update(id=need, deadline="2027-03-01T00:00Z")
    assert await board(seller) == ["A striker"]


@pytest.mark.parametrize(
    ("close", "state"), [("need_fill", "FILLED"), ("need_withdraw", "WITHDRAWN")]
)
async def test_a_filled_or_withdrawn_need_stays_closed(buyer, seller, close, state):
    need = await seek(buyer)
    await getattr(buyer, close)(id=need)
    assert (await state_of(seller, need), await board(seller)) == (state, [])
    assert (await buyer.refused.need_update(id=need, deadline=DEADLINE)).code == "NEED_NOT_OPEN"
    own = await buyer.query(f"{{ ownNeeds(state: {state}) {{ nodes {{ actions }} }} }}")
    assert own.own_needs.nodes == [{"actions": []}]


async def test_a_club_pages_through_its_own_needs_in_one_state(buyer, rival, clock):
    await save(rival, "Theirs")
    for make, name in ((save, "Older"), (seek, "Published"), (save, "Newer")):
        await make(buyer, name)
        clock.advance(minutes=1)
    assert await own_in(buyer, None) == ["Newer", "Published", "Older"]
    assert (await own_in(buyer, "OPEN"), await own_in(buyer, "EXPIRED")) == (["Published"], [])
    query = """query($after: String) { ownNeeds(state: SAVED, first: 1, after: $after) {
        nodes { name } pageInfo { endCursor hasNextPage } } }"""
    first = (await buyer.query(query)).own_needs
    last = (await buyer.query(query, after=first.page_info.end_cursor)).own_needs
    assert [each.name for each in (*first.nodes, *last.nodes)] == ["Newer", "Older"]
    assert not last.page_info.has_next_page
    clock.set(DEADLINE)
    assert (await own_in(buyer, "OPEN"), await own_in(buyer, "EXPIRED")) == ([], ["Published"])


async def test_the_criteria_that_rank_candidates_cannot_change(buyer):
    need = await seek(buyer, positions=["CF"])
    refusal = await buyer.refused.need_update(id=need, criteria={"positions": ["GK"]})
    assert refusal.field == ["criteria"]
    await buyer.need_update(id=need, name="A nine", criteria={"positions": ["cf"]}, budget=eur(5))
    await buyer.need_update(id=need, budget=None)
    assert await buyer.read("need", need, "name budget { amount }") == {
        "name": "A nine",
        "budget": None,
    }


async def test_bad_input_names_its_field(buyer):
    need = await save(buyer)
    for refusal, field in (
        (buyer.refused.need_create(name=" ", criteria={}), "name"),
        (buyer.refused.need_create(name="A", criteria={"positions": ["ST"]}), "criteria.positions"),
        (buyer.refused.need_update(id=need, budget=eur(1)), "budget"),
        (buyer.refused.need_publish(id=need, deadline="2027-01-01T00:00Z"), "deadline"),
        (buyer.refused.need_publish(id=need, deadline="2028-02-01T00:00Z"), "deadline"),
        (buyer.refused.need_publish(id=need, deadline=DEADLINE, budget=eur(-1)), "budget.amount"),
    ):
        assert ".".join((await refusal).field) == field


async def test_only_live_needs_count_against_a_clubs_limit(buyer, rival):
    with patch.object(needs, "MAX_NEEDS", 1):
        await seek(rival)
        need = await save(buyer)
        assert "1 needs at most" in (await buyer.refused.need_create(name="B", criteria={})).message
        await buyer.need_withdraw(id=need)
        await save(buyer)


async def test_needs_are_found_with_everything_else_and_counted_against_listings(
    seller, buyer, rival, listing
):
    await seek(buyer, "Like Solana", positions=["CF"], maxAge=27)
    await seek(rival, "A keeper", positions=["GK"])
    await seek(rival, "Anyone old", anonymous=True, minAge=30)
    found = await rival.query("""{
        search(text: "solana", criteria: {maxAsking: {amount: "30000000", currency: "EUR"}}) {
            needs { totalCount } listings { totalCount } }
        young: marketFigures(position: "CF", maxAge: 27) { needs listings { count } }
        forwards: marketFigures(position: "CF") { needs } }""")
    assert found.search == {"needs": {"totalCount": 1}, "listings": {"totalCount": 1}}
    assert (found.young, found.forwards.needs) == ({"needs": 1, "listings": {"count": 1}}, 2)
    assert (
        await seller.query('{ marketFigures(country: "IT") { needs } }')
    ).market_figures.needs == 1
