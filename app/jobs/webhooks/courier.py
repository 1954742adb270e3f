"""Giving each webhook with something to send its turn, so that none waits for another."""

import asyncio
import logging
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from itertools import islice
from time import monotonic
from typing import TYPE_CHECKING, Any
from uuid import UUID

from app import metrics
from app.domain.webhooks import Attempt
from app.errors import DatabaseUnavailable
from app.jobs.webhooks.leases import Lease, release, take_leases
from app.jobs.webhooks.messages import next_messages
from app.jobs.webhooks.queueing import parties_behind, queue_deliveries
from app.services.platform import Platform
from app.services.reads.webhooks import DeliveryRow

if TYPE_CHECKING:
    from app.jobs.webhooks.posting import Poster

# A server hears of its own commits. The sweep finds those of one that died, or of a command.
_SWEEP_SECONDS = 5
_TICK_SECONDS = 1
_GATHER_SECONDS = 0.02
_PARTIES_AT_ONCE = 100
_CONNECTIONS = 2
# What was read for a turn is read again after this long, under the authority that then holds.
_FRESH_SECONDS = 0.5
# After a turn that is slower, or fails, a webhook is ailing until it has a good one.
_SLOW_SECONDS = 1
# For turns that wait for the database. One that waits for its receiver takes none.
_PLACES = 50
_MOST_TURNS, _MOST_AILING_TURNS = 1_000, 200
_CLOSING_SECONDS = 2
_log = logging.getLogger(__name__)


@contextmanager
def _logging_failures() -> Iterator[None]:
    try:
        yield
    except DatabaseUnavailable as outage:
        metrics.job_rounds.labels("webhooks", "failed").inc()
        _log.warning("%s", outage)
    except Exception:
        metrics.job_rounds.labels("webhooks", "failed").inc()
        _log.exception("Sending to webhooks failed.")


class Courier:
    def __init__(self, platform: Platform) -> None:
        self._platform = platform
        self._told: dict[UUID, None] = {}
        self._sweep_at = self._look_at = 0.0
        self._woken = asyncio.Event()
        self._database = asyncio.Semaphore(_CONNECTIONS)
        # By whether the webhook is ailing.
        self._turns: dict[bool, set[asyncio.Task[None]]] = {False: set(), True: set()}
        self._awaiting_answers: set[asyncio.Task[Any]] = set()
        self._is_closing = False
        self._poster: Poster | None = None

    async def run(self) -> None:
        self._platform.hub.on_wake.add(self._hear)
        try:
            while True:
                self._woken.clear()
                with _logging_failures():
                    await self._round()
                await asyncio.sleep(_GATHER_SECONDS)
                with suppress(TimeoutError):
                    async with asyncio.timeout(_TICK_SECONDS):
                        await self._woken.wait()
        finally:
            self._platform.hub.on_wake.remove(self._hear)
            await self.close()

    def _hear(self, parties: Collection[UUID]) -> None:
        if parties:
            self._told.update(dict.fromkeys(parties))
            self._woken.set()

    async def _round(self) -> None:
        if monotonic() >= self._sweep_at:
            self._sweep_at = monotonic() + _SWEEP_SECONDS
            await self.sweep()
        if await self.queue() or monotonic() >= self._look_at:
            self._look_at = monotonic() + _TICK_SECONDS
            await self.start_turns()

    async def sweep(self) -> None:
        self._hear(await parties_behind(self._platform))

    async def queue(self) -> bool:
        parties = list(islice(self._told, _PARTIES_AT_ONCE))
        for party in parties:
            del self._told[party]
        moved = await queue_deliveries(self._platform, parties) if parties else []
        self._hear(moved)
        if self._told:
            self._woken.set()
        return bool(moved)

    def _room(self, *, ailing: bool) -> int:
        turns = self._turns[ailing]
        most = _MOST_AILING_TURNS if ailing else _MOST_TURNS
        return min(_PLACES - len(turns - self._awaiting_answers), most - len(turns))

    def _look_again(self) -> None:
        self._look_at = 0.0
        self._woken.set()

    async def start_turns(self) -> None:
        for ailing, turns in self._turns.items():
            room = self._room(ailing=ailing)
            leases = await take_leases(self._platform, room, ailing=ailing) if room > 0 else []
            if leases and self._poster is None:
                posting = await asyncio.to_thread(import_module, "app.jobs.webhooks.posting")
                self._poster = posting.Poster(self._platform.webhook_ranges)
            for lease in leases:
                turn = asyncio.create_task(self._turn(lease))
                turns.add(turn)
                turn.add_done_callback(turns.remove)

    async def _turn(self, lease: Lease) -> None:
        with _logging_failures():
            await self._send(lease)
        self._look_again()
        # What was committed meanwhile may have found the webhook's row locked.
        self._hear([lease.party_id])

    async def _send(self, lease: Lease) -> None:
        assert self._poster
        tried: list[tuple[DeliveryRow, Attempt]] = []
        async with self._database:
            read_at = monotonic()
            messages = await next_messages(self._platform, lease)
        sent_at, turn = monotonic(), asyncio.current_task()
        assert turn
        self._awaiting_answers.add(turn)
        self._look_again()
        try:
            for message in [] if self._is_closing else messages:
                status, fault = await self._poster.post(message)
                tried.append((message.delivery, Attempt(self._platform.clock(), status, fault)))
                if fault or monotonic() - read_at > _FRESH_SECONDS:
                    break
        finally:
            # Also at a shutdown, so that what was sent is not sent again and the lease is free.
            self._awaiting_answers.discard(turn)
            was_slow = monotonic() - sent_at > _SLOW_SECONDS
            async with self._database:
                await release(self._platform, lease, tried, was_slow=was_slow)

    @property
    def turns(self) -> list[asyncio.Task[None]]:
        return [turn for turns in self._turns.values() for turn in turns]

    async def close(self) -> None:
        self._is_closing = True
        for turn in self._awaiting_answers:
            turn.cancel()
        with suppress(TimeoutError):
            async with asyncio.timeout(_CLOSING_SECONDS):
                await asyncio.gather(*self.turns, return_exceptions=True)
        if self._poster:
            await self._poster.close()
