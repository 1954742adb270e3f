"""Writing the audit trail, the events and the outgoing mail."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from typing import Any
from uuid import UUID, uuid4

from sqlalchemy import BindParameter, ClauseElement, Integer, Text, Uuid, bindparam, func, select
from sqlalchemy.dialects.postgresql import ARRAY, insert

from app.db import tables
from app.db.database import Transaction
from app.db.rows import insert_row, inserting
from app.db.statements import ID, NOW, as_tuple, field_names, only, statement
from app.domain.events import Event, Letter


@dataclass(frozen=True, slots=True)
class AuditEntry:
    at: datetime
    action: str
    seat_id: UUID | None = None
    deal_id: UUID | None = None
    subject_id: UUID | None = None
    detail: str | None = None


_AUDIT_COLUMNS = tuple(field_names(AuditEntry))
_EVENT_COLUMNS = {
    "party_id": Uuid,
    "from_head": Integer,
    "type": Text,
    "deal_id": Uuid,
    "offer_id": Uuid,
    "leg": Text,
    "by_side": Text,
}


async def write_audit(tx: Transaction, *entries: AuditEntry) -> None:
    rows = [{name: getattr(entry, name) for name in _AUDIT_COLUMNS} for entry in entries]
    await tx.run_many(inserting(tables.audit, _AUDIT_COLUMNS), rows)


@statement(as_tuple)
def _appending_events() -> ClauseElement:
    """Counters stay locked until commit, so each party's numbers follow commit order."""
    counter = tables.event_counter
    arrays: list[BindParameter[Any]] = [
        bindparam(f"{name}s", type_=ARRAY(kind)) for name, kind in _EVENT_COLUMNS.items()
    ]
    new = select(func.unnest(*arrays).table_valued(*_EVENT_COLUMNS).render_derived()).cte("new")
    # Taking the counters in one order keeps two commands from deadlocking on them.
    counts = select(new.c.party_id, func.count()).group_by(new.c.party_id).order_by(new.c.party_id)
    raising = insert(counter).from_select(["party_id", "head"], counts)
    heads = (
        raising.on_conflict_do_update(
            index_elements=[counter.c.party_id],
            set_={"head": counter.c.head + raising.excluded.head},
        )
        .returning(counter.c.party_id, counter.c.head)
        .cte("heads")
    )
    copied = [name for name in _EVENT_COLUMNS if name != "from_head"]
    rows = select(heads.c.head - new.c.from_head, NOW, ID, *(new.c[name] for name in copied))
    return insert(tables.event).from_select(
        ["number", "at", "professional_id", *copied],
        rows.join_from(new, heads, heads.c.party_id == new.c.party_id),
    )


async def write_events(
    tx: Transaction, events: Sequence[Event], professional_id: UUID, now: datetime
) -> set[UUID]:
    """Returns the parties that were told."""
    to_come = Counter(party for event in events for party in event.recipients)
    rows = []
    for event in events:
        for party in event.recipients:
            to_come[party] -= 1
            rows.append(
                (
                    party,
                    to_come[party],
                    event.type,
                    event.deal_id,
                    event.offer_id,
                    event.leg,
                    event.by,
                )
            )
    if rows:
        arrays = zip(_EVENT_COLUMNS, zip(*rows, strict=True), strict=True)
        values = {f"{name}s": list(array) for name, array in arrays}
        await tx.fetch(_appending_events(), {**values, "id": professional_id, "now": now})
    return set(to_come)


async def queue_mail(tx: Transaction, address: str, subject: str, body: str, now: datetime) -> None:
    mail = {"id": uuid4(), "address": address, "subject": subject, "body": body, "due_at": now}
    await insert_row(tx, tables.outbox, mail)


@statement(only)
def _address_on_file() -> ClauseElement:
    return select(tables.club.c.contact_email).where(tables.club.c.id == ID)


async def queue_letter(tx: Transaction, letter: Letter, now: datetime) -> None:
    address = letter.address or await tx.first(_address_on_file(), {"id": letter.club_id})
    if address:
        await queue_mail(tx, address, letter.subject, letter.body, now)
