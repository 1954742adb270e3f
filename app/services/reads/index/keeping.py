"""One view's index, kept in step with the database."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Callable
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from typing import Any

import numpy as np
from sqlalchemy import select

from app.db import search_changes
from app.db.database import Database, Transaction
from app.db.search_changes import Mark, packed
from app.db.statements import Statement, as_tuple, only
from app.errors import DatabaseUnavailable
from app.policies import indexed
from app.policies.indexed import Onlooker
from app.policies.views import Viewer, ViewOf
from app.services.reads.index import columns
from app.services.reads.index.columns import Array, Block, Encoder, number_of
from app.services.reads.index.found import Found
from app.services.reads.index.rows import Rows
from app.services.reads.index.shelves import Shelf
from app.services.sessions import Session

# People. Reading one batch holds up other requests for a few milliseconds.
BATCH = 500
# No search reads more stale people live than this, or waits for more to be read.
MOST_LIVE = 2_000
# A search catches the index up first if more than one person in so many is stale.
STALE_SHARE = 2_000
# Sixteen blocks, by the first digit of the person's id. A change copies one at a time.
_BOUNDS = np.array([bytes([digit << 4]) for digit in range(1, 16)], columns.BYTES)

_Onlookers = list[Onlooker]
_log = logging.getLogger(__name__)


@lru_cache(128)
def _reading(view_of: ViewOf, own: Onlooker | None) -> tuple[list[str], Statement[Any]]:
    rows = indexed.indexed_rows(view_of, own)
    return list(rows.selected_columns.keys()), Statement(rows, as_tuple)


@lru_cache
def _known_better(viewer: Viewer) -> Statement[bytes] | None:
    people = indexed.knows_better(viewer)
    return None if people is None else Statement(select(packed(people)), only)


def _by_shelf(people: Array) -> list[Array]:
    people = np.sort(people, kind="stable")
    return [columns.distinct(part) for part in np.split(people, people.searchsorted(_BOUNDS))]


@dataclass(frozen=True, slots=True)
class _Edition:
    """Right for everyone who has not changed since the mark, from `read_at` to `steady_until`."""

    mark: Mark
    people_at_first: int
    shelves: tuple[Shelf, ...]

    @property
    def size(self) -> int:
        return max(self.people_at_first, sum(len(each.block["person"]) for each in self.shelves))

    async def stale(self, reader: Database | Transaction, now: datetime, most: int) -> Array | None:
        """The people whom it may have wrong. None if that is too many, or could be anyone."""
        changed = await search_changes.changed_since(reader, self.mark, most)
        if changed is None:
            return None
        instant = number_of(now)
        found = [columns.unpack(changed), *(each.overtaken(instant) for each in self.shelves)]
        return np.concatenate(found) if sum(map(len, found)) <= most else None


class Index:
    def __init__(self, view_of: ViewOf, sibling: "Index | None") -> None:
        """Siblings take turns on one connection, and number words and parties once between them."""
        self._view_of = view_of
        self._turn: asyncio.Lock = sibling._turn if sibling else asyncio.Lock()
        self._encoder: Encoder = sibling._encoder if sibling else Encoder()
        self.edition: _Edition | None = None
        self.catching_up: asyncio.Task[None] | None = None
        self._stop_waiting = asyncio.Event()

    @asynccontextmanager
    async def seen_by(self, session: Session, onlookers: _Onlookers) -> AsyncIterator[Found | None]:
        for is_caught_up in (False, True):
            if self.edition and not self._is_far_behind:
                async with session.platform.db.snapshot() as tx:
                    rows = await self._rows(session, tx, onlookers, is_caught_up)
                    if rows is not None:
                        yield Found(self._view_of, rows, session.within(tx))
                        return
            if is_caught_up or not await self._catch_up_if_quick(session):
                break
        yield None

    @property
    def _is_far_behind(self) -> bool:
        return self.catching_up is not None and self._stop_waiting.is_set()

    async def _rows(
        self, session: Session, tx: Transaction, onlookers: _Onlookers, is_caught_up: bool
    ) -> Rows | None:
        # Taken before the first statement, so that nothing in it is newer than the snapshot.
        if not (edition := self.edition):
            return None
        most = MOST_LIVE if is_caught_up else min(MOST_LIVE, edition.size // STALE_SHARE)
        if (stale := await edition.stale(tx, session.now, most)) is None:
            return None
        within = session.within(tx)
        if knowing := _known_better(session.viewer):
            stale = np.concatenate([stale, *map(columns.unpack, await within.fetch(knowing))])
        people, party = columns.distinct(stale), session.actor and session.actor.party_id
        number = self._encoder.parties.get(party) if party else None
        bits = [each.withheld(onlookers, number, people) for each in edition.shelves]
        blocks = [each.block for each in edition.shelves]
        if len(people):
            blocks.append(await self._read(within.fetch, people, indexed.onlooker(session.actor)))
            bits.append(blocks[-1]["withheld"])
        return Rows.seen(self._encoder, blocks, bits)

    def start_catching_up(self, db: Database, now: datetime) -> asyncio.Task[None]:
        if self.catching_up is None:
            self._stop_waiting = asyncio.Event()
            self.catching_up = asyncio.create_task(self._catch_up(db, now))
        return self.catching_up

    async def _catch_up_if_quick(self, session: Session) -> bool:
        """Long work goes on in the background."""
        self.start_catching_up(session.platform.db, session.now)
        await self._stop_waiting.wait()
        return not self._is_far_behind

    async def _catch_up(self, db: Database, now: datetime) -> None:
        try:
            # A search reports an outage itself.
            with suppress(DatabaseUnavailable):
                await self._renew(db, now)
        except Exception:
            _log.exception("The search index could not be read.")
        finally:
            self.catching_up = None
            self._stop_waiting.set()

    async def _renew(self, db: Database, now: datetime) -> None:
        # Compiling the policy for every stranger would hold up other requests.
        await asyncio.to_thread(_reading, self._view_of, None)
        # Whatever is read from here on is at least as new as the mark.
        async with self._turn:
            mark, stale = await search_changes.mark(db), None
            if self.edition:
                stale = await self.edition.stale(db, now, MOST_LIVE + self.edition.size // 2)
        if self.edition and stale is not None:
            people, shelves = self.edition.people_at_first, list(self.edition.shelves)
        else:
            async with self._turn:
                self.edition, stale = None, columns.unpack(await search_changes.everyone(db))
            empty = Shelf(await self._read_for_all(db, stale[:0], now))
            people, shelves = len(stale), [empty] * (len(_BOUNDS) + 1)
        if is_long := len(stale) > MOST_LIVE:
            self._stop_waiting.set()
        all_read = None if is_long else await self._read_for_all(db, stale, now)
        # The process keeps whatever memory this takes at its peak, so each part is freed once used.
        parts = _by_shelf(stale)
        del stale
        for at in range(len(shelves)):
            if len(own := parts.pop(0)):
                shelves[at] = shelves[at].renewed(
                    own,
                    columns.about(own, all_read)
                    if all_read
                    else await self._read_for_all(db, own, now),
                )
                if self.edition:
                    self.edition = replace(self.edition, shelves=tuple(shelves))
                await asyncio.sleep(0)
        self.edition = _Edition(mark, people, tuple(shelves))

    async def _read_for_all(self, db: Database, people: Array, now: datetime) -> Block:
        async def fetch(reading: Statement[Any], **values: Any) -> list[Any]:
            async with self._turn:
                return await db.fetch(reading, values | {"now": now})

        block = await self._read(fetch, columns.distinct(people), None)
        return block | {"read_at": np.full(len(block["person"]), number_of(now), np.uint64)}

    async def _read(
        self, fetch: Callable[..., Awaitable[list[Any]]], people: Array, own: Onlooker | None
    ) -> Block:
        names, reading = _reading(self._view_of, own)
        blocks = []
        for at in range(0, len(people), BATCH):
            rows = await fetch(reading, ids=columns.as_uuids(people[at : at + BATCH]))
            blocks.append(self._encoder.block(names, rows))
        return columns.joined(blocks or [self._encoder.block(names, [])])
