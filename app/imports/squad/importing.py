"""Importing a squad's file in one transaction, or previewing that."""

import asyncio
from collections import Counter
from dataclasses import dataclass, field, replace
from operator import attrgetter
from uuid import UUID

from app.db import tables
from app.db.bulk import FEW_ROWS, prepare_for_reads
from app.db.database import Transaction
from app.db.log import AuditEntry, write_audit
from app.db.rows import row_exists
from app.domain.limits import MAX_UPLOAD_BYTES, MAX_WAITING_ROWS
from app.domain.parties import NO_SEAT, Actor, Role
from app.domain.refusals import ErrorCode, Refusal, invalid
from app.domain.squads import SquadAction, SquadCounts, Upload
from app.imports.squad.applying import Applier
from app.imports.squad.lookalikes import Known
from app.imports.squad.matching import Matches
from app.imports.squad.options import Options, settled_by
from app.imports.squad.reading import SquadFile, read_squad
from app.imports.squad.report import ROWS_LISTED, BadRow, Report, RowResult
from app.policies.authority import check_keeps_squad, reads_field, signed_in
from app.progress import Progress, unreported
from app.services import rates
from app.services.changes import change
from app.services.commands import share_market
from app.services.many_commands import ManyCommands
from app.services.outcomes import Outcome
from app.services.platform import Platform
from app.services.professionals import club_on_file, position_codes
from app.services.reads import market, squads
from app.services.sessions import Caller, Session

_BATCH = 500
_BAD_ROWS_AS_ERRORS = 20
# Long enough to wait for another import of the same club.
_STATEMENT_SECONDS = 60


class _Refused(Exception):
    """Rolls the import back, and still carries its report."""

    def __init__(self, outcome: Outcome) -> None:
        self.outcome = outcome


@dataclass(slots=True)
class _Import:
    session: Session
    file: SquadFile
    options: Options
    is_preview: bool
    progress: Progress = unreported
    report: Report | None = None
    told: set[UUID] = field(default_factory=set)

    async def run(self, tx: Transaction, actor: Actor) -> Outcome:
        """The outcome holds counts only, since an idempotency key would store anything more."""
        self.session.actor = actor
        check_keeps_squad(actor)
        if problems := _unread_columns(self.file, actor) or self.file.problems:
            raise self._refused(Report(SquadCounts(), self.file.layout), problems)
        await tx.allow(_STATEMENT_SECONDS)
        if not self.is_preview:
            await share_market(tx)
            await row_exists(tx, tables.club, actor.party_id, lock=True)
        self.session.read_clock()
        commands = ManyCommands(tx, self.session, actor)
        report = await self._apply(tx, actor, commands)
        if errors := self._errors(report):
            raise self._refused(report, errors)
        self.report, self.told = report, await commands.tell()
        counts = report.counts
        detail = f"added {counts.added}, updated {counts.updated}, joined {counts.joined}"
        return Outcome(actor.party_id, result=counts, detail=detail)

    async def _match(self, tx: Transaction) -> Matches:
        self.progress("Matching people", 0, None)
        matches = Matches(self.file, self.options.lookalikes)
        squad = list(map(Known._make, await squads.names_in_squad(tx, self.session)))
        sought = await asyncio.to_thread(matches.within_squad, squad)
        others = list(map(Known._make, await squads.names_outside(tx, self.session, sought)))
        await asyncio.to_thread(matches.beyond_squad, others)
        return matches

    async def _apply(self, tx: Transaction, actor: Actor, commands: ManyCommands) -> Report:
        session, file, matches = self.session, self.file, await self._match(tx)
        club = await club_on_file(tx, actor.party_id, lock=not self.is_preview)
        positions = await tx.fetch(position_codes(), {})
        applier = Applier(tx, session, actor, club, positions, matches, commands, self.is_preview)
        bad, listed = [*file.bad, *matches.bad.values()], list[RowResult]()
        actions = Counter({SquadAction.UNCHANGED: len(matches.repeats)})
        rows = [at for at in file.good if at not in matches.bad and at not in matches.repeats]
        for start in range(0, len(rows), _BATCH):
            if start:
                # A plan that was made for a small table would read all that is written since.
                await tx.connection.execute("DISCARD PLANS")
            write = not self.is_preview and (self.options.skip_bad_rows or not bad)
            batch = rows[start : start + _BATCH]
            for result in await applier.apply(batch, write=write):
                if isinstance(result, BadRow):
                    bad.append(result)
                    continue
                actions[result.action] += 1
                is_news = result.action is not SquadAction.UNCHANGED or result.note
                if is_news and len(listed) < ROWS_LISTED:
                    listed.append(result)
            if actions[SquadAction.WAIT] > MAX_WAITING_ROWS:
                raise invalid(f"More than {MAX_WAITING_ROWS:,} rows would need confirming.", "file")
            self.progress("Writing" if write else "Comparing", start + len(batch), len(rows))
        counts = SquadCounts(*[actions[each] for each in SquadAction] + [len(bad)])
        return Report(
            counts, file.layout, listed, sorted(bad, key=attrgetter("line"))[:ROWS_LISTED]
        )

    def _errors(self, report: Report) -> list[Refusal]:
        if self.options.skip_bad_rows or not report.bad_rows:
            return []
        count = report.counts.bad
        message = (
            f"{count:,} {'row is' if count == 1 else 'rows are'} bad, so nothing is imported. "
            "Correct the file, or use `skipBadRows`."
        )
        each = [invalid(str(row), "file") for row in report.bad_rows[:_BAD_ROWS_AS_ERRORS]]
        return [*each, settled_by("skipBadRows", message)]

    def _refused(self, report: Report, errors: list[Refusal]) -> _Refused:
        for row in report.rows:
            if row.action is SquadAction.ADD:
                row.professional_id = None
        return _Refused(Outcome(result=report, errors=errors, warnings=self.file.warnings))

    async def finish(self, outcome: Outcome) -> Outcome:
        self.session.platform.hub.wake(self.told)
        report = self.report or Report(outcome.result)
        if not self.is_preview and self.report and report.counts.added > FEW_ROWS:
            self.progress("Updating statistics", 0, None)
            await prepare_for_reads(self.session.platform.db)
        warnings = list(self.file.warnings)
        if noted := [row for row in report.rows if row.note and row.action is not SquadAction.WAIT]:
            more = f" {len(noted) - 1} more rows have a note." if noted[1:] else ""
            warnings.append(invalid(f"Line {noted[0].line}: {noted[0].note}{more}", "file"))
        return replace(outcome, result=report, warnings=warnings)


