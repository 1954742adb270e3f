"""Asking for digests."""

from app.db import tables
from app.db.database import Transaction
from app.db.rows import upsert_rows
from app.domain.digests import DigestInterval, next_due
from app.domain.parties import Actor
from app.services import rates
from app.services.changes import change
from app.services.outcomes import Outcome
from app.services.sessions import Session


async def _store(tx: Transaction, actor: Actor, **columns: object) -> None:
    await upsert_rows(tx, tables.digest, ("seat_id",), [{"seat_id": actor.seat_id, **columns}])


async def set_interval(session: Session, interval: DigestInterval | None) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        await _store(tx, actor, every=interval, due_at=next_due(interval, session.now, session.now))
        return Outcome(actor.seat_id, detail=interval)

    return await change(session, work)


async def send_now(session: Session) -> Outcome:
    await rates.count_digest(session)

    async def work(tx: Transaction, actor: Actor) -> Outcome:
        await _store(tx, actor, due_at=session.now)
        return Outcome(actor.seat_id)

    return await change(session, work)
