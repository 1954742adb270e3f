"""Carrying out a batch of rows, or only working out what they would do."""

from collections import defaultdict
from dataclasses import dataclass, field
from typing import Any
from uuid import UUID, uuid4

from app.db import tables
from app.db.bulk import insert_rows, update_rows
from app.db.database import Transaction
from app.domain.calendar import day_of
from app.domain.dossier import Dossier
from app.domain.negotiation.recording import Recorded, record
from app.domain.parties import Actor, Club
from app.domain.refusals import Refusal, invalid
from app.domain.squads import SquadAction, SquadField
from app.imports.squad import rows
from app.imports.squad.matching import Matches
from app.imports.squad.report import BadRow, Change, RowResult
from app.services.many_commands import ManyCommands
from app.services.professionals import profile_columns
from app.services.reads import squads
from app.services.reads.squads import Member
from app.services.sessions import Session

_TENURE_COLUMNS = (
    *("id", "professional_id", "club_id", "season", "starts_on", "ends_on", "from_at", "until_at"),
    *("salary_amount", "salary_currency", "release_amount", "release_currency"),
)


@dataclass(slots=True)
class _Writes:
    people: list[dict[str, Any]] = field(default_factory=list)
    tenures: list[dict[str, Any]] = field(default_factory=list)
    # By the fields that change, since one statement sets the same columns in every row.
    updates: defaultdict[tuple[str, ...], list[dict[str, Any]]] = field(
        default_factory=lambda: defaultdict(list)
    )
    dossiers: list[Dossier] = field(default_factory=list)


@dataclass(slots=True)
class Applier:
    tx: Transaction
    session: Session
    actor: Actor
    club: Club
    positions: list[str]
    matches: Matches
    commands: ManyCommands
    is_preview: bool

    async def apply(self, batch: list[int], *, write: bool) -> list[RowResult | BadRow]:
        file, today = self.matches.file, day_of(self.session.now, self.club.time_zone)
        ids = {at: self.matches.people[at] for at in batch if at in self.matches.people}
        if write:
            await self.commands.lock(ids.values())
        members = await squads.members(self.tx, self.session, ids.values())
        results: dict[int, RowResult | BadRow] = {}
        checked: dict[int, tuple[rows.Row, Member | None]] = {}
        for at in batch:
            person = members.get(ids[at]) if at in ids else None
            try:
                if at in ids and person is None:
                    raise invalid("There is no professional with this id.")
                checked[at] = rows.checked_row(file.row(at), person, self.positions, today), person
            except Refusal as refusal:
                results[at] = self._bad(at, refusal)
        ruled = [
            person.id for row, person in checked.values() if person and self._is_ruled(row, person)
        ]
        dossiers, writes = await self.commands.load(ruled), _Writes()
        for at, (row, person) in checked.items():
            try:
                if person is None:
                    results[at] = self._add(at, row, writes)
                else:
                    results[at] = self._change(at, row, person, dossiers.get(person.id), writes)
            except Refusal as refusal:
                results[at] = self._bad(at, refusal)
        if write:
            await self._write(writes)
        return [results[at] for at in batch]

    def _bad(self, at: int, refusal: Refusal) -> BadRow:
        return self.matches.file.bad_row(at, rows.field_at_fault(refusal), refusal.message)

    def _is_ruled(self, row: rows.Row, person: Member) -> bool:
        """Whether the row goes through the rules on contracts."""
        if person.club_id == self.club.id:
            return rows.touches_contract(row.changes(person))
        return person.loan_club_id != self.club.id and not row.ran_out_on

    def _result(self, at: int, row: rows.Row, action: SquadAction, id: UUID | None) -> RowResult:
        note = self.matches.notes.get(at)
        if row.ran_out_on:
            note = f"The contract's last day, {row.ran_out_on}, has passed and is not recorded."
        return RowResult(self.matches.file.lines[at], row.profile.name, action, id, note=note)

    def _add(self, at: int, row: rows.Row, writes: _Writes) -> RowResult:
        id, now = uuid4(), self.session.now
        tenure = row.contract(self.club.id).as_tenure(uuid4(), id, self.club, now)
        if not self.is_preview:
            columns = profile_columns(row.profile, rows.PROFILE_NAMES)
            writes.people.append({"id": id, "vouched": True, "created_at": now, **columns})
            writes.tenures.append({name: getattr(tenure, name) for name in _TENURE_COLUMNS})
        result = self._result(at, row, SquadAction.ADD, None if self.is_preview else id)
        result.changes = row.changes(None)
        return result

    def _change(
        self, at: int, row: rows.Row, person: Member, dossier: Dossier | None, writes: _Writes
    ) -> RowResult:
        is_own = person.club_id == self.club.id
        result = self._result(at, row, SquadAction.LEAVE_ALONE, person.id)
        if not (is_own or dossier):
            result.note = result.note or "He is borrowed, and his own club keeps his record."
            return result
        # What is on file of an outsider may be withheld, so the row is not compared with it.
        changes, waits = row.changes(person if is_own else None), False
        if dossier:
            waits = record(dossier, self.actor, row.contract(self.club.id)) is Recorded.WAITS
            writes.dossiers.append(dossier)
        if is_own:
            result.action = SquadAction.UPDATE if changes else SquadAction.UNCHANGED
        else:
            result.action = SquadAction.JOIN
            # Nor does a preview tell whether someone with no club has a seat.
            waits = waits and not (self.is_preview and person.club_id is None)
        if waits:
            result.action = SquadAction.WAIT
            result.note = _OWN_WAITS if is_own else _OUTSIDER_WAITS
        result.changes = changes if is_own or not waits else _of_contract(changes)
        if names := rows.profile_names(result.changes):
            columns = profile_columns(row.profile, names)
            writes.updates[names].append({"id": person.id, "vouched": True, **columns})
        return result

    async def _write(self, writes: _Writes) -> None:
        if writes.people:
            await insert_rows(self.tx, tables.professional, writes.people)
            await insert_rows(self.tx, tables.tenure, writes.tenures)
        await self.commands.save(writes.dossiers)
        for updates in writes.updates.values():
            await update_rows(self.tx, tables.professional, updates)


_OWN_WAITS = f"{SquadField.CONTRACT_ENDS_ON} waits for his or an admin's confirmation."
_OUTSIDER_WAITS = (
    "The contract waits for his or an admin's confirmation. Upload the row again after that to "
    "change his profile."
)


def _of_contract(changes: list[Change]) -> list[Change]:
    return [each for each in changes if rows.touches_contract([each])]
