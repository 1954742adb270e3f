"""Waking subscribers: by a hint from any server, and else by the check."""

import asyncio
from contextlib import ExitStack, suppress
from uuid import UUID, uuid4

import pytest

from app.db import hints
from app.domain.events import Stream
from app.domain.parties import Actor, Role
from app.services import hub
from app.services.platform import open_platform
from app.services.sessions import Caller, open_session
from tests.support.market import bid

LISTENERS = f"""FROM pg_stat_activity WHERE datname = current_database()
    AND application_name = '{hints.LISTENER_NAME}'"""


@pytest.fixture
async def other(platform, database_url, monkeypatch):
    """A second server's hub, which only a hint can wake."""

    async def never():
        await asyncio.Event().wait()

    async with open_platform(database_url) as second:
        monkeypatch.setattr(second.hub, "_check_forever", never)
        yield second.hub


def anyone():
    return Actor(uuid4(), uuid4(), Role.OWNER, uuid4())


async def hint_until_heard(platform, watcher):
    watcher.woken.clear()
    async with asyncio.timeout(20):
        while not watcher.woken.is_set():
            platform.hub.wake([watcher.actor.party_id])
            with suppress(TimeoutError):
                await asyncio.wait_for(watcher.woken.wait(), 0.02)


async def test_a_command_wakes_only_its_own_parties_on_another_server(
    platform, other, seller, buyer, player
):
    told = Actor(uuid4(), uuid4(), Role.OWNER, UUID(seller.id))
    with (
        other.watch(anyone(), Stream.DEALS, 0) as probe,
        other.watch(anyone(), Stream.DEALS, 0) as bystander,
        other.watch(told, Stream.DEALS, 0) as watcher,
    ):
        await hint_until_heard(platform, probe)
        watcher.woken.clear()
        await bid(buyer, player)
        await asyncio.wait_for(watcher.woken.wait(), 20)
        assert not bystander.woken.is_set()


async def test_more_parties_than_one_payload_holds_are_all_woken(platform, other):
    with ExitStack() as stack:
        first, *rest = (
            stack.enter_context(other.watch(anyone(), Stream.DEALS, 0)) for _ in range(500)
        )
        await hint_until_heard(platform, first)
        platform.hub.wake([each.actor.party_id for each in rest])
        async with asyncio.timeout(20):
            for watcher in rest:
                await watcher.woken.wait()
        assert other.subscribers == 500
    assert other.subscribers == 0


async def test_the_listening_connection_comes_back(platform, other, sql, monkeypatch):
    monkeypatch.setattr(hints, "_RECONNECT_SECONDS", 0.01)
    with other.watch(anyone(), Stream.DEALS, 0) as watcher:
        await hint_until_heard(platform, watcher)
        assert await sql.fetchval(f"SELECT bool_and(pg_terminate_backend(pid, 5000)) {LISTENERS}")
        await hint_until_heard(platform, watcher)


async def test_the_check_wakes_only_those_whose_head_moved_or_whose_key_lapsed(
    platform, sql, seller, buyer, rival, player
):
    checker = hub.EventHub(platform.db, platform.clock)
    actors = [(await open_session(platform, Caller(c.token))).actor for c in (seller, rival)]
    watchers = [hub.Watcher(actor, stream, 0) for actor in actors for stream in Stream]

    async def woken():
        for each in watchers:
            each.woken.clear()
        await checker._check(watchers)
        return [(str(each.actor.party_id), each.stream) for each in watchers if each.woken.is_set()]

    assert await woken() == []
    await bid(buyer, player)
    assert await woken() == [(seller.id, Stream.DEALS)]
    # Once: a seat that may not read the stream never catches up.
    assert await woken() == []
    # The log went back to what the last check saw, after a hint had let the watcher read on.
    watchers[0].read_up_to = 2
    assert await woken() == [(seller.id, Stream.DEALS)]
    watchers[0].read_up_to = 1
    await sql.execute("UPDATE seat SET removed_at = now() WHERE id = $1", actors[1].seat_id)
    assert await woken() == [(rival.id, stream) for stream in Stream]
