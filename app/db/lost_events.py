"""After a restore, clients still hold cursors of events that the backup does not have."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from datetime import UTC, datetime
from typing import Any

from sqlalchemy import BigInteger, ClauseElement, Text, bindparam, func, select, true
from sqlalchemy.dialects.postgresql import array, insert

from app.db import tables
from app.db.database import Transaction
from app.db.statements import as_tuple, statement
from app.domain.events import Stream

# More events than a party can have had since the backup.
_LEAP = 1_000_000
_EPOCH = datetime(2025, 1, 1, tzinfo=UTC)
_KEEPING_HEADS = """
    INSERT INTO event_counter (party_id, stream, head)
    SELECT party_id, stream, head FROM later_head WHERE party_id IN (SELECT party_id FROM seat)
    ON CONFLICT (party_id, stream) DO UPDATE SET head = greatest(event_counter.head, excluded.head)
"""


@statement(as_tuple)
def _leaping() -> ClauseElement:
    counter, least = tables.event_counter, bindparam("least", type_=BigInteger)
    seated = select(tables.seat.c.party_id).distinct().subquery()
    names = array([each.value for each in Stream], type_=Text)
    streams = func.unnest(names).table_valued("name").render_derived()
    rows = select(seated.c.party_id, streams.c.name, least).join_from(seated, streams, true())
    return (
        insert(counter)
        .from_select(["party_id", "stream", "head"], rows)
        .on_conflict_do_update(
            index_elements=counter.primary_key.c,
            set_={"head": func.greatest(counter.c.head + _LEAP, least)},
        )
    )


@asynccontextmanager
async def keeping_heads(connection: Any) -> AsyncIterator[None]:
    """While the rows are replaced. The old counters show how far numbers were given out."""
    await connection.execute("CREATE TEMP TABLE later_head ON COMMIT DROP AS TABLE event_counter")
    yield
    await connection.execute(_KEEPING_HEADS)


async def skip_lost_numbers(tx: Transaction, now: datetime) -> None:
    """New events get numbers beyond the lost ones, so that such a cursor is refused for ever.

    The numbers rise with the clock, in case the same backup is restored again somewhere else.
    """
    await tx.fetch(_leaping(), {"least": max(int((now - _EPOCH).total_seconds()), _LEAP)})
