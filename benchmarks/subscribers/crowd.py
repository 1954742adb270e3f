"""The subscribers of one server, and the offers that are timed on their way to them."""

import asyncio
from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass
from time import perf_counter
from uuid import UUID

import aiohttp

from benchmarks.answers import WrongAnswer, expect
from benchmarks.subscribers.client import CONNECTED, START, TRANSPORTS, Refused, fee, mutate
from benchmarks.subscribers.clubs import Club

_CONNECTING_AT_ONCE = 50


@dataclass(frozen=True)
class OpenOffer:
    id: str
    sender: Club
    receiver: Club


class Crowd:
    def __init__(self, http: aiohttp.ClientSession, port: int, transport: str) -> None:
        self._http, self._port, self._follow = http, port, TRANSPORTS[transport]
        self._endings: dict[UUID, asyncio.Task[str]] = {}
        self._awaited: dict[tuple[UUID, str], asyncio.Future[float]] = {}
        self._offers = 0

    async def join(self, clubs: Sequence[Club], tasks: asyncio.TaskGroup) -> None:
        door = asyncio.Semaphore(_CONNECTING_AT_ONCE)
        for club in clubs:
            await door.acquire()
            self._endings[club.id] = tasks.create_task(self._listen(club, door))
        for _ in range(_CONNECTING_AT_ONCE):
            await door.acquire()

    async def _listen(self, club: Club, door: asyncio.Semaphore) -> str:
        try:
            async for event in self._follow(self._http, self._port, club.keys[0], START):
                if event is CONNECTED:
                    door.release()
                else:
                    self._arrival(club, event["offer"]["id"]).set_result(perf_counter())
        except Refused as refusal:
            if refusal.code == "UNAUTHENTICATED":
                return refusal.code
            raise
        raise WrongAnswer("the server stopped")

    def _arrival(self, club: Club, offer_id: str) -> asyncio.Future[float]:
        return self._awaited.setdefault((club.id, offer_id), asyncio.Future())

    async def bid(self, buyer: Club, seller: Club, player: UUID) -> OpenOffer:
        variables = {"player": str(player), "terms": fee(1_000_000)}
        made = await mutate(self._http, self._port, buyer.keys[0], "Bid", variables)
        await self._arrival(seller, made["id"])
        return OpenOffer(made["id"], buyer, seller)

    async def counter(self, offers: deque[OpenOffer], port: int) -> float:
        """The seconds from sending the request until the other club has the offer."""
        offer, self._offers = offers.popleft(), self._offers + 1
        variables = {"offer": offer.id, "terms": fee(1_000_000 + self._offers)}
        sent_at = perf_counter()
        made = await mutate(self._http, port, offer.receiver.keys[0], "Counter", variables)
        offers.append(OpenOffer(made["id"], offer.receiver, offer.sender))
        return await self._arrival(offer.sender, made["id"]) - sent_at

    async def expect_to_end(self, clubs: Sequence[Club]) -> None:
        """Only a subscription that was still running is told that its key has been revoked."""
        endings = await asyncio.gather(*(self._endings[club.id] for club in clubs))
        expect("endings", set(endings), {"UNAUTHENTICATED"})
