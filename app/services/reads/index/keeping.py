"""One view's index, kept in step with the database."""

import asyncio
import logging
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from dataclasses import dataclass, replace
from datetime import datetime
from functools import lru_cache
from typing import Any

import numpy as np
from sqlalchemy import ClauseElement, select

from app.db import search_changes
from app.db.database import Database, Transaction
from app.db.search_changes import Mark, packed
from app.db.statements import Statement, as_tuple, only, statement
from app.errors import DatabaseUnavailable
from app.policies import indexed
from app.policies.indexed import Onlooker
from app.policies.views import Viewer, ViewOf
from app.services.reads.index import columns
from app.services.reads.index.columns import Array, Block, Encoder, number_of
from app.services.reads.index.found import Found
from app.services.reads.index.rows import Rows
from app.services.sessions import Session

# People. Reading one batch holds up other requests for a few milliseconds.
BATCH = 500
# No search reads more people live than this, or waits for more to be read.
MOST_LIVE = 2_000
# A search catches the index up first if more than one person in so many is stale.
STALE_SHARE = 2_000
# Sixteen blocks, by the first digit of the person's id. A change copies one at a time.
_BOUNDS = np.array([bytes([digit << 4]) for digit in range(1, 16)], columns.BYTES)

_log = logging.getLogger(__name__)


@lru_cache(128)
def _reading(view_of: ViewOf, own: Onlooker | None) -> tuple[list[str], Statement[Any]]:
    rows = indexed.indexed_rows(view_of, own)
    return list(rows.selected_columns.keys()), Statement(rows, as_tuple)


@statement(only)
def _tied_to(viewer: Viewer) -> ClauseElement:
    return select(packed(indexed.tied_to(viewer).limit(MOST_LIVE + 1)))


@dataclass(frozen=True, slots=True)
class _Edition:
    """Right for everyone who has not changed since the mark, from `read_at` to `steady_until`."""

    mark: Mark
    people_at_first: int
    blocks: tuple[Block, ...]

    @property
    def size(self) -> int:
        return max(self.people_at_first, sum(len(block["person"]) for block in self.blocks))

    async def stale(self, reader: Database | Transaction, now: datetime, most: int) -> Array | None:
        """The people whom it may have wrong. None if that is too many, or could be anyone."""
        changed = await search_changes.changed_since(reader, self.mark, most)
        if changed is None:
            return None
        instant, found = number_of(now), [columns.unpack(changed)]
        for block in self.blocks:
            until = block["steady_until"]
            is_over = (until <= instant) & (until != 0)
            found.append(block["person"][is_over | (block["read_at"] > instant)])
        return np.concatenate(found) if sum(map(len, found)) <= most else None


class Index:
    def __init__(self, view_of: ViewOf) -> None:
        self._view_of, self._encoder = view_of, Encoder()
        self.edition: _Edition | None = None
        self.catching_up: asyncio.Task[None] | None = None
        self._stop_waiting = asyncio.Event()

    @asynccontextmanager
    async def seen_by(self, session: Session, stranger: Onlooker) -> AsyncIterator[Found | None]:
        for is_caught_up in (False, True):
            if self.edition and not self._is_far_behind:
                async with session.platform.db.snapshot() as tx:
                    if (rows := await self._rows(session, tx, stranger, is_caught_up)) is not None:
                        yield Found(self._view_of, rows, session.within(tx))
                        return
            if is_caught_up or not await self._catch_up_if_quick(session):
                break
        yield None

    @property
    def _is_far_behind(self) -> bool:
        return self.catching_up is not None and self._stop_waiting.is_set()

    async def _rows(
        self, session: Session, tx: Transaction, stranger: Onlooker, is_caught_up: bool
    ) -> Rows | None:
        # Taken before the first statement, so that nothing in it is newer than the snapshot.
        if not (edition := self.edition):
            return None
        most = MOST_LIVE if is_caught_up else min(MOST_LIVE, edition.size // STALE_SHARE)
        if (stale := await edition.stale(tx, session.now, most)) is None:
            return None
        within = session.within(tx)
        (tied,) = map(columns.unpack, await within.fetch(_tied_to(session.viewer)))
        if len(tied) > MOST_LIVE:
            return None
        people = np.unique(np.concatenate([stale, tied]))
        live = {name: column[:0] for name, column in edition.blocks[0].items()}
        if len(people):
            names, reading = _reading(self._view_of, indexed.onlooker(session.actor))
            found = await within.fetch(reading, ids=columns.as_uuids(people))
            live = columns.joined([self._encoder.block(names, found)])
        bits = f"withheld_{indexed.STRANGERS.index(stranger)}"
        return Rows.seen(self._encoder, edition.blocks, bits, people, live)

    async def _catch_up_if_quick(self, session: Session) -> bool:
        """Long work goes on in the background."""
        if self.catching_up is None:
            self._stop_waiting = asyncio.Event()
            self.catching_up = asyncio.create_task(self._catch_up(session.platform.db, session.now))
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
        mark, stale = await search_changes.mark(db), None
        if self.edition:
            stale = await self.edition.stale(db, now, MOST_LIVE + self.edition.size // 2)
        if self.edition and stale is not None:
            people, blocks = self.edition.people_at_first, list(self.edition.blocks)
        else:
            self.edition, stale = None, columns.unpack(await search_changes.everyone(db))
            people, blocks = len(stale), [self._block([], now)] * (len(_BOUNDS) + 1)
        if is_long := len(stale) > MOST_LIVE:
            self._stop_waiting.set()
        stale = np.sort(stale, kind="stable")
        all_read = None if is_long else await self._read(db, stale, now)
        for at, own in enumerate(np.split(stale, stale.searchsorted(_BOUNDS))):
            if len(own):
                read = all_read or await self._read(db, own, now)
                places = columns.places_of(np.unique(own), read)
                new = {name: column[places] for name, column in read.items()}
                blocks[at] = columns.joined([columns.without(own, blocks[at]), new])
                if self.edition:
                    self.edition = replace(self.edition, blocks=tuple(blocks))
                await asyncio.sleep(0)
        self.edition = _Edition(mark, people, tuple(blocks))

    async def _read(self, db: Database, people: Array, now: datetime) -> Block:
        (_, reading), people = _reading(self._view_of, None), np.unique(people)
        blocks = [self._block([], now)]
        for at in range(0, len(people), BATCH):
            values = {"ids": columns.as_uuids(people[at : at + BATCH]), "now": now}
            blocks.append(self._block(await db.fetch(reading, values), now))
        return columns.joined(blocks)

    def _block(self, rows: list[Any], now: datetime) -> Block:
        names, _ = _reading(self._view_of, None)
        read_at = np.full(len(rows), number_of(now), np.uint64)
        return self._encoder.block(names, rows) | {"read_at": read_at}
