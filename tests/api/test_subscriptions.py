"""Following events: no gap, no repeat, in order, and only while entitled."""

import time
from contextlib import aclosing

import pytest

from app.db.lost_events import skip_lost_numbers
from app.domain.events import Stream
from app.domain.rates import RateLimits
from app.errors import DatabaseUnavailable
from app.schema.execution import limits
from app.schema.root import schema
from app.services import hub, subscriptions
from app.services.reads.events import cursor_at
from app.services.sessions import Caller, open_session
from tests.support.client import Client
from tests.support.event_stream import event_stream
from tests.support.market import bid, fee


@pytest.fixture(autouse=True)
def frequent_checks(monkeypatch):
    monkeypatch.setattr(hub, "CHECK_SECONDS", 0.02)


async def haggle(offer, first, second, rounds):
    for number in range(rounds):
        offer = (
            await (first, second)[number % 2].offer_counter(offer_id=offer, terms=fee(number))
        ).offer
    return offer


async def test_a_subscriber_resumes_from_its_cursor_across_pages(seller, buyer, player):
    async with seller.subscribe() as stream:
        offer = await bid(buyer, player)
        first = await stream.next()
    offer = await haggle(offer, seller, buyer, 60)
    async with seller.subscribe(after=first.cursor) as stream:
        await seller.offer_reject(offer_id=offer, reason="Enough.")
        rest = await stream.until("OFFER_REJECTED")
    assert [first, *rest] == await seller.events("cursor type")
    assert len(rest) == 61


async def test_without_a_cursor_a_subscription_starts_from_now(market, seller, buyer, player):
    offer = await bid(buyer, player)
    async with seller.subscribe(after=None) as stream:
        # Operations on one socket start in order, but nothing tells when this one has begun.
        while not market.platform.hub.subscribers:
            await seller.query("{ viewer { id } }")
        await seller.offer_mark_seen(offer_id=offer)
        assert (await stream.next()).type == "OFFER_SEEN"


async def test_a_subscription_can_follow_one_deal(seller, buyer, rival, player):
    followed, other = await bid(buyer, player), await bid(rival, player)
    async with seller.subscribe("type deal { id }", deal_id=followed.deal.id) as stream:
        await seller.offer_mark_seen(offer_id=other)
        await buyer.offer_withdraw(offer_id=followed)
        assert await stream.next() == {"type": "OFFER_WITHDRAWN", "deal": followed.deal}


async def test_each_event_shows_the_deal_as_it_then_stands(seller, buyer, player):
    async with seller.subscribe("type deal { clubLeg { state } }") as stream:
        offer = await bid(buyer, player)
        assert (await stream.next()).deal.club_leg.state == "SENT"
        await seller.offer_counter(offer_id=offer, terms=fee())
        assert (await stream.next()).deal.club_leg.state == "COUNTERED"


async def test_each_event_shows_what_can_then_be_done(seller, buyer, player):
    fields = "deal { actions clubLeg { actions latestOffer { actions } } }"
    async with seller.subscribe(fields) as stream:
        offer = await bid(buyer, player)
        before = await stream.next()
        await seller.offer_accept(offer_id=offer)
        after = await stream.next()
    assert "ACCEPT" in before.deal.club_leg.latest_offer.actions
    assert "ACCEPT" not in after.deal.club_leg.latest_offer.actions
    assert after == (await seller.events(fields))[-1]


async def test_what_another_server_wrote_arrives_without_a_hint(
    market, monkeypatch, seller, buyer, player
):
    monkeypatch.setattr(market.platform.hub, "wake", lambda parties: None)
    async with seller.subscribe() as stream:
        offer = await bid(buyer, player)
        assert (await stream.next()).type == "OFFER_SENT"
        await buyer.offer_withdraw(offer_id=offer)
        assert (await stream.next()).type == "OFFER_WITHDRAWN"


async def test_a_revoked_key_ends_its_subscription_and_nothing_more_arrives(
    market, seller, buyer, player
):
    made = await seller.api_key_create(name="robot")
    async with Client(market.http, made.token).subscribe() as stream:
        offer = await bid(buyer, player)
        await stream.next()
        await seller.api_key_revoke(id=made.api_key)
        await buyer.offer_withdraw(offer_id=offer)
        ended = await stream.message()
    assert (ended.type, ended.payload[0].extensions.code) == ("error", "UNAUTHENTICATED")


async def test_an_idle_subscription_ends_when_its_credential_expires(
    market, sql, seller, buyer, player
):
    async with seller.subscribe() as stream:
        await bid(buyer, player)
        await stream.next()
        await sql.execute("UPDATE credential SET expires_at = '2020-01-01'")
        assert (await stream.message()).payload[0].extensions.code == "UNAUTHENTICATED"


