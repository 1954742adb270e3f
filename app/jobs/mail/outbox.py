"""Emails that were written with the change that caused them."""

from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import ClauseElement, select, update

from app.db import tables
from app.db.rows import delete_row, update_row
from app.db.statements import NOW, columns_for, statement
from app.domain.language import Language
from app.domain.mails import as_written
from app.jobs.mail.parcels import LEASE, LEASED_UNTIL, Envelope, retry_at
from app.services.platform import Platform

_outbox = tables.outbox


@dataclass(frozen=True, slots=True)
class _Row:
    id: UUID
    address: str
    language: Language
    subject: str
    body: str
    link: str | None
    attempts: int


@statement(_Row)
def _leasing() -> ClauseElement:
    due = select(_outbox.c.id).where(_outbox.c.due_at <= NOW).order_by(_outbox.c.due_at).limit(1)
    first = due.with_for_update(skip_locked=True).correlate(None).scalar_subquery()
    leased = update(_outbox).values(due_at=LEASED_UNTIL, attempts=_outbox.c.attempts + 1)
    return leased.where(_outbox.c.id == first).returning(*columns_for(_Row, _outbox))


class _Queued:
    def __init__(self, platform: Platform, row: _Row) -> None:
        self._platform, self._row = platform, row
        self.name, self.attempts = f"Email {row.id}", row.attempts

    async def write(self) -> Envelope:
        row = self._row
        return Envelope(
            row.id, row.address, as_written(row.language, row.subject, row.body, row.link)
        )

    async def done(self) -> None:
        await self._platform.db.transact(lambda tx: delete_row(tx, _outbox, self._row.id))

    async def put_off(self) -> None:
        later = {"due_at": retry_at(self._platform.clock(), self.attempts)}
        await self._platform.db.transact(lambda tx: update_row(tx, _outbox, self._row.id, later))

    async def give_up(self) -> None:
        await self.done()


async def take_mail(platform: Platform) -> _Queued | None:
    now = platform.clock()
    rows = await platform.db.fetch(_leasing(), {"now": now, "lease_ends": now + LEASE})
    return _Queued(platform, rows[0]) if rows else None
