"""What the clients saw, what the database holds, and how the two must agree."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from uuid import UUID

import asyncpg

from app.domain.events import Stream
from app.services.reads.events import cursor_at

# Each mutation carries a number of its own, its mark, as an offer's fee or a message's text.
_MADE = """
    SELECT (terms #>> '{lines,0,fixedFee,amount}')::numeric::bigint, id::text FROM offer
    UNION ALL SELECT text::bigint, id::text FROM entry WHERE kind = 'MESSAGE'"""
_AUDITED = "SELECT subject_id::text FROM audit"
_EVENTS = """
    SELECT party_id, number, type, deal_id::text, coalesce(entry_id, offer_id)::text
    FROM event WHERE stream = 'DEALS' ORDER BY party_id, number"""
_ERROR = re.compile(r'"level": ?"(error|critical)"|^Traceback')


class Event(NamedTuple):
    cursor: str
    type: str
    deal_id: str
    subject_id: str


@dataclass(frozen=True)
class Acknowledged:
    mark: int
    made_id: str
    other_party: UUID
    tries: int = 1
    # It had committed before its last try was sent, so only an answer was lost.
    was_replayed: bool = False


@dataclass
class Subscriber:
    party: UUID
    transport: str
    events: list[Event] = field(default_factory=list)
    connections: int = 0
    # Subscriptions that had been delivering, and ended on a server that was still up.
    ended_early: int = 0
    was_told_to_reconnect: bool = False


@dataclass
class Stored:
    ids_by_mark: dict[int, list[str]]
    audit_rows: Counter[str]
    events: dict[UUID, list[Event]]

    @staticmethod
    async def read(url: str) -> "Stored":
        sql = await asyncpg.connect(url)
        try:
            stored = Stored(defaultdict(list), Counter(), defaultdict(list))
            for mark, id in await sql.fetch(_MADE):
                stored.ids_by_mark[mark].append(id)
            stored.audit_rows.update(id for (id,) in await sql.fetch(_AUDITED))
            for party, number, *rest in await sql.fetch(_EVENTS):
                stored.events[party].append(Event(cursor_at(Stream.DEALS, number), *rest))
            return stored
        finally:
            await sql.close()


def find_faults(
    mutations: list[Acknowledged], subscribers: list[Subscriber], stored: Stored, logs: str
) -> list[str]:
    errors = [f"a server logged {line}" for line in logs.splitlines() if _ERROR.search(line)]
    return [*errors, *_of_mutations(mutations, stored), *_of_subscribers(subscribers, stored)]


def _of_mutations(mutations: list[Acknowledged], stored: Stored) -> Iterator[str]:
    told = Counter(
        (party, event.subject_id) for party, events in stored.events.items() for event in events
    )
    for each in mutations:
        ids = stored.ids_by_mark.get(each.mark, [])
        if each.made_id not in ids:
            yield f"mutation {each.mark} was acknowledged and is not there"
        elif len(ids) > 1:
            yield f"mutation {each.mark} happened {len(ids)} times"
        elif (rows := stored.audit_rows[each.made_id]) != 1:
            yield f"mutation {each.mark} has {rows} audit rows"
        elif (events := told[each.other_party, each.made_id]) != 1:
            yield f"mutation {each.mark} has {events} events for the other club"
    # Every client tried until it was answered.
    for mark in stored.ids_by_mark.keys() - {each.mark for each in mutations}:
        yield f"mutation {mark} is there and was never acknowledged"


def _of_subscribers(subscribers: list[Subscriber], stored: Stored) -> Iterator[str]:
    for number, each in enumerate(subscribers):
        who, own = f"subscriber {number} ({each.transport})", stored.events.get(each.party, [])
        if set(each.events) - set(own):
            yield f"{who} got an event that is not its own"
        elif set(own) - set(each.events):
            yield f"{who} missed an event"
        elif len(each.events) != len(own):
            yield f"{who} got an event twice"
        elif each.events != own:
            yield f"{who} got its events out of order"
        if each.ended_early:
            yield f"{who} lost a subscription on a server that was up"
        if not each.was_told_to_reconnect:
            yield f"{who} was not told to reconnect when its server stopped"