async def test_an_agent_whose_mandate_ended_gets_nothing_more_of_that_client(
    market, seller, buyer, rival, player, agent, listing
):
    other = await market.person("Other Client", seller)
    proposed = await agent.mandate_propose(
        professional_id=other, agent_id=agent, ends_on="2028-01-01"
    )
    await other.mandate_confirm(id=proposed.mandate)
    start = (await agent.query("{ viewer { eventCursor } }")).viewer.event_cursor
    await bid(buyer, player, listing_id=listing)
    await player.mandate_end(id=agent.mandate)
    async with agent.subscribe("professional { name }", after=start) as stream:
        await bid(rival, player, listing_id=listing)
        await seller.offer_accept(offer_id=await bid(buyer, other))
        assert (await stream.next()).professional.name == "Other Client"


async def test_a_cursor_counts_only_the_partys_own_events(seller, buyer, rival, player):
    await haggle(await bid(buyer, player), seller, buyer, 3)
    await bid(rival, player)
    assert (await rival.events("cursor"))[0] == (await buyer.events("cursor"))[0]


@pytest.mark.parametrize("cursor", ["nonsense", "WyJFVkVOVFMrIixbOTldXQ=="])
async def test_a_cursor_that_was_never_given_out_is_refused(seller, cursor):
    async with seller.subscribe(after=cursor) as stream:
        assert (await stream.message()).payload[0].extensions.code == "INVALID"


async def test_a_subscription_outlasts_a_lost_database_connection(sql, seller, buyer, player):
    async with seller.subscribe() as stream:
        offer = await bid(buyer, player)
        await stream.next()
        await sql.execute(
            """SELECT pg_terminate_backend(pid, 5000) FROM pg_stat_activity
            WHERE application_name = 'mercato' AND datname = current_database()"""
        )
        await buyer.offer_withdraw(offer_id=offer)
        assert (await stream.next()).type == "OFFER_WITHDRAWN"


@pytest.mark.parametrize("statements_first", range(6))
async def test_an_outage_at_any_step_of_an_event_loses_none_of_it(
    market, monkeypatch, seller, buyer, player, statements_first
):
    offer = await bid(buyer, player)
    db, selection = market.platform.db, "type headline offer { id }"
    fetch, refused = db.fetch, []

    async def fetch_until_the_outage(statement, values):
        nonlocal statements_first
        if values.get("party") and str(values["party"]) == seller.id:
            statements_first -= 1
            if statements_first == -1:
                refused.append(statement)
                raise DatabaseUnavailable
        return await fetch(statement, values)

    async with seller.subscribe(selection) as stream:
        await buyer.offer_revise(offer_id=offer, terms=fee(1))
        await stream.next()
        monkeypatch.setattr(db, "fetch", fetch_until_the_outage)
        monkeypatch.setattr(market.platform.hub, "wake", lambda parties: None)
        await buyer.deal_withdraw(deal_id=offer.deal, reason="No.")
        received = await stream.next()
    assert refused
    assert received == (await seller.events(selection))[2]


async def backlog(market, party, selection):
    """The results of a subscription from the party's first event, as the transports get them."""
    session = await open_session(market.platform, Caller(party.token))
    query = f"subscription($after: String) {{ offerUpdates(after: $after) {{ {selection} }} }}"
    return aclosing(await schema.stream(query, {"after": cursor_at(Stream.DEALS, 0)}, session))


async def take(results, count):
    return [await anext(results) for _ in range(count)]


async def test_a_party_holds_only_so_many_subscriptions(market, seller, buyer, player, monkeypatch):
    await bid(buyer, player)
    monkeypatch.setattr(subscriptions, "MAX_SUBSCRIPTIONS", 1)
    monkeypatch.setattr(market.platform, "rate_limits", RateLimits())

    async def fault(party):
        async with await backlog(market, party, "type") as results:
            return [error.extensions["code"] for error in (await anext(results)).errors or ()]

    async with await backlog(market, seller, "type") as held:
        await anext(held)
        assert (await fault(seller), await fault(buyer)) == (["LIMIT_EXCEEDED"], [])
    assert await fault(seller) == []


async def test_a_backlog_costs_no_more_statements_than_one_event(
    market, monkeypatch, seller, buyer, player
):
    fetch, statements = market.platform.db.fetch, []

    async def counted(statement, values):
        statements.extend([statement] * ("party" in values))
        return await fetch(statement, values)

    async def cost(count):
        statements.clear()
        async with await backlog(market, seller, "headline deal { stage }") as results:
            await take(results, count)
        return len(statements)

    offer = await bid(buyer, player)
    monkeypatch.setattr(market.platform.db, "fetch", counted)
    of_one = await cost(1)
    await haggle(offer, seller, buyer, 9)
    assert await cost(10) == of_one


