"""A webhook is told what its seat would be at that moment, and ends with the seat."""

import asyncio

from app.jobs.alerts import send_alerts
from tests.api.accounts.steps import NEW_PASSWORD, reset_token
from tests.api.needs.steps import seek
from tests.api.webhooks.receiving import URL, answer, hook, log, say, webhooks
from tests.support.client import Client
from tests.support.market import PASSWORD, accept_both_legs, bid, personal_offer


async def test_a_party_keeps_five_and_only_its_owners_see_them(market, seller, buyer):
    tries = await asyncio.gather(*(seller.attempt("webhook_create", url=URL) for _ in range(7)))
    refusals = [error.message for each in tries for error in each.errors]
    assert refusals == ["A party has 5 webhooks at most; delete one first."] * 2
    assert await webhooks(buyer) == await webhooks(await market.staff(seller, "NEGOTIATOR")) == []
    first = (await webhooks(seller))[0]
    assert (await seller.refused.webhook_update(id=first, types=[])).field == ["types"]
    await seller.webhook_delete(id=first)

    key = await seller.api_key_create(name="for a week", expires_at="2027-01-17T00:00Z")
    refusal = await Client(market.http, key.token).refused.webhook_create(url=URL)
    assert "outlive this key" in refusal.message
    assert (await seller.under("once").webhook_create(url=URL)).secret.startswith("whsec_")
    assert (await seller.under("once").webhook_create(url=URL)).secret is None


async def test_it_holds_the_ids_that_a_query_would_show_and_no_others(
    seller, buyer, player, receiver, courier
):
    parties = {"/seller": seller, "/buyer": buyer, "/player": player}
    for path, party in parties.items():
        await hook(party, receiver.url + path)
    earlier = {path: len(await party.events()) for path, party in parties.items()}
    personal = await accept_both_legs(seller, buyer, player)
    await say(buyer, personal.deal)
    await courier.finish()
    for path, party in parties.items():
        events = (await party.events("type headline offer { id } entry { id }"))[earlier[path] :]
        shown = [
            (e.type, e.headline, e.offer and e.offer.id, e.entry and e.entry.id) for e in events
        ]
        sent = [(each.json.type, each.json.data) for each in receiver.at(path)]
        assert [(type, d.headline, d.offer_id, d.entry_id) for type, d in sent] == shown != []
    assert not any(personal.id.encode() in each.body for each in receiver.at("/seller"))


async def test_a_retry_and_the_log_end_with_the_mandate(
    seller, buyer, player, agent, receiver, courier, clock
):
    webhook = await hook(agent, receiver.url, "OFFER_SENT")
    receiver.answers["/"] = answer(500)
    offer = await bid(buyer, player)
    await seller.offer_accept(offer_id=offer)
    await personal_offer(buyer, offer.deal)
    await courier.finish()
    (waiting,) = await log(agent, webhook)

    await player.mandate_end(id=agent.mandate)
    assert await log(agent, webhook) == []
    assert (await agent.refused.webhook_replay(delivery_id=waiting)).code == "NOT_FOUND"
    clock.advance(minutes=1)
    await courier.finish()
    assert len(receiver.requests) == 1


async def test_the_logs_total_leaves_out_a_withheld_alert_and_nothing_beside_it(
    platform, seller, buyer, rival, player, listing, receiver, courier
):
    """The alert and the first bid have the same number, each in its own stream."""
    await send_alerts(platform)
    everything, bids = (
        await hook(seller, receiver.url),
        await hook(seller, receiver.url, "OFFER_SENT"),
    )
    await seek(rival)
    await send_alerts(platform)
    await bid(buyer, player)
    await bid(rival, player)
    await courier.finish()
    assert len(await log(seller, everything)) == 3
    await seller.listing_withdraw(id=listing)
    for state, count in ((None, 2), ("DELIVERED", 2), ("FAILED", 0)):
        assert (
            len(await log(seller, everything, state))
            == len(await log(seller, bids, state))
            == count
        )
    assert await log(buyer, everything) == []


async def test_it_stops_with_the_seat_that_last_changed_it_until_an_owner_takes_it_over(
    market, sql, seller, buyer, deal, receiver, courier
):
    leaver = await market.staff(seller, "OWNER")
    webhook = await hook(seller, receiver.url, "MESSAGE_SENT")
    await leaver.webhook_update(id=webhook, url=f"{receiver.url}/his-own")
    await seller.seat_remove(seat_id=await leaver.seat_id())
    assert (await webhooks(seller))[0].stopped == "SEAT_ENDED"
    await sql.execute("DELETE FROM outbox")
    await say(buyer, deal)
    await courier.finish()
    assert await sql.fetchval("SELECT count(*) FROM outbox") == 1

    await seller.webhook_update(id=webhook, url=f"{receiver.url}/ours")
    await courier.finish()
    assert receiver.requests == []
    await seller.webhook_switch(id=webhook, enabled=True)
    await courier.finish()
    assert [each.path for each in receiver.requests] == ["/ours"]


async def test_a_password_reset_switches_off_what_a_thief_could_have_made(market, sql, seller):
    colleague = await market.staff(seller, "OWNER")
    await hook(seller, URL)
    await hook(colleague, URL)
    email = (await seller.query("{ viewer { email } }")).viewer.email
    token = await reset_token(market, sql, email)
    await market.anonymous.password_reset(token=token, password=NEW_PASSWORD)
    assert [each.stopped for each in await webhooks(colleague)] == ["PASSWORD_RESET", None]


async def test_it_stops_with_the_key_that_last_changed_it_but_not_with_a_session(
    market, sql, seller, buyer, deal, receiver, courier
):
    signed_in = await market.anonymous.sign_in(email="user0@example.test", password=PASSWORD)
    in_session = Client(market.http, signed_in.token)
    leaked, retired = [await seller.api_key_create(name=name) for name in ("leaked", "retired")]
    with_leaked, with_retired = (Client(market.http, key.token) for key in (leaked, retired))
    await hook(with_leaked, f"{receiver.url}/made")
    moved = await hook(seller, receiver.url)
    await with_leaked.webhook_update(id=moved, url=f"{receiver.url}/moved")
    await hook(with_retired, f"{receiver.url}/retired")
    await hook(in_session, f"{receiver.url}/kept")
    await sql.execute("DELETE FROM outbox")

    await seller.api_key_revoke(id=leaked.api_key)
    await with_retired.sign_out()
    await in_session.sign_out()
    await say(buyer, deal)
    await courier.finish()
    assert [each.path for each in receiver.requests] == ["/kept"]
    assert [each.stopped for each in await webhooks(seller)] == ["KEY_REVOKED"] * 3 + [None]
    assert await sql.fetchval("SELECT count(*) FROM outbox WHERE body LIKE '%API key%'") == 3

    await seller.webhook_switch(id=moved, enabled=True)
    await seller.api_key_revoke(id=leaked.api_key)
    await courier.finish()
    assert [each.path for each in receiver.requests] == ["/kept", "/moved"]