def _unread_columns(file: SquadFile, actor: Actor) -> list[Refusal]:
    refusals = []
    for column in file.layout.columns:
        if not reads_field(actor, column.field):
            message = (
                f"Your seat does not read `{column.field}`. "
                f"Use `columns` to mark the {column} as `IGNORED`."
            )
            refusals.append(replace(settled_by("columns", message), code=ErrorCode.FORBIDDEN))
    return refusals


async def _read(
    session: Session, upload: Upload, options: Options, progress: Progress
) -> SquadFile:
    positions = {each.code: each.name for each in await market.positions(session)}

    def read() -> SquadFile:
        upload.content.seek(0)
        content = upload.content.read(MAX_UPLOAD_BYTES + 1)
        return read_squad(content, options, positions, session.now.date(), progress)

    return await asyncio.to_thread(read)


async def import_squad(
    session: Session, upload: Upload, options: Options, *, is_preview: bool = False
) -> Outcome:
    actor = signed_in(session.actor)
    check_keeps_squad(actor)
    if not is_preview:
        await rates.count_approach(session)
    async with session.platform.long_work.turn_of(actor.party_id):
        job = _Import(
            session, await _read(session, upload, options, unreported), options, is_preview
        )
        try:
            if not is_preview:
                return await job.finish(await change(session, job.run))
            await session.refresh()
            actor = signed_in(session.actor)
            return await job.finish(
                await session.platform.db.transact(lambda tx: job.run(tx, actor))
            )
        except _Refused as refused:
            return refused.outcome


async def import_as_operator(
    platform: Platform,
    club_id: UUID,
    upload: Upload,
    options: Options,
    progress: Progress,
    *,
    is_preview: bool,
) -> Outcome:
    """With the sight and the powers of the club's owner, and so with nobody's consent."""
    actor = Actor(NO_SEAT, NO_SEAT, Role.OWNER, club_id)
    session = Session(platform, Caller(), platform.clock(), actor, "squadImport")
    await platform.db.transact(lambda tx: club_on_file(tx, club_id, lock=False))
    job = _Import(
        session, await _read(session, upload, options, progress), options, is_preview, progress
    )

    async def work(tx: Transaction) -> Outcome:
        outcome = await job.run(tx, actor)
        if not is_preview:
            entry = AuditEntry(session.now, session.action, None, None, club_id, outcome.detail)
            await write_audit(tx, entry)
        return outcome

    try:
        return await job.finish(await platform.db.transact(work))
    except _Refused as refused:
        return refused.outcome