async def test_a_backlog_that_is_too_large_for_one_answer_comes_whole(
    market, monkeypatch, seller, buyer, player
):
    await haggle(await bid(buyer, player), seller, buyer, 9)
    expected = await seller.events("cursor offer { id }")
    async with await backlog(market, seller, "cursor offer { id }") as results:
        monkeypatch.setattr(limits, "MAX_OBJECTS", 5)
        assert [each.data["offerUpdates"] for each in await take(results, 10)] == expected


async def test_a_slow_reader_gets_no_more_of_a_backlog_once_his_key_is_revoked(
    market, monkeypatch, seller, buyer, player
):
    await haggle(await bid(buyer, player), seller, buyer, 2)
    made = await seller.api_key_create(name="robot")
    async with await backlog(market, made, "type") as results:
        assert (await anext(results)).data
        await seller.api_key_revoke(id=made.api_key)
        monkeypatch.setattr(subscriptions, "monotonic", lambda: time.monotonic() + 0.25)
        assert (await anext(results)).errors[0].extensions["code"] == "UNAUTHENTICATED"


async def lose_all_but_one_event(sql):
    await sql.execute("DELETE FROM event WHERE number > 1; UPDATE event_counter SET head = 1")


def is_past_the_end(error):
    return error.extensions.code == "INVALID" and "restore from a backup" in error.message


@pytest.mark.parametrize("events_since", [0, 4])
async def test_a_cursor_from_after_the_backup_is_refused_however_many_events_follow(
    market, sql, seller, buyer, player, events_since
):
    offer = await haggle(await bid(buyer, player), seller, buyer, 2)
    kept, *lost = [event.cursor for event in await seller.events("cursor")]
    feed = (await seller.query("{ activity { pageInfo { endCursor } } }")).activity.page_info
    await lose_all_but_one_event(sql)
    await market.platform.db.transact(lambda tx: skip_lost_numbers(tx, market.platform.clock()))
    fresh = (await seller.query("{ viewer { eventCursor } }")).viewer.event_cursor
    await haggle(offer, seller, buyer, events_since)

    for cursor in lost:
        async with seller.subscribe(after=cursor) as stream:
            assert is_past_the_end((await stream.message()).payload[0])
        paged = await seller.post(f'{{ events(after: "{cursor}") {{ nodes {{ type }} }} }}')
        assert is_past_the_end(paged.errors[0])
    paged = await seller.post(f'{{ activity(after: "{feed.end_cursor}") {{ totalCount }} }}')
    assert is_past_the_end(paged.errors[0])
    await buyer.deal_withdraw(deal_id=offer.deal, reason="No.")
    for cursor in (kept, fresh):
        async with seller.subscribe(after=cursor) as stream:
            assert await stream.next() == (await seller.events("cursor type"))[1]


async def test_an_open_subscription_ends_if_its_events_are_lost_under_it(
    sql, seller, buyer, player
):
    offer = await bid(buyer, player)
    async with seller.subscribe() as stream:
        await buyer.offer_withdraw(offer_id=offer)
        await stream.next()
        await lose_all_but_one_event(sql)
        assert is_past_the_end((await stream.message()).payload[0])


def over_http(party, after=None, **options):
    query = "subscription($after: String) { offerUpdates(after: $after) { type } }"
    return event_stream(party.http, query, token=party.token, variables={"after": after}, **options)


async def test_the_last_event_id_overrides_the_cursor_in_the_request(seller, buyer, player):
    start = (await seller.query("{ viewer { eventCursor } }")).viewer.event_cursor
    offer = await bid(buyer, player)
    async with over_http(seller, start) as stream:
        first = await stream.message()
    await buyer.offer_withdraw(offer_id=offer)
    async with over_http(seller, start, last_event_id=first.id) as stream:
        second = await stream.message()
    received = [{"cursor": each.id, **each.data.data.offer_updates} for each in (first, second)]
    assert received == await seller.events("cursor type")


async def test_a_stream_that_is_lost_before_any_event_resumes_from_its_start(seller, buyer, player):
    offer = await bid(buyer, player)
    async with over_http(seller) as stream:
        start = (await stream.block()).id
    await buyer.offer_withdraw(offer_id=offer)
    async with over_http(seller, last_event_id=start) as stream:
        assert (await stream.message()).data.data.offer_updates.type == "OFFER_WITHDRAWN"


async def test_a_last_event_id_that_is_no_cursor_is_refused(seller):
    async with over_http(seller, last_event_id="nonsense") as stream:
        refusal, end = await stream.rest()
    assert (refusal.data.errors[0].extensions.code, end.event) == ("INVALID", "complete")


async def test_a_revoked_key_ends_its_event_stream(market, seller, buyer, player):
    made = await seller.api_key_create(name="robot")
    async with over_http(Client(market.http, made.token)) as stream:
        await seller.api_key_revoke(id=made.api_key)
        await bid(buyer, player)
        refusal, end = await stream.rest()
    assert (refusal.data.errors[0].extensions.code, end.event) == ("UNAUTHENTICATED", "complete")
