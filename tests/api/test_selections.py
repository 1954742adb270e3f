"""A read fetches only the columns that the answer uses, and answers as if it had them all."""

import graphql
import pytest

from app.db.database import Database
from app.jobs.alerts import send_alerts
from app.schema.execution import executor
from app.schema.root import schema
from app.services.platform import open_platform
from app.services.sessions import Caller, open_session
from tests.api.bargaining.steps import agree_procedure, arbitrator, brief
from tests.api.needs.steps import seek
from tests.schema.operations import run_reference
from tests.support.market import accept_both_legs, bid, fee, free

PLACES = {
    "Professional": 'professional(id: "%(player)s") { %(field)s }',
    "Listing": "listings { edges { node { %(field)s } } }",
    "DealConnection": "deals(first: 1) { %(field)s }",
    "PageInfo": "deals(first: 1) { pageInfo { %(field)s } }",
    "DealEdge": "deals { edges { %(field)s } }",
    "Club": "listings { nodes { club { %(field)s } } }",
    "ProfessionalConnection": "clubs { nodes { squad(first: 1) { %(field)s } } }",
    "Need": "ownNeeds(state: OPEN) { nodes { %(field)s } }",
    "Deal": "deals { nodes { %(field)s } }",
    "Request": "deals { nodes { clubLeg { %(field)s } personalLeg { %(field)s } } }",
    "Offer": "deals { nodes { clubLeg { latestOffer { %(field)s } draft { %(field)s } } } }",
}


def fields_alone(type_name):
    for name, field in schema._schema.type_map[type_name].fields.items():
        if not any(map(graphql.is_required_argument, field.args.values())):
            is_leaf = graphql.is_leaf_type(graphql.get_named_type(field.type))
            yield name if is_leaf else f"{name} {{ __typename }}"


async def test_each_field_alone_answers_as_it_does_from_whole_rows(
    monkeypatch, platform, seller, buyer, rival, player, listing
):
    monkeypatch.setattr(executor, "TIMES_BEFORE_A_BUILDER", 0)
    monkeypatch.setattr(executor, "NEW_BUILDERS_A_RUN", 10)
    offer = await bid(rival, player, listing_id=listing)
    await seller.offer_counter(offer_id=offer, terms=fee(), draft=True)
    await accept_both_legs(seller, buyer, player)
    await seek(seller)
    session = await open_session(platform, Caller(seller.token))
    for type_name, place in PLACES.items():
        for field in fields_alone(type_name):
            query = "{ " + place % {"player": player.id, "field": field} + " }"
            narrow = await schema.execute(query, {}, session)
            whole = await run_reference(schema, query, {}, session)
            assert narrow.errors is whole.errors is None, query
            assert narrow.data == whole.data, query


OFFER = "{ id state terms { lines { __typename ... on FixedFeeLine { amount } } } }"
INBOX = f"""{{ deals {{ nodes {{
    id professional {{ name }} owningClub {{ name approvalRequired }} acquiringClub {{ id }}
    clubLeg {{ id state latestOffer {OFFER} }}
    personalLeg {{ state latestOffer {OFFER} }} }} }} }}"""
MARKET = """{ listings { edges { cursor node {
    club { name } professional { name contractEndsOn yearlySalary { amount } } } } } }"""


async def test_a_page_brings_its_relations_in_one_statement_and_as_their_own_reads_give_them(
    monkeypatch, market, admin, seller, buyer, rival, player, agent, leaver, listing
):
    offer = await bid(rival, player, listing_id=listing)
    await seller.offer_counter(offer_id=offer, terms=fee(), draft=True)
    await accept_both_legs(seller, buyer, player)
    await bid(buyer, leaver, free(), draft=True)
    await leaver.listing_publish(professional_id=leaver)
    judge, referred = await arbitrator(market), (await bid(rival, leaver)).deal
    await agree_procedure(rival, seller, referred, judge)
    await seller.leg_refer(deal_id=referred, leg="CLUB")
    junior = await market.staff(buyer, "NEGOTIATOR", "SPORTING")
    statements, fetch = [], Database.fetch

    async def note(db, statement, values):
        statements.append(statement)
        return await fetch(db, statement, values)

    monkeypatch.setattr(Database, "fetch", note)
    monkeypatch.setattr(executor, "TIMES_BEFORE_A_BUILDER", 0)
    monkeypatch.setattr(executor, "NEW_BUILDERS_A_RUN", 10)
    monkeypatch.delattr(executor.Executor, "_field_by_field")
    for viewer in (seller, buyer, rival, junior, player, agent, admin, judge):
        session = await open_session(market.platform, Caller(viewer.token))
        for query in (INBOX, MARKET):
            statements.clear()
            joined = await schema.execute(query, {}, session)
            is_clubs = viewer in (seller, buyer, rival, junior)
            assert len(statements) == 1 or (query is MARKET and not is_clubs)
            whole = await run_reference(schema, query, {}, session)
            assert joined.errors is whole.errors is None
            assert joined.data == whole.data


