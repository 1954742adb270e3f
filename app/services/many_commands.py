"""Commands on many people in one transaction: the steps of `commands`, a batch at a time."""

from collections import defaultdict
from collections.abc import Collection, Iterable
from dataclasses import replace
from typing import Any
from uuid import UUID

from sqlalchemy import ClauseElement, select

from app.db import tables
from app.db.database import Transaction, Values
from app.db.dossiers import Snapshot
from app.db.log import AuditEntry, write_audit, write_events
from app.db.statements import Statement, among, only, statement
from app.domain.dossier import Dossier
from app.domain.events import Event, credit
from app.domain.negotiation.settling import settle
from app.domain.parties import NO_SEAT, Actor
from app.services.reads.dossiers import dossiers_for
from app.services.sessions import Session


@statement(only)
def _locking() -> ClauseElement:
    id = tables.professional.c.id
    return select(id).where(among(id)).order_by(id).with_for_update(key_share=True)


class ManyCommands:
    def __init__(self, tx: Transaction, session: Session, actor: Actor) -> None:
        self._tx, self._session, self._actor = tx, session, actor
        self._before: dict[UUID, Snapshot] = {}
        self._settled: dict[UUID, int] = {}
        self._events: list[Event] = []

    async def lock(self, ids: Collection[UUID]) -> None:
        """The clock is read afterwards, so that a move that was waited for has taken effect."""
        if ids:
            await self._tx.fetch(_locking(), {"ids": ids})
            self._session.read_clock()

    async def load(self, ids: Collection[UUID]) -> dict[UUID, Dossier]:
        """Only for people whom the actor sees."""
        values = self._session.values(ids=ids, wanted=[self._actor.party_id])
        dossiers = await self._tx.fetch(dossiers_for(None), values) if ids else []
        self._before = {dossier.person.id: Snapshot(dossier) for dossier in dossiers}
        for dossier in dossiers:
            settle(dossier)
        self._settled = {dossier.person.id: len(dossier.events) for dossier in dossiers}
        return {dossier.person.id: dossier for dossier in dossiers}

    async def save(self, dossiers: Iterable[Dossier]) -> None:
        """Those of the last `load` on which a command has run."""
        now, action, seat_id = self._session.now, self._session.action, self._actor.seat_id
        seat = None if seat_id == NO_SEAT else seat_id
        gathered: defaultdict[Statement[Any], list[Values]] = defaultdict(list)
        entries = []
        for dossier in dossiers:
            id = dossier.person.id
            credit(dossier.events, self._settled[id], seat_id)
            settle(dossier)
            before = self._before[id]
            if dossier.deals or before.retimed_deals(dossier):
                await before.save(self._tx, dossier)
            else:
                # The order of these does not matter, so those of one shape are sent together.
                for _, shape, values in before.writes(dossier)[0]:
                    gathered[shape].append(values)
            entries.append(AuditEntry(now, action, seat, subject_id=id))
            deal_ids = dict.fromkeys(event.deal_id for event in dossier.events if event.deal_id)
            entries += [
                AuditEntry(now, action, seat, each, None, "consequence") for each in deal_ids
            ]
            self._events += [replace(event, professional_id=id) for event in dossier.events]
        for write, rows in gathered.items():
            await self._tx.run_many(write, rows)
        await write_audit(self._tx, *entries)

    async def tell(self) -> set[UUID]:
        """Comes last, because a party's counter stays locked until the commit."""
        return await write_events(self._tx, self._events, None, self._session.now)
