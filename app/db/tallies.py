"""Folding each tally down to one row for each key. No sum changes."""

from sqlalchemy import ClauseElement, Table, delete, func, insert, select, tuple_

from app.db import tables
from app.db.database import Transaction
from app.db.statements import as_tuple, statement

TALLIES = (tables.audit_tally, tables.deal_tally, tables.event_tally, tables.market_tally)


@statement(as_tuple)
def _folding(tally: Table) -> ClauseElement:
    key = [column for column in tally.c if column is not tally.c.change]
    crowded = select(*key).group_by(*key).having(func.count() > 1).correlate(None)
    # It adds up only what it has itself deleted, so two servers may fold at once.
    gone = delete(tally).where(tuple_(*key).in_(crowded)).returning(*tally.c).cte("gone")
    same, total = [gone.c[column.name] for column in key], func.sum(gone.c.change)
    sums = select(*same, total).group_by(*same).having(total != 0)
    return insert(tally).from_select([*key, tally.c.change], sums)


async def fold_tallies(tx: Transaction) -> None:
    for tally in TALLIES:
        await tx.fetch(_folding(tally), {})
