"""After a restore, clients still hold cursors of events that the backup does not have."""

from datetime import UTC, datetime

from sqlalchemy import BigInteger, ClauseElement, Text, bindparam, func, select, true
from sqlalchemy.dialects.postgresql import array, insert

from app.db import tables
from app.db.database import Transaction
from app.db.statements import as_tuple, statement
from app.domain.events import Stream

# More events than a party can have had since the backup.
_LEAP = 1_000_000
_EPOCH = datetime(2025, 1, 1, tzinfo=UTC)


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


async def skip_lost_numbers(tx: Transaction, now: datetime) -> None:
    """New events get numbers beyond the lost ones, so that such a cursor is refused for ever.

    The numbers rise with the clock, in case the same backup is restored again.
    """
    await tx.fetch(_leaping(), {"least": max(int((now - _EPOCH).total_seconds()), _LEAP)})
