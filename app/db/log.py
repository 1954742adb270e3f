"""Writing the audit trail, the events and the outgoing mail."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from uuid import UUID, uuid4

from sqlalchemy import (
    ClauseElement,
    Text,
    bindparam,
    delete,
    func,
    literal,
    select,
)
from sqlalchemy.dialects.postgresql import insert

from app.db import tables
from app.db.database import Transaction
from app.db.rows import given_rows, insert_row, new_rows
from app.db.statements import ID, NOW, as_tuple, field_names, only, statement
from app.db.writes import Write
from app.domain.events import Announced, Event, Letter, Stream
from app.domain.language import Language
from app.domain.mails import Mail


@dataclass(frozen=True, slots=True)
class AuditEntry:
    at: datetime
    action: str
    seat_id: UUID | None = None
    deal_id: UUID | None = None
    subject_id: UUID | None = None
    detail: str | None = None


_AUDIT_COLUMNS = tuple(field_names(AuditEntry))
_COPIED = (
    *("type", "deal_id", "offer_id", "leg"),
    *("listing_id", "need_id", "application_id", "entry_id", "by_seat_id"),
)
# As it is sent, an event's number counts back from its party's last.
_EVENT_COLUMNS = ("party_id", "number", "professional_id", "by_side", *_COPIED)


def audit_rows(entries: Sequence[AuditEntry]) -> list[Write]:
    return new_rows(tables.audit, _AUDIT_COLUMNS, entries)


async def write_audit(tx: Transaction, *entries: AuditEntry) -> None:
    await tx.write(*audit_rows(entries))


@statement(as_tuple)
def _appending_events(stream: Stream) -> ClauseElement:
    """Counters stay locked until commit, so each party's numbers follow commit order."""
    counter = tables.event_counter
    new = given_rows(tables.event, _EVENT_COLUMNS).cte("new")
    # Taking the counters in one order keeps two commands from deadlocking on them.
    named = literal(stream.value, Text)
    counts = select(new.c.party_id, named, func.count(), NOW).group_by(new.c.party_id)
    counted = ["party_id", "stream", "head", "at"]
    raising = insert(counter).from_select(counted, counts.order_by(new.c.party_id))
    heads = (
        raising.on_conflict_do_update(
            index_elements=counter.primary_key.c,
            set_={
                "head": counter.c.head + raising.excluded.head,
                # A command that overtook this one may have read a later clock.
                "at": func.greatest(counter.c.at, raising.excluded.at),
            },
        )
        .returning(counter.c.party_id, counter.c.head, counter.c.at)
        .cte("heads")
    )
    copied = [name for name in _EVENT_COLUMNS if name != "number"]
    number = heads.c.head - new.c.number
    rows = select(number, heads.c.at, named, *(new.c[name] for name in copied))
    return insert(tables.event).from_select(
        ["number", "at", "stream", *copied],
        rows.join_from(new, heads, heads.c.party_id == new.c.party_id),
    )


async def write_events(
    tx: Transaction,
    events: Sequence[Event],
    professional_id: UUID | None,
    now: datetime,
    stream: Stream = Stream.DEALS,
) -> set[UUID]:
    """Returns the parties that were told. It comes last, and shares its statement with no other
    write: whatever waited for a row after this would keep all their commands waiting too.
    """
    to_come: dict[UUID, int] = {}
    rows = []
    for event in reversed(events):
        row = {name: getattr(event, name) for name in _COPIED}
        row["by_side"], row["professional_id"] = event.by, event.professional_id or professional_id
        for party in event.recipients:
            to_come[party] = to_come.get(party, -1) + 1
            rows.append(row | {"party_id": party, "number": to_come[party]})
    if rows:
        await tx.fetch(_appending_events(stream), {"rows": rows[::-1], "now": now})
    return set(to_come)


async def announce(tx: Transaction, kind: Announced, subject_id: UUID, now: datetime) -> None:
    await insert_row(tx, tables.announcement, {"subject_id": subject_id, "kind": kind, "at": now})


@statement(only)
def taking_announcements(kind: Announced, count: int) -> ClauseElement:
    queue = tables.announcement
    oldest = select(queue.c.subject_id).where(queue.c.kind == kind.value).order_by(queue.c.at)
    batch = oldest.limit(count).with_for_update(skip_locked=True).cte().prefix_with("MATERIALIZED")
    taken = queue.c.subject_id.in_(select(batch.c.subject_id))
    return delete(queue).where(taken).returning(queue.c.subject_id)


@statement(only)
def _language_of_address() -> ClauseElement:
    seat, user = tables.seat, tables.user
    his = select(seat.c.language).join_from(seat, user).where(user.c.email == bindparam("address"))
    # The seats that he holds come first, and then the one that he has lost last.
    return his.order_by(seat.c.removed_at.desc().nulls_first(), seat.c.created_at).limit(1)


async def queue_mail(
    tx: Transaction, address: str, mail: Mail, now: datetime, guess: Language = Language.ENGLISH
) -> None:
    """In the reader's own language if he has one. That shows in his mailbox and nowhere else."""
    language = await tx.first(_language_of_address(), {"address": address}) or guess
    written = {"subject": mail.subject.text(language), "body": mail.body(language)}
    row = {"id": uuid4(), "address": address, "language": language, "link": mail.link}
    await insert_row(tx, tables.outbox, row | written | {"due_at": now})


@statement(only)
def _address_on_file() -> ClauseElement:
    return select(tables.club.c.contact_email).where(tables.club.c.id == ID)


async def queue_letter(tx: Transaction, letter: Letter, now: datetime) -> None:
    address = letter.address or await tx.first(_address_on_file(), {"id": letter.club_id})
    if address:
        await queue_mail(tx, address, letter.mail, now, letter.language)
