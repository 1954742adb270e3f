"""Wakes this process's subscribers. It holds no events: they are read from the committed log."""

import asyncio
import logging
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import datetime
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db import tables
from app.db.database import Database
from app.db.statements import among, as_tuple, statement
from app.domain.events import Stream
from app.domain.parties import Actor
from app.errors import DatabaseUnavailable
from app.policies.accounts import VALID_CREDENTIALS

_POLL_SECONDS = 0.5
_log = logging.getLogger(__name__)


@dataclass(eq=False, slots=True)
class Watcher:
    actor: Actor
    stream: Stream
    read_up_to: int
    woken: asyncio.Event = field(default_factory=asyncio.Event)


@statement(as_tuple)
def _heads_by_valid_credential() -> ClauseElement:
    counter, valid = tables.event_counter, VALID_CREDENTIALS
    return (
        valid.select(valid.value("credential_id"), counter.c.stream, counter.c.head)
        .outerjoin(counter, counter.c.party_id == valid.value("party_id"))
        .where(valid["credential_id"].where(among))
    )


class EventHub:
    def __init__(self, db: Database, clock: Callable[[], datetime]) -> None:
        self._db, self._clock = db, clock
        self._watchers: defaultdict[UUID, set[Watcher]] = defaultdict(set)

    @contextmanager
    def watch(self, actor: Actor, stream: Stream, read_up_to: int) -> Iterator[Watcher]:
        watcher = Watcher(actor, stream, read_up_to)
        self._watchers[actor.party_id].add(watcher)
        try:
            yield watcher
        finally:
            self._watchers[actor.party_id].remove(watcher)
            if not self._watchers[actor.party_id]:
                del self._watchers[actor.party_id]

    def wake(self, parties: Iterable[UUID]) -> None:
        for party in parties:
            for watcher in self._watchers.get(party, ()):
                watcher.woken.set()

    async def poll_forever(self) -> None:
        """Finds what other servers wrote, and credentials that no longer hold."""
        while True:
            await asyncio.sleep(_POLL_SECONDS)
            try:
                await self._poll()
            except DatabaseUnavailable as outage:
                _log.warning("%s", outage)
            except Exception:
                _log.exception("Checking for new events failed.")

    async def _poll(self) -> None:
        watchers = [watcher for party in self._watchers.values() for watcher in party]
        if not watchers:
            return
        values = {"ids": {each.actor.credential_id for each in watchers}, "now": self._clock()}
        rows = await self._db.fetch(_heads_by_valid_credential(), values)
        valid = {credential for credential, _, _ in rows}
        heads = {(credential, stream): head for credential, stream, head in rows}
        for watcher in watchers:
            credential = watcher.actor.credential_id
            head = heads.get((credential, watcher.stream), 0)
            if credential not in valid or head > watcher.read_up_to:
                watcher.woken.set()
