"""Every event reaches the receiver, signed, through failures on either side."""

import asyncio
from datetime import timedelta

import pytest
from standardwebhooks import WebhookVerificationError

from app.db.log import write_events
from app.domain.events import Event, EventType
from app.domain.webhooks import RETRY_AFTER
from app.jobs import runner
from app.jobs.alerts import send_alerts
from app.jobs.tidying import tidy
from app.jobs.webhooks import courier as couriers
from app.jobs.webhooks import leases, posting
from app.services import commands
from tests.api.needs.steps import save
from tests.api.webhooks.receiving import SteppedCourier, answer, hook, log, say, webhooks
from tests.support.market import bid, fee


async def exhaust(courier, clock, deliveries):
    for _ in range((len(RETRY_AFTER) + 1) * deliveries):
        await courier.finish()
        clock.advance(hours=7)


async def test_an_offer_arrives_signed_and_without_its_terms(
    seller, buyer, player, receiver, courier, clock
):
    webhook = await hook(seller, f"{receiver.url}/in?a=b", "OFFER_SENT")
    offer = await bid(buyer, player, fee(12_345_678))
    await say(buyer, offer.deal)
    await courier.finish()

    (request,), (event, *_) = receiver.requests, await seller.events("cursor at headline")
    assert request.verify(webhook.secret) == {
        "type": "OFFER_SENT",
        "timestamp": event.at,
        "data": {
            "webhookId": webhook.id,
            "stream": "DEALS",
            "cursor": event.cursor,
            "headline": event.headline,
            "professionalId": player.id,
            "dealId": offer.deal.id,
            "leg": "CLUB",
            "offerId": offer.id,
            **dict.fromkeys(("entryId", "applicationId", "listingId", "needId")),
        },
    }
    assert (request.path, request.headers["content-type"]) == ("/in?a=b", "application/json")
    (logged,) = await log(seller, webhook)
    assert (logged.id, logged.state, logged.status) == (request.id, "DELIVERED", 200)

    await seller.webhook_replay(delivery_id=logged)
    new = (await seller.webhook_secret_rotate(id=webhook)).secret
    await courier.finish()
    again = receiver.requests[1]
    assert (again.id, again.body) == (request.id, request.body)
    assert again.verify(new) == again.verify(webhook.secret)

    clock.advance(hours=24)
    await seller.webhook_replay(delivery_id=logged)
    await courier.finish()
    assert receiver.requests[2].verify(new)
    with pytest.raises(WebhookVerificationError):
        receiver.requests[2].verify(webhook.secret)

    for days, kept in ((29, 1), (1, 0)):
        clock.advance(days=days)
        await tidy(courier._platform)
        assert len(await log(seller, webhook)) == kept


async def test_a_running_server_sends_alerts_too_and_only_what_follows_the_webhook(
    platform, seller, buyer, player, deal, receiver, courier
):
    await say(seller, deal)
    await hook(buyer, receiver.url, "LISTING_MATCHED", "MESSAGE_SENT")
    await save(buyer)
    running = asyncio.create_task(courier.run())
    listing = (await seller.listing_publish(professional_id=player)).listing
    await send_alerts(platform)
    await receiver.until(1)
    running.cancel()
    await asyncio.wait([running])
    (data,) = (each.json.data for each in receiver.requests)
    assert (data.stream, data.listing_id) == ("MARKET", listing.id)


async def test_a_mutation_that_rolls_back_sends_nothing(
    seller, buyer, player, receiver, courier, monkeypatch, caplog
):
    write = commands._write

    async def write_and_fail(*arguments, **options):
        assert await write(*arguments, **options)
        await courier.finish()
        raise RuntimeError

    webhook = await hook(seller, receiver.url)
    with monkeypatch.context() as patch, caplog.at_level("CRITICAL"):
        patch.setattr(commands, "_write", write_and_fail)
        with pytest.raises(AssertionError):
            await bid(buyer, player)
    await courier.finish()
    assert (receiver.requests, await log(seller, webhook)) == ([], [])
    await bid(buyer, player)
    await courier.finish()
    assert receiver.types() == await seller.told() != []


