"""The clubs at work, as the manual tells clients to be: they retry, and they resume."""

import asyncio
from contextlib import aclosing, suppress
from datetime import UTC, datetime
from itertools import count
from random import Random
from typing import Any
from uuid import UUID, uuid4

import aiohttp

from benchmarks.drill.record import Acknowledged, Event, Subscriber
from benchmarks.drill.servers import Fleet, Server
from benchmarks.subscribers.client import CONNECTED, START, TRANSPORTS, Refused, fee, mutate
from benchmarks.subscribers.clubs import Club

_FIRST_MARK = 1_000_000
_LOST = (aiohttp.ClientError, ConnectionError)
_THINKING_SECONDS = 20
# So that a server that has started again gets its share of subscribers.
_CHANCE_OF_MOVING = 0.1


def _unless_an_outage(error: Exception) -> None:
    if isinstance(error, Refused) and error.code != "UNAVAILABLE":
        raise error


class Parties:
    def __init__(self, http: aiohttp.ClientSession, fleet: Fleet, rng: Random) -> None:
        self._http, self._fleet, self._rng = http, fleet, rng
        self.mutations: list[Acknowledged] = []
        self.subscribers: list[Subscriber] = []
        self._marks = count(_FIRST_MARK)
        self._thinking: list[asyncio.Event] = []
        self._answered = asyncio.Event()
        self._deals = self._connected = 0
        self._is_over = False

    async def _pause(self) -> None:
        await asyncio.sleep(self._rng.uniform(0.05, 0.5))

    async def negotiate(self, buyer: Club, seller: Club, player: UUID) -> None:
        self._deals += 1
        offer = await self._send(buyer, seller, "Bid", player=str(player))
        turn, waiting, hurry = seller, buyer, asyncio.Event()
        while True:
            self._thinking.append(hurry)
            with suppress(TimeoutError):
                async with asyncio.timeout(self._rng.uniform(0, _THINKING_SECONDS)):
                    await hurry.wait()
            self._thinking.remove(hurry)
            hurry.clear()
            if self._is_over:
                self._deals -= 1
                return
            # A counter that ran twice would be refused, but a message would be stored twice.
            if self._rng.random() < 0.5:
                await self._send(turn, waiting, "Write", deal=offer["deal"]["id"])
            else:
                offer = await self._send(turn, waiting, "Counter", offer=offer["id"])
                turn, waiting = waiting, turn

    async def _send(self, club: Club, other: Club, operation: str, **variables: Any) -> Any:
        mark, retry_key = next(self._marks), str(uuid4())
        variables |= {"text": str(mark)} if operation == "Write" else {"terms": fee(mark)}
        tries = 0
        while True:
            tries, port, sent_at = tries + 1, self._fleet.any().port, datetime.now(UTC)
            try:
                made = await mutate(self._http, port, club.keys[0], operation, variables, retry_key)
            except (*_LOST, Refused) as error:
                _unless_an_outage(error)
                await self._pause()
                continue
            replayed = datetime.fromisoformat(made["at"]) < sent_at
            self.mutations.append(Acknowledged(mark, made["id"], other.id, tries, replayed))
            self._answered.set()
            return made

    async def rush(self) -> None:
        """Sets a quarter of the deals going, and returns while their answers are coming in."""
        for hurry in self._rng.sample(
            self._thinking, min(len(self._thinking), self._deals // 4 + 2)
        ):
            hurry.set()
        self._answered.clear()
        await self._answered.wait()
        await asyncio.sleep(self._rng.uniform(0, self._deals / 2_000))

    async def recover(self) -> None:
        """Waits until nine in ten deals have their answer, and as many subscribers a server."""
        while len(self._thinking) < 0.9 * self._deals or self._connected < 0.9 * len(
            self.subscribers
        ):
            await asyncio.sleep(0.02)

    async def finish(self) -> None:
        """Ends the negotiations, once each has its answer."""
        self._is_over = True
        while self._deals or self._connected < len(self.subscribers):
            for hurry in self._thinking:
                hurry.set()
            await asyncio.sleep(0.02)

    async def follow(self, club: Club, key: str, transport: str) -> None:
        """Until its server stops gracefully, or none is left."""
        subscriber = Subscriber(club.id, transport)
        self.subscribers.append(subscriber)
        while self._fleet.up and not subscriber.was_told_to_reconnect:
            server, known = self._fleet.any(), len(subscriber.events)
            try:
                await self._listen(subscriber, key, server)
            except (*_LOST, Refused) as error:
                _unless_an_outage(error)
                subscriber.ended_early += server.is_up and len(subscriber.events) > known
                await self._pause()

    async def _listen(self, subscriber: Subscriber, key: str, server: Server) -> None:
        after = subscriber.events[-1].cursor if subscriber.events else START
        source = TRANSPORTS[subscriber.transport](self._http, server.port, key, after)
        async with aclosing(source) as events:
            assert await anext(events) is CONNECTED
            subscriber.connections += 1
            self._connected += 1
            try:
                async for event in events:
                    subject = event["entry"] or event["offer"]
                    subscriber.events.append(
                        Event(event["cursor"], event["type"], event["deal"]["id"], subject["id"])
                    )
                    if not self._is_over and self._rng.random() < _CHANCE_OF_MOVING:
                        return
            finally:
                self._connected -= 1
        subscriber.was_told_to_reconnect = True
