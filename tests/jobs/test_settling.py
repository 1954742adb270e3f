"""The job that stores what the clock has changed always comes to an end."""

import asyncio

from tests.support.market import bid

STILL_DUE = "SELECT count(*) FROM deal WHERE due_at <= $1"


async def settle(market):
    async with asyncio.timeout(20):
        await market.settle()


async def test_a_closed_deal_that_was_woken_is_put_back_to_rest(market, buyer, clock, sql):
    outsider = await market.shadow_club("Outsider")
    offer = await bid(buyer, await market.record("Noel Varga", outsider))
    await buyer.deal_withdraw(deal_id=offer.deal, reason="Too slow.")
    await market.join(outsider)
    assert await sql.fetchval(STILL_DUE, clock.now) == 1
    await settle(market)
    assert await sql.fetchval(STILL_DUE, clock.now) == 0


async def test_a_deal_that_stays_due_is_tried_once_a_round(
    market, buyer, player, clock, monkeypatch
):
    tries = []

    async def leave_it(platform, professional_id, due):
        tries.append(str(professional_id))

    await bid(buyer, player)
    clock.advance(days=8)
    monkeypatch.setattr("app.jobs.deals.settle_person", leave_it)
    await settle(market)
    assert tries == [player.id]
