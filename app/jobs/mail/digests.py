"""A digest never waits in the outbox: each try writes it anew, from what its seat then sees."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID, uuid5

from sqlalchemy import ClauseElement, func, select, update

from app.db import tables
from app.db.database import Transaction
from app.db.rows import upsert_rows
from app.db.statements import ID, NOW, as_tuple, columns_for, statement
from app.domain.digests import DigestInterval, next_due
from app.domain.parties import Actor
from app.jobs.mail.parcels import LEASE, LEASED_UNTIL, Envelope, retry_at
from app.policies.accounts import OWN_SEATS
from app.services.platform import Platform
from app.services.reads.digests import as_email, next_digest
from app.services.sessions import Caller, Session

_digest = tables.digest


@dataclass(frozen=True, slots=True)
class _Row:
    seat_id: UUID
    due_at: datetime
    attempts: int


@statement(_Row)
def _leasing() -> ClauseElement:
    turn = func.greatest(_digest.c.due_at, _digest.c.leased_until)
    due = select(_digest.c.seat_id).where(_digest.c.due_at.is_not(None), turn <= NOW).order_by(turn)
    first = due.limit(1).with_for_update(skip_locked=True).correlate(None).scalar_subquery()
    leased = update(_digest).values(leased_until=LEASED_UNTIL, attempts=_digest.c.attempts + 1)
    return leased.where(_digest.c.seat_id == first).returning(*columns_for(_Row, _digest))


@statement(as_tuple)
def _reader() -> ClauseElement:
    fields = map(OWN_SEATS.value, ("role", "party_id", "tier", "email", "language"))
    return OWN_SEATS.select(*fields).where(OWN_SEATS.value("id") == ID)


@statement(as_tuple)
def _holding() -> ClauseElement:
    held = select(*_digest.c["every", "due_at", "told_through"]).where(_digest.c.seat_id == ID)
    return held.with_for_update(key_share=True)


class _Due:
    def __init__(self, platform: Platform, row: _Row) -> None:
        self._platform, self._row = platform, row
        self._is_held, self._through = True, 0
        self.name, self.attempts = f"The digest of seat {row.seat_id}", row.attempts

    async def write(self) -> Envelope | None:
        platform, id = self._platform, self._row.seat_id
        held = await platform.db.fetch(_reader(), {"id": id, "seat": id})
        if not held:
            self._is_held = False
            return None
        role, party_id, tier, address, language = held[0]
        actor = Actor(id, id, role, party_id, tier, read_only=True)
        session = Session(platform, Caller(language=language), platform.clock(), actor)
        digest = await next_digest(session)
        self._through = digest.through
        if digest.is_empty:
            return None
        written = await as_email(session, digest)
        return Envelope(uuid5(id, f"{self._row.due_at} {written}"), address, written)

    async def _store(self, tx: Transaction, **columns: object) -> None:
        await upsert_rows(tx, _digest, ("seat_id",), [{"seat_id": self._row.seat_id, **columns}])

    async def done(self) -> None:
        async def work(tx: Transaction) -> None:
            # The seat may have set another interval or time meanwhile.
            ((every, due_at, told),) = await tx.fetch(_holding(), {"id": self._row.seat_id})
            if due_at == self._row.due_at:
                due_at = next_due(every if self._is_held else None, due_at, self._platform.clock())
            told = max(told, self._through)
            await self._store(tx, due_at=due_at, told_through=told, leased_until=None, attempts=0)

        await self._platform.db.transact(work)

    async def put_off(self) -> None:
        now = self._platform.clock()
        # A longer wait would skip hourly digests once the mail server is back.
        later = min(retry_at(now, self.attempts), now + DigestInterval.HOURS_1.span)
        await self._platform.db.transact(lambda tx: self._store(tx, leased_until=later))

    async def give_up(self) -> None:
        """Its alerts are kept for the next."""
        self._through = 0
        await self.done()


async def take_digest(platform: Platform) -> _Due | None:
    now = platform.clock()
    rows = await platform.db.fetch(_leasing(), {"now": now, "lease_ends": now + LEASE})
    return _Due(platform, rows[0]) if rows else None
