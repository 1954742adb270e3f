"""Gives clubs five webhooks each, and times one server's deliveries to a receiver on loopback."""

import argparse
import asyncio
from collections.abc import AsyncIterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from time import perf_counter
from uuid import UUID

import aiohttp
import asyncpg
import uvloop

from app.cli.server import allow_open_files
from app.db.embedded import embedded_database
from app.db.log import write_events
from app.db.migrate import migrate
from app.domain.events import Event, EventType
from app.domain.webhooks import MAX_WEBHOOKS
from app.domain.words import Leg
from app.services.platform import Platform, open_platform
from benchmarks.command import run_command
from benchmarks.figures import spread
from benchmarks.processes import HOST, Server, mercato_serve, require_linux
from benchmarks.subscribers.client import fee, mutate, open_http
from benchmarks.subscribers.clubs import Club, add_clubs, add_player
from benchmarks.webhooks.receiver import SILENT, Receiver, receiving

_IDLE_SECONDS = 10
_PATIENCE_SECONDS = 600
_ADDING = """
    INSERT INTO webhook
        (id, party_id, seat_id, url, types, language, created_at, secret, deals_read, market_read)
    SELECT gen_random_uuid(), party_id, party_id, $2, $3, 'en', now(), $4, head, 0
    FROM event_counter, generate_series(1, $5) WHERE party_id = ANY($1) AND stream = 'DEALS'"""
_TYPES = [EventType.OFFER_SENT, EventType.OFFER_COUNTERED, EventType.CONTRACT_RECORDED]
Row = tuple[str, str]


@dataclass
class Run:
    server: Server
    platform: Platform
    sql: "asyncpg.Connection[asyncpg.Record]"
    http: aiohttp.ClientSession
    receiver: Receiver

    async def add_webhooks(self, clubs: Sequence[Club], each: int) -> None:
        ids, receiver = [club.id for club in clubs], self.receiver
        await self.sql.execute(_ADDING, ids, receiver.url, _TYPES, receiver.secret, each)
        await self.sql.execute("ANALYZE webhook")

    def cpu_seconds(self) -> tuple[float, float]:
        return self.server.cpu_seconds(), self.server.postgres_cpu_seconds()

    def cpu_since(self, before: tuple[float, float]) -> list[float]:
        return [now - then for now, then in zip(self.cpu_seconds(), before, strict=True)]

    async def idle(self) -> str:
        before = self.cpu_seconds()
        await asyncio.sleep(_IDLE_SECONDS)
        return " + ".join(f"{each / _IDLE_SECONDS:.1%}" for each in self.cpu_since(before))

    async def tell(self, events: Sequence[Event], player: UUID) -> None:
        """From outside the server, whose sweep then finds them."""
        now = self.platform.clock()
        await self.platform.db.transact(lambda tx: write_events(tx, events, player, now))

    async def rate(self, events: Sequence[Event], player: UUID, deliveries: int) -> str:
        await self.tell(events, player)
        first, before = await self.receiver.next(), self.cpu_seconds()
        for _ in range(deliveries - 1):
            last = await self.receiver.next()
        cpu = " + ".join(f"{each / deliveries * 1e3:.2f}" for each in self.cpu_since(before))
        return f"{deliveries / (last - first):,.0f} a second; {cpu} ms of CPU each"

    async def delay(self, offer: str, clubs: list[Club], count: int) -> tuple[str, str]:
        """From sending a counter-offer until the webhooks of both clubs have it."""
        seconds = []
        for number in range(count):
            variables, began = {"offer": offer, "terms": fee(2_000_000 + number)}, perf_counter()
            made = await mutate(self.http, self.server.port, clubs[0].keys[0], "Counter", variables)
            offer = made["id"]
            seconds.append(max([await self.receiver.next(offer) for _ in clubs]) - began)
            clubs.reverse()
        return offer, spread(seconds)


async def _rows(run: Run, count: int, offers: int) -> AsyncIterator[Row]:
    seller, buyer, *others = await add_clubs(run.platform, 2 + count // MAX_WEBHOOKS, keys_each=1)
    player = await add_player(run.platform, seller, Random(1))
    bid = {"player": str(player), "terms": fee(1_000_000)}
    made = await mutate(run.http, run.server.port, buyer.keys[0], "Bid", bid)
    news = Event(EventType.CONTRACT_RECORDED, tuple(club.id for club in others))
    # A server's plans for an empty log last until PostgreSQL next analyses it.
    await run.tell([news] * 10, player)
    await run.sql.execute("ANALYZE event")
    yield "Idle with no webhooks, of a core", await run.idle()
    await run.add_webhooks(others, MAX_WEBHOOKS)
    await run.add_webhooks([seller, buyer], 1)
    yield f"Idle with {count:,}", await run.idle()

    before, turns = run.server.resident_bytes(), [seller, buyer]
    offer, _ = await run.delay(made["id"], turns, 10)
    yield (
        "Memory added by the first deliveries",
        f"{(run.server.resident_bytes() - before) / 1e6:.0f} MB",
    )
    offer, delay = await run.delay(offer, turns, offers)
    yield "From sending an offer to its delivery: median, p99, worst", delay

    sent = Event(EventType.OFFER_SENT, (seller.id,), made["deal"]["id"], made["id"], Leg.CLUB)
    yield (
        f"{count // 2:,} offers to one webhook",
        await run.rate([sent] * (count // 2), player, count // 2),
    )
    yield f"One event to each of {count:,}", await run.rate([news], player, count)

    silent = [club.id for club in others[: len(others) // 25]]
    moving = "UPDATE webhook SET url = url || $2 WHERE party_id = ANY($1)"
    await run.sql.execute(moving, silent, SILENT)
    await run.tell([Event(news.type, tuple(silent))] * 10, player)
    while not run.receiver.kept_waiting:
        await asyncio.sleep(0.01)
    _, delay = await run.delay(offer, turns, offers)
    yield f"The offer's delay as {len(silent) * MAX_WEBHOOKS:,} receivers fall silent", delay
    yield "The server's peak memory", f"{run.server.peak_resident_bytes() / 1e6:.0f} MB"


async def _measure(url: str, server: Server, count: int, offers: int) -> None:
    sql = await asyncpg.connect(url)
    async with (
        asyncio.timeout(_PATIENCE_SECONDS),
        open_platform(url) as platform,
        open_http() as http,
        receiving() as receiver,
    ):
        print("| Case | Figure |\n| --- | --- |")
        async for case, figure in _rows(Run(server, platform, sql, http, receiver), count, offers):
            print(f"| {case} | {figure} |", flush=True)
    await sql.close()


def main(argv: Sequence[str] | None = None) -> None:
    parser = argparse.ArgumentParser(prog="python -m benchmarks.webhooks", description=__doc__)
    parser.add_argument("--webhooks", type=int, default=10_000, help="default 10,000")
    parser.add_argument("--offers", type=int, default=200, help="for each delay (default 200)")
    arguments = parser.parse_args(argv)
    if arguments.webhooks < 125 or arguments.webhooks % MAX_WEBHOOKS or arguments.offers < 2:
        parser.error("it needs 125 webhooks or more, in fives, and 2 offers at least")
    require_linux()
    allow_open_files()
    settings = {"MERCATO_WEBHOOK_RANGES": HOST}
    with TemporaryDirectory() as folder, embedded_database(Path(folder)) as url:
        migrate(url)
        with mercato_serve(Path(folder), settings=settings) as server:
            uvloop.run(_measure(url, server, arguments.webhooks, arguments.offers))


if __name__ == "__main__":
    run_command(main)
