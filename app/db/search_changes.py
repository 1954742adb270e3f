"""Which people have changed since a snapshot. Triggers append to the log, so no writer waits."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import (
    BigInteger,
    ClauseElement,
    ColumnElement,
    Integer,
    LargeBinary,
    Select,
    Text,
    Uuid,
    bindparam,
    cast,
    delete,
    exists,
    func,
    literal_column,
    or_,
    select,
    union_all,
)
from sqlalchemy.dialects.postgresql import ARRAY

from app.db import tables
from app.db.database import Database, Transaction
from app.db.statements import among, as_tuple, only, statement

# A process that has answered no search during so many writes loads its index again.
KEPT_CHANGES = 100_000

_log = tables.search_change
_MOST = bindparam("most", type_=Integer)
_snapshot = func.pg_current_snapshot()
# A log that was copied from another server can hold numbers that this one has not reached.
_is_past = _log.c.writer < cast(cast(func.pg_snapshot_xmax(_snapshot), Text), BigInteger)
# After a restart, a failover, a crash or a restore, transaction numbers may be given out again.
_history = func.concat(
    func.pg_postmaster_start_time(),
    # When one of its processes dies, PostgreSQL keeps its start time but resets its statistics.
    func.pg_stat_get_bgwriter_stat_reset_time(),
    literal_column(f"'{_log.name}'::regclass::oid"),
)


@dataclass(frozen=True, slots=True)
class Mark:
    """A snapshot: it saw every transaction before `first_unseen` but those that were running."""

    history: str
    first_unseen: int
    running: list[int]

    @staticmethod
    def parse(history: str, snapshot: str) -> "Mark":
        _, first_unseen, running = snapshot.split(":")
        return Mark(history, int(first_unseen), [int(each) for each in running.split(",") if each])


def packed(ids: Select[Any]) -> ColumnElement[bytes]:
    """The ids as one value, 16 bytes to each."""
    (id,) = ids.subquery().c
    nothing = literal_column("''::bytea", LargeBinary)
    joined = func.string_agg(func.uuid_send(id), nothing)
    return select(func.coalesce(joined, nothing)).scalar_subquery()


@statement(Mark.parse)
def _marking() -> ClauseElement:
    return select(_history, cast(_snapshot, Text))


async def mark(db: Database) -> Mark:
    (now,) = await db.fetch(_marking(), {})
    return now


@statement(as_tuple)
def _changes() -> ClauseElement:
    writer, tenure, moved = _log.c.writer, tables.tenure, tables.past_transfer
    running = among(writer, bindparam("running", type_=ARRAY(BigInteger)))
    unseen = _is_past, or_(writer >= bindparam("first_unseen"), running)
    clubs = func.array(select(func.unnest(_log.c.club_ids)).where(*unseen).scalar_subquery())
    people = union_all(
        select(func.unnest(_log.c.person_ids, type_=Uuid)).where(*unseen),
        select(tenure.c.professional_id).where(among(tenure.c.club_id, clubs)),
        select(moved.c.professional_id).where(among(moved.c.from_club_id, clubs)),
    ).subquery()
    has_gap = exists().where(_log.c.is_gap, _is_past, writer >= bindparam("oldest"))
    return select(_history, has_gap, packed(select(people).limit(_MOST)))


async def changed_since(reader: Database | Transaction, since: Mark, most: int) -> bytes | None:
    """Packed ids, some of them repeated. None if the log cannot tell, or names more than `most`."""
    values = {"first_unseen": since.first_unseen, "running": since.running, "most": most + 1}
    values["oldest"] = min(since.running, default=since.first_unseen)
    ((history, has_gap, ids),) = await reader.fetch(_changes(), values)
    return None if history != since.history or has_gap or len(ids) > 16 * most else bytes(ids)


@statement(only)
def _everyone() -> ClauseElement:
    return select(packed(select(tables.professional.c.id).order_by(tables.professional.c.id)))


async def everyone(db: Database) -> bytes:
    (ids,) = await db.fetch(_everyone(), {})
    return bytes(ids)


@statement(as_tuple)
def _pruning() -> ClauseElement:
    newest = (
        select(_log.c.writer).where(_is_past).order_by(_log.c.writer.desc()).offset(_MOST).limit(1)
    )
    return delete(_log).where(_log.c.writer < newest.correlate(None).scalar_subquery())


async def prune_changes(db: Database, kept: int = KEPT_CHANGES) -> None:
    """A trigger leaves a gap in their place."""
    await db.fetch(_pruning(), {"most": kept})
