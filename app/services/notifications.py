"""Marking notifications as read."""

from collections.abc import Callable
from contextlib import suppress

from app.db import tables
from app.db.database import Transaction
from app.db.rows import row_exists, upsert_rows
from app.domain.events import Stream
from app.domain.parties import Actor
from app.domain.refusals import Refusal, invalid
from app.services.changes import change
from app.services.outcomes import Outcome
from app.services.reads.events import number_in
from app.services.reads.feeds import NOTIFICATIONS, Readings, own_readings, place_of
from app.services.sessions import Session


async def _mark(session: Session, mark: Callable[[Readings], Readings]) -> Outcome:
    async def work(tx: Transaction, actor: Actor) -> Outcome:
        await row_exists(tx, tables.seat, actor.seat_id, lock=True)
        rows = [
            {
                "seat_id": actor.seat_id,
                "stream": stream,
                "read_through": reading.read_through,
                "also_read": sorted(reading.also_read),
            }
            for stream, reading in mark(await own_readings(session.within(tx))).items()
        ]
        await upsert_rows(tx, tables.read_mark, ("seat_id", "stream"), rows)
        return Outcome(actor.seat_id)

    return await change(session, work)


async def mark_one(session: Session, event_cursor: str) -> Outcome:
    """It never looks the event up, so it cannot tell whether that is withheld."""

    def mark(known: Readings) -> Readings:
        for stream, reading in known.items():
            with suppress(Refusal):
                number = number_in(stream, event_cursor)
                if 0 <= number <= reading.head:
                    return {stream: reading.with_one(number)}
        raise invalid("That is not the cursor of one of your events.", "eventCursor")

    return await _mark(session, mark)


async def mark_all(session: Session, up_to: str | None) -> Outcome:
    """A cursor holds a number in each stream, and whatever arrives later has a higher one."""

    def mark(known: Readings) -> Readings:
        numbers = {stream: known[stream].head for stream in Stream}
        if up_to is not None:
            try:
                _, numbers = place_of(up_to, NOTIFICATIONS, known)
            except Refusal:
                raise invalid("That is not a cursor of your notifications.", "upTo") from None
        return {
            stream: reading.with_all_through(min(numbers[stream], reading.head))
            for stream, reading in known.items()
        }

    return await _mark(session, mark)
