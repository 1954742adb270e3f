"""Wakes this process's subscribers. It holds no events: they are read from the committed log."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from time import monotonic
from uuid import UUID

from sqlalchemy import BigInteger, ClauseElement, and_, bindparam, func, select
from sqlalchemy.dialects.postgresql import ARRAY

from app.db import tables
from app.db.columns import Texts
from app.db.database import Database
from app.db.hints import Hints
from app.db.statements import IDS, as_tuple, statement
from app.domain.events import Stream
from app.domain.parties import Actor
from app.errors import DatabaseUnavailable
from app.policies.accounts import VALID_CREDENTIALS

CHECK_SECONDS = 0.5
# Short statements, so that neither the event loop nor a connection is held for long.
_CHECKED_AT_ONCE = 1_000
# One alert can wake thousands, and requests must not queue for a connection behind them all.
_READING_AT_ONCE = 4
_log = logging.getLogger(__name__)


@dataclass(eq=False, slots=True)
class Watcher:
    actor: Actor
    stream: Stream
    read_up_to: int
    woken: asyncio.Event = field(default_factory=asyncio.Event)
    # The head as the last check found it. A seat that may not read the stream never gets there.
    checked_head: int = 0

    async def wait_out_outage(self) -> None:
        """The next check that reaches the database wakes it, if it is behind."""
        self.checked_head = 0
        await self.woken.wait()


@statement(as_tuple)
def _moved_heads() -> ClauseElement:
    """Each watcher's place and head, where that has moved. A lapsed credential has no head."""
    counter, valid = tables.event_counter, VALID_CREDENTIALS
    arrays = IDS, bindparam("streams", type_=Texts), bindparam("heads", type_=ARRAY(BigInteger))
    columns = func.unnest(*arrays).table_valued("id", "stream", "head", with_ordinality="place")
    watcher = columns.render_derived()
    own = and_(counter.c.party_id == valid.value("party_id"), counter.c.stream == watcher.c.stream)
    head = (
        valid.select(func.coalesce(counter.c.head, 0))
        .outerjoin(counter, own)
        .where(valid.value("credential_id") == watcher.c.id)
        .correlate(watcher)
        .scalar_subquery()
    )
    return select(watcher.c.place, head).where(head.is_distinct_from(watcher.c.head))


class EventHub:
    def __init__(self, db: Database, clock: Callable[[], datetime]) -> None:
        self._db, self._clock = db, clock
        self._watchers: dict[Watcher, None] = {}
        self._by_party: defaultdict[UUID, set[Watcher]] = defaultdict(set)
        self._was_watched = asyncio.Event()
        self._hints = Hints(db, self._wake_here)
        self.reading = asyncio.Semaphore(_READING_AT_ONCE)
        # For background work that starts from this process's own commits.
        self.on_wake: set[Callable[[Collection[UUID]], None]] = set()

    @property
    def subscribers(self) -> int:
        return len(self._watchers)

    def subscribers_of(self, party_id: UUID) -> int:
        return len(self._by_party.get(party_id, ()))

    @contextmanager
    def watch(self, actor: Actor, stream: Stream, read_up_to: int) -> Iterator[Watcher]:
        watcher = Watcher(actor, stream, read_up_to)
        self._watchers[watcher] = None
        self._by_party[actor.party_id].add(watcher)
        self._was_watched.set()
        try:
            yield watcher
        finally:
            del self._watchers[watcher]
            self._by_party[actor.party_id].remove(watcher)
            if not self._by_party[actor.party_id]:
                del self._by_party[actor.party_id]

    def wake(self, parties: Collection[UUID]) -> None:
        """On every server. For after the commit of their events."""
        self._wake_here(parties)
        self._hints.send(parties)
        for listener in self.on_wake:
            listener(parties)

    def _wake_here(self, parties: Iterable[UUID]) -> None:
        for party in parties:
            for watcher in self._by_party.get(party, ()):
                watcher.woken.set()

    async def run(self) -> None:
        async with asyncio.TaskGroup() as tasks:
            tasks.create_task(self._hints.send_forever())
            await self._was_watched.wait()
            tasks.create_task(self._hints.listen_forever())
            tasks.create_task(self._check_forever())

    async def _check_forever(self) -> None:
        """Finds what no hint told of, and credentials that no longer hold."""
        while True:
            began, watchers = monotonic(), list(self._watchers)
            try:
                for at in range(0, len(watchers), _CHECKED_AT_ONCE):
                    await self._check(watchers[at : at + _CHECKED_AT_ONCE])
            except DatabaseUnavailable as outage:
                _log.warning("%s", outage)
            except Exception:
                _log.exception("Checking for new events failed.")
            del watchers
            await asyncio.sleep(max(began + CHECK_SECONDS - monotonic(), CHECK_SECONDS / 2))

    async def _check(self, watchers: list[Watcher]) -> None:
        values = {
            "ids": [each.actor.credential_id for each in watchers],
            "streams": [each.stream for each in watchers],
            "heads": [max(each.checked_head, each.read_up_to) for each in watchers],
            "now": self._clock(),
        }
        for place, head in await self._db.fetch(_moved_heads(), values):
            watcher = watchers[place - 1]
            watcher.checked_head = head or 0
            if head != watcher.read_up_to:
                watcher.woken.set()