async def test_a_failure_is_retried_ever_later_and_holds_up_no_newer_event(
    seller, buyer, deal, receiver, courier, clock
):
    webhook = await hook(seller, receiver.url, "MESSAGE_SENT")
    receiver.answers["/"] = answer(500)
    await say(buyer, deal)
    for tries, wait in enumerate(RETRY_AFTER, 1):
        await courier.finish()
        clock.now += wait - timedelta(seconds=1)
        await courier.finish()
        assert len(receiver.requests) == tries
        clock.advance(seconds=1)
    await exhaust(courier, clock, 1)
    (failed,) = await log(seller, webhook)
    assert (failed.state, failed.attempts, failed.fault) == ("FAILED", 8, "REJECTED")
    assert [each.id for each in receiver.requests] == [failed.id] * 8
    assert (await webhooks(seller))[0].failures == 1

    await say(buyer, deal, 2)
    await courier.finish()
    receiver.answers.clear()
    clock.advance(seconds=1)
    await courier.finish()
    states = [each.state for each in await log(seller, webhook)]
    assert states == ["DELIVERED", "PENDING", "FAILED"]
    assert await log(seller, webhook, "FAILED") == [failed]
    assert (await webhooks(seller))[0].failures == 0


async def test_five_failures_switch_it_off_and_nothing_is_lost(
    platform, sql, seller, buyer, deal, receiver, courier, clock, monkeypatch
):
    monkeypatch.setattr("app.domain.webhooks.RETRY_AFTER", ())
    webhook = await hook(seller, f"{receiver.url}/token", "MESSAGE_SENT")
    receiver.answers["/token"] = answer(503)
    await sql.execute("DELETE FROM outbox")
    await say(buyer, deal, 6)
    await exhaust(courier, clock, 1)
    (shown,) = await webhooks(seller)
    assert (shown.enabled, shown.stopped, len(receiver.requests)) == (False, "FAILING", 5)
    (mail,) = await sql.fetch("SELECT address, body FROM outbox")
    assert mail["address"] == (await seller.query("{ viewer { email } }")).viewer.email
    assert "127.0.0.1" in mail["body"] and "token" not in mail["body"]

    await say(buyer, deal)
    clock.advance(days=90)
    await tidy(platform)
    await courier.finish()
    assert len(receiver.requests) == 5
    await seller.webhook_update(id=webhook, url=f"{receiver.url}/new")
    await seller.webhook_switch(id=webhook, enabled=True)
    await courier.finish()
    told = [e.cursor for e in await seller.events("type cursor") if e.type == "MESSAGE_SENT"]
    assert [each.json.data.cursor for each in receiver.at("/new")] == told
    assert len(told) == 7


async def test_three_servers_send_a_backlog_once_and_in_order_across_a_jump_in_numbers(
    platform, sql, seller, player, receiver, courier, clock
):
    webhook = await hook(seller, receiver.url)
    news = [Event(EventType.CONTRACT_RECORDED, (seller.id,))] * 60
    for _ in range(2):
        await platform.db.transact(lambda tx: write_events(tx, news, player.id, clock()))
        await sql.execute("UPDATE event_counter SET head = head + 1000000")
    others = [SteppedCourier(platform) for _ in range(2)]
    await asyncio.gather(*(each.finish() for each in (courier, *others)))
    await asyncio.gather(*(each.close() for each in others))
    told = [each.cursor for each in await seller.events("cursor")][-120:]
    assert [each.json.data.cursor for each in receiver.requests] == told

    query = """query($id: ID!, $after: String) { webhookDeliveries(id: $id, after: $after) {
        nodes { id } pageInfo { endCursor } } }"""
    listed, after = [], None
    for _ in range(3):
        page = (await seller.query(query, id=webhook.id, after=after)).webhook_deliveries
        listed, after = listed + [each.id for each in page.nodes], page.page_info.end_cursor
    assert listed == [each.id for each in reversed(receiver.requests)]


