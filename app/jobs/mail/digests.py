"""A digest never waits in the outbox: each try writes it anew, from what its seat then sees."""

from dataclasses import dataclass
from datetime import datetime
from uuid import UUID, uuid5

from sqlalchemy import BigInteger, ClauseElement, bindparam, case, func, select, update

from app.db import tables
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
    every: DigestInterval | None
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
def _putting_off() -> ClauseElement:
    return update(_digest).where(_digest.c.seat_id == ID).values(leased_until=LEASED_UNTIL)


@statement(as_tuple)
def _finishing() -> ClauseElement:
    was, coming = (bindparam(name, type_=tables.Instant) for name in ("was", "coming"))
    return (
        update(_digest)
        .where(_digest.c.seat_id == ID)
        .values(
            # The seat may have set another time meanwhile.
            due_at=case((_digest.c.due_at == was, coming), else_=_digest.c.due_at),
            told_through=func.greatest(_digest.c.told_through, bindparam("told", type_=BigInteger)),
            leased_until=None,
            attempts=0,
        )
    )


class _Due:
    def __init__(self, platform: Platform, row: _Row) -> None:
        self._platform, self._row = platform, row
        self._every, self._through = row.every, 0
        self.name, self.attempts = f"The digest of seat {row.seat_id}", row.attempts

    async def write(self) -> Envelope | None:
        platform, id = self._platform, self._row.seat_id
        held = await platform.db.fetch(_reader(), {"id": id, "seat": id})
        if not held:
            self._every = None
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

    async def done(self) -> None:
        row = self._row
        coming = next_due(self._every, row.due_at, self._platform.clock())
        values = {"id": row.seat_id, "was": row.due_at, "coming": coming, "told": self._through}
        await self._platform.db.fetch(_finishing(), values)

    async def put_off(self) -> None:
        now = self._platform.clock()
        # A longer wait would skip hourly digests once the mail server is back.
        later = min(retry_at(now, self.attempts), now + DigestInterval.HOURS_1.span)
        await self._platform.db.fetch(
            _putting_off(), {"id": self._row.seat_id, "lease_ends": later}
        )

    async def give_up(self) -> None:
        """Its alerts are kept for the next."""
        self._through = 0
        await self.done()


async def take_digest(platform: Platform) -> _Due | None:
    now = platform.clock()
    rows = await platform.db.fetch(_leasing(), {"now": now, "lease_ends": now + LEASE})
    return _Due(platform, rows[0]) if rows else None