ALERT = "type listing { id asking { amount } brief { __typename } }"
ALERTS = f"""{{ activity {{ nodes {{ {ALERT} }} }} marketEvents {{ nodes {{ {ALERT} }} }}
    notifications {{ nodes {{ event {{ {ALERT} }} }} }} }}"""


async def test_an_alert_brings_its_listing_as_its_own_read_gives_it_and_goes_with_it(
    platform, seller, buyer, player, listing
):
    await seller.listing_brief_set(id=listing, brief=brief(90_000_000, 20_000_000))
    await seek(buyer)
    await send_alerts(platform)
    await bid(buyer, player)

    async def listings_shown(viewer):
        session = await open_session(platform, Caller(viewer.token))
        joined = await schema.execute(ALERTS, {}, session)
        whole = await run_reference(schema, ALERTS, {}, session)
        assert joined.errors is whole.errors is None
        assert joined.data == whole.data
        return [each["listing"] for each in joined.data["activity"]["nodes"] if each["listing"]]

    assert [(each["id"], each["brief"]) for each in await listings_shown(buyer)] == [
        (listing.id, None)
    ]
    await listings_shown(seller)
    await seller.visibility_set(data_type="LISTING", audience="NOBODY")
    assert await listings_shown(buyer) == []


# Under two keys, a relation is joined for both or for neither.
UNEVEN = """query ($no: Boolean = false) { deals {
    nodes { headline who: professional { name } clubLeg { state } personalLeg { ...Leg } }
    edges { node {
        professional { bornOn } own: clubLeg { draft { id } } other: personalLeg { id }
        owningClub { name } again: owningClub { approvalRequired country @include(if: $no) } } } } }
    fragment Leg on Request { state latestOffer { valuation { guaranteed { amount } } } }"""


async def test_joined_relations_follow_aliases_a_hidden_profile_and_an_ended_mandate(
    monkeypatch, platform, anonymous, admin, seller, buyer, rival, player, agent, listing
):
    await seller.offer_counter(offer_id=await bid(rival, player), terms=fee(), draft=True)
    await accept_both_legs(seller, buyer, player)
    await seller.visibility_set(data_type="PROFILE", audience="NOBODY")
    await player.mandate_end(id=agent.mandate)
    monkeypatch.setattr(executor, "TIMES_BEFORE_A_BUILDER", 0)
    monkeypatch.setattr(executor, "NEW_BUILDERS_A_RUN", 10)
    born = {}
    for viewer in (seller, buyer, player, agent, admin, anonymous):
        session = await open_session(platform, Caller(viewer.token))
        for query in (INBOX, MARKET, UNEVEN):
            joined = await schema.execute(query, {}, session)
            whole = await run_reference(schema, query, {}, session)
            assert joined.errors is whole.errors is None
            assert joined.data == whole.data
        people = [edge["node"]["professional"] for edge in joined.data["deals"]["edges"]]
        born[viewer] = [bool(each["bornOn"]) for each in people]
    assert [born[each] for each in (seller, buyer, agent)] == [[True, True], [False], []]


async def test_an_instant_is_read_whatever_style_the_database_has_for_dates(
    sql, database_url, platform, buyer, player
):
    await bid(buyer, player)
    name = await sql.fetchval("SELECT current_database()")
    await sql.execute(f"ALTER DATABASE {name} SET datestyle = 'German, DMY'")
    try:
        async with open_platform(database_url, platform.clock) as fresh:
            session = await open_session(fresh, Caller(buyer.token))
            answer = await schema.execute("{ deals { nodes { updatedAt } } }", {}, session)
    finally:
        await sql.execute(f"ALTER DATABASE {name} RESET datestyle")
    stored = await sql.fetchval("SELECT max(updated_at) FROM deal_party")
    assert answer.data == {"deals": {"nodes": [{"updatedAt": stored.isoformat()}]}}


@pytest.mark.parametrize(
    ("selection", "columns"),
    [("name", 2), ("marketValue { amount }", 3), ("a: name b: name club { __typename }", 3)],
)
async def test_a_person_is_read_with_his_id_and_the_columns_used(
    monkeypatch, seller, player, selection, columns
):
    read, fetch = [], Database.fetch

    async def note(db, statement, values):
        rows = await fetch(db, statement, values)
        read.extend(row for row in rows if type(row).__name__ == "ProfessionalRow")
        return rows

    monkeypatch.setattr(Database, "fetch", note)
    await seller.professional(player, selection)
    (row,) = read
    assert sum(hasattr(row, name) for name in row.__dataclass_fields__) == columns