async def test_a_server_that_stops_dead_in_a_delivery_is_relieved_and_undoes_nothing(
    platform, seller, buyer, deal, receiver, courier, clock
):
    webhook = await hook(seller, receiver.url, "MESSAGE_SENT")
    await say(buyer, deal)
    receiver.answers["/"], stuck = None, SteppedCourier(platform)
    turns = await stuck.start()
    await receiver.until(1)
    receiver.answers.clear()
    await courier.finish()
    assert len(receiver.requests) == 1

    clock.now += leases.LEASE
    await courier.finish()
    receiver.stop()
    await asyncio.gather(*turns)
    await stuck.close()
    (logged,) = await log(seller, webhook)
    assert [each.id for each in receiver.requests] == [logged.id] * 2
    assert (logged.state, logged.attempts) == ("DELIVERED", 1)


async def test_silent_receivers_hold_no_connection_and_no_place(
    platform, sql, seller, buyer, deal, receiver, courier, monkeypatch
):
    monkeypatch.setattr(couriers, "_PLACES", 3)
    receiver.answers["/silent"] = None
    for _ in range(3):
        await hook(seller, f"{receiver.url}/silent", "MESSAGE_SENT")
    await say(buyer, deal)
    await courier.start()
    await receiver.until(3)
    busy = """SELECT count(*) FROM pg_stat_activity WHERE datname = current_database()
        AND state LIKE 'idle in%'"""
    assert await sql.fetchval(busy) == 0

    await hook(buyer, f"{receiver.url}/quick", "MESSAGE_SENT")
    await say(seller, deal)
    await courier.start()
    await receiver.until(1, "/quick")
    assert len(receiver.at("/silent")) == 3


async def test_the_jobs_stop_only_once_a_waiting_request_has_given_back_its_lease(
    platform, sql, seller, buyer, deal, receiver, monkeypatch
):
    monkeypatch.setattr(runner, "jobs", lambda *_: [runner.Job("idle", asyncio.Event().wait, 1)])
    receiver.answers["/"] = None
    await hook(seller, receiver.url, "MESSAGE_SENT")
    running = asyncio.create_task(runner.run_jobs(platform, None))
    await say(buyer, deal)
    await receiver.until(1)
    running.cancel()
    await asyncio.wait([running])
    assert await sql.fetchval("SELECT count(lease) FROM webhook") == 0


async def test_a_bad_answer_is_cut_short_and_shown_by_its_status_alone(
    seller, buyer, deal, receiver, courier, monkeypatch
):
    monkeypatch.setenv("HTTP_PROXY", receiver.url)
    endless = b"HTTP/1.1 200 X\r\nContent-Length: 1000000000000\r\n\r\n" + b"x" * 100_000
    cases = {
        "/redirect": (answer(307, f"Location: {receiver.url}/there"), 307, "REJECTED"),
        "/endless": (endless, 200, None),
        "/headers": (answer(200, *(f"X-{n}: y" for n in range(500))), None, "BAD_RESPONSE"),
        "/garbage": (b"220 mail.internal ready\r\n\r\n", None, "BAD_RESPONSE"),
    }
    made = {path: await hook(seller, receiver.url + path, "MESSAGE_SENT") for path in cases}
    receiver.answers = {path: case[0] for path, case in cases.items()}
    await say(buyer, deal)
    await courier.finish()
    for path, (_, status, fault) in cases.items():
        (logged,) = await log(seller, made[path])
        assert (logged.status, logged.fault) == (status, fault), path
    assert sorted(each.path for each in receiver.requests) == sorted(cases)

    monkeypatch.setattr(posting, "TIMEOUT_SECONDS", 0.05)
    receiver.answers["/silent"] = None
    silent = await hook(buyer, f"{receiver.url}/silent", "MESSAGE_SENT")
    await say(seller, deal)
    await courier.finish()
    assert [each.fault for each in await log(buyer, silent)] == ["TIMED_OUT"]
