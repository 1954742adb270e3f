"""API keys: named, hashed, read-only, expiring and revocable."""

import asyncio
from datetime import timedelta

from app.services.accounts.credentials import create_admin_key
from tests.api.accounts.steps import (
    is_refused,
    outcome,
    viewer_of,
)
from tests.support.client import Client
from tests.support.market import NEVER_EXISTED, START, bid

TOMORROW = START + timedelta(days=1)


async def key_of(market, maker, name="robot", **options):
    return Client(market.http, (await maker.api_key_create(name=name, **options)).token)


async def test_a_key_is_stored_hashed_and_revoked_by_its_own_seat_alone(market, sql, seller):
    colleague = await market.staff(seller, "OWNER")
    made = await seller.api_key_create(name="robot")
    robot = Client(market.http, made.token)
    assert made.token not in str(await sql.fetch("SELECT * FROM credential"))
    for id in (made.api_key.id, NEVER_EXISTED):
        assert (await colleague.refused.api_key_revoke(id=id)).code == "NOT_FOUND"
    assert not await is_refused(robot)
    assert (await seller.api_key_revoke(id=made.api_key)).token is None
    assert await is_refused(robot)
    assert [key.name for key in (await viewer_of(seller)).api_keys] == ["tests"]


async def test_a_second_admin_key_belongs_to_the_same_seat(market, admin, platform):
    second = await viewer_of(
        Client(market.http, await create_admin_key(platform, "Admin@example.test"))
    )
    assert (second.id, len(second.api_keys)) == ((await viewer_of(admin)).id, 2)


async def test_a_read_only_key_reads_and_follows_but_makes_no_key(market, seller, buyer, player):
    reader = await key_of(market, seller, read_only=True)
    async with reader.subscribe() as stream:
        offer = await bid(buyer, player)
        assert (await stream.next()).type == "OFFER_SENT"
    assert await reader.inbox() == [offer.deal.id]
    assert (await reader.refused.api_key_create(name="stronger")).code == "FORBIDDEN"


async def test_a_key_stops_at_its_instant(market, clock, seller):
    robot = await key_of(market, seller, expires_at=TOMORROW)
    clock.set((TOMORROW - timedelta(milliseconds=1)).isoformat())
    assert not await is_refused(robot)
    clock.set(TOMORROW.isoformat())
    assert await is_refused(robot)
    assert [key.name for key in (await viewer_of(seller)).api_keys] == ["tests"]
    refusal = await seller.refused.api_key_create(name="late", expires_at=TOMORROW)
    assert (refusal.code, refusal.field) == ("INVALID", ["expiresAt"])


async def test_a_key_outlives_the_session_that_made_it_but_not_the_key(market, clock, scout):
    lasting = await key_of(market, scout)
    brief = await key_of(market, scout, expires_at=TOMORROW)
    heirs = [await key_of(market, brief, expires_at=at) for at in (None, "2030-01-01T00:00Z")]
    clock.advance(days=15)
    assert [await is_refused(key) for key in (lasting, *heirs)] == [False, True, True]


async def test_an_expired_keys_subscription_ends_and_nothing_more_arrives(
    market, clock, seller, buyer, player
):
    robot = await key_of(market, seller, expires_at=TOMORROW)
    async with robot.subscribe() as stream:
        offer = await bid(buyer, player)
        await stream.next()
        clock.advance(days=1)
        await buyer.offer_withdraw(offer_id=offer)
        ended = await stream.message()
    assert (ended.type, ended.payload[0].extensions.code) == ("error", "UNAUTHENTICATED")


async def test_a_seat_has_fifty_working_keys_even_if_it_asks_for_more_at_once(clock, scout):
    async def ask(times):
        calls = [outcome(scout, "api_key_create", name="robot") for _ in range(times)]
        return (await asyncio.gather(*calls)).count("OK")

    revoked = await scout.api_key_create(name="revoked")
    await scout.api_key_create(name="expiring", expires_at=TOMORROW)
    assert await ask(55) == 48
    await scout.api_key_revoke(id=revoked.api_key)
    clock.advance(days=1)
    assert await ask(3) == 2
