"""Asking for digests."""

from sqlalchemy import ClauseElement, select

from app.db import tables
from app.db.database import Transaction
from app.db.rows import upsert_rows
from app.db.statements import ID, NOW, only, statement
from app.domain.digests import DigestInterval, next_due
from app.domain.parties import Actor
from app.services import rates
from app.services.changes import change
from app.services.outcomes import Outcome
from app.services.sessions import Session


async def _store(tx: Transaction, actor: Actor, **columns: object) -> None:
    await upsert_rows(tx, tables.digest, ("seat_id",), [{"seat_id": actor.seat_id, **columns}])


@statement(only)
def _holding_due_one() -> ClauseElement:
    digest = tables.digest
    due = select(digest.c.due_at).where(digest.c.seat_id == ID, digest.c.due_at <= NOW)
    return due.with_for_update(key_share=True)


async def set_interval(session: Session, interval: DigestInterval | None) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        now = session.read_clock()
        due_at = await tx.first(_holding_due_one(), {"id": actor.seat_id, "now": now})
        # One that is due, as after `digestSend`, still goes, unless digests are being stopped.
        coming = (interval and due_at) or next_due(interval, now, now)
        await _store(tx, actor, every=interval, due_at=coming)
        return Outcome(actor.seat_id, detail=interval)

    return await change(session, work)


async def send_now(session: Session) -> Outcome:
    await rates.count_digest(session)

    async def work(tx: Transaction, actor: Actor) -> Outcome:
        await _store(tx, actor, due_at=session.now)
        return Outcome(actor.seat_id)

    return await change(session, work)
