"""Reads cost the same number of statements however many rows they return, and never write."""

from app.domain.parties import Role
from app.schema.root import schema
from app.services.reads.dossiers import dossiers_for
from app.services.sessions import Caller, Session, open_session
from tests.schema.operations import generate_query, run_reference
from tests.support.client import SERVED
from tests.support.market import bid, eur, fee, personal_offer
from tests.worlds.operations import look_ups, readings


async def add_deal(market, seller, buyer):
    person = await market.record("Someone", seller)
    listing = (await seller.listing_publish(professional_id=person, asking=eur(9))).listing
    offer = await bid(buyer, person, listing_id=listing)
    counter = (await seller.offer_counter(offer_id=offer, terms=fee(2))).offer
    await buyer.offer_accept(offer_id=counter)
    return listing, await personal_offer(buyer, offer.deal)


async def test_statements_do_not_grow_with_rows(market, monkeypatch, seller, buyer):
    fetch, statements = Session.fetch, []

    async def counted(session, statement, **values):
        statements.append(statement)
        return await fetch(session, statement, **values)

    async def cost():
        counts, sizes = [], {"rows": 50, "nested_rows": 2}
        for each in readings(SERVED, **sizes) + look_ups(SERVED, {"club": [seller.id]}, **sizes):
            statements.clear()
            await each.send(buyer)
            counts.append(len(statements))
        return counts

    monkeypatch.setattr(Session, "fetch", counted)
    # Fields share a batch of the same ids, which would spare more statements with one row.
    monkeypatch.setattr(schema, "_begin", None)
    await add_deal(market, seller, buyer)
    with_one = await cost()
    for _ in range(49):
        await add_deal(market, seller, buyer)
    assert await cost() == with_one
    assert len(await buyer.inbox()) == 50


async def test_the_fields_that_ask_the_rules_share_one_reading_of_the_dossiers(
    market, monkeypatch, seller, buyer
):
    await add_deal(market, seller, buyer)
    fetch, statements = market.platform.db.fetch, []

    async def counted(statement, values):
        statements.append(statement)
        return await fetch(statement, values)

    monkeypatch.setattr(market.platform.db, "fetch", counted)
    leg = "{ actions latestOffer { actions } }"
    await buyer.query(f"{{ deals {{ nodes {{ actions clubLeg {leg} personalLeg {leg} }} }} }}")
    assert statements.count(dossiers_for(Role.OWNER)) == 1


async def test_the_fields_of_a_query_share_a_batch_and_the_next_query_reads_it_again(
    market, monkeypatch, buyer, player
):
    deal_id = (await bid(buyer, player)).deal.id
    session = await open_session(market.platform, Caller(buyer.token))
    fetch, statements = Session.fetch, []

    async def counted(session, statement, **values):
        statements.append(statement)
        return await fetch(session, statement, **values)

    async def ask(*names):
        statements.clear()
        fields = " ".join(f'{name}: deal(id: "{deal_id}") {{ stage }}' for name in names)
        return (await schema.execute(f"{{ {fields} }}", {}, session)).data, len(statements)

    monkeypatch.setattr(Session, "fetch", counted)
    assert await ask("a", "b") == ({"a": {"stage": "OPEN"}, "b": {"stage": "OPEN"}}, 1)
    await buyer.deal_withdraw(deal_id=deal_id, reason="No.")
    assert await ask("a") == ({"a": {"stage": "CLOSED"}}, 1)


async def test_each_mutation_of_an_operation_shows_the_actions_that_it_leaves(buyer, player):
    deal_id = (await bid(buyer, player)).deal.id
    both = await buyer.query(
        """mutation($id: ID!) {
            first: legRefer(dealId: $id, leg: CLUB) { deal { actions stage } }
            second: dealWithdraw(dealId: $id, reason: "No.") { deal { actions stage } } }""",
        id=deal_id,
    )
    assert (both.first.deal.stage, both.second.deal.stage) == ("OPEN", "CLOSED")
    assert "WITHDRAW" in both.first.deal.actions
    assert "WITHDRAW" not in both.second.deal.actions


async def test_ten_root_fields_share_one_request(anonymous, seller):
    query = " ".join(f"a{number}: clubs {{ totalCount }}" for number in range(10))
    assert list((await anonymous.query(f"{{ {query} }}")).values()) == [{"totalCount": 1}] * 10


async def test_nested_pages_resume_and_count_for_each_parent(market, seller, buyer):
    for name, club in zip("ABCDE", (seller, buyer, seller, buyer, seller), strict=True):
        await market.record(name, club)
    query = """query($after: String) { clubs { nodes { squad(first: 2, after: $after) {
        totalCount nodes { name } pageInfo { hasNextPage hasPreviousPage endCursor } } } } }"""

    async def squads(after=None):
        pages = [club.squad for club in (await buyer.query(query, after=after)).clubs.nodes]
        shown = [
            ("".join(n.name for n in p.nodes), p.total_count, p.page_info.has_next_page)
            for p in pages
        ]
        return shown, pages[1].page_info.end_cursor

    first, cursor = await squads()
    assert first == [("BD", 2, False), ("AC", 3, True)]
    assert (await squads(cursor))[0] == [("D", 2, False), ("E", 3, False)]


async def test_a_squad_is_ordered_by_the_names_of_today(market, seller):
    first, _ = [await market.record(name, seller) for name in "AB"]
    await seller.professional_update(professional_id=first, changes={"name": "C"})
    squad = (await seller.read("club", seller, "squad { nodes { name } }")).squad
    assert [each.name for each in squad.nodes] == ["B", "C"]


async def test_the_executor_answers_as_graphql_core_does_on_the_real_schema(market, seller, buyer):
    listing, offer = await add_deal(market, seller, buyer)
    await add_deal(market, seller, buyer)
    ids = [f'"{id}"' for id in (seller.id, listing.id, offer.id, offer.deal.id)]
    literals = {"id": ids, "first": ["1", "3"], "text": ['"someone"'], "sort": ["VALUE", "NAME"]}
    session = await open_session(market.platform, Caller(buyer.token))
    for seed in range(150):
        query, variables = generate_query(schema, seed, literals, depth=5)
        ours = await schema.execute(query, variables, session)
        reference = await run_reference(schema, query, variables, session)
        assert (ours.data, ours.errors) == (reference.data, reference.errors), query
