"""`mercato import squad`."""

import asyncio
import gc
import re
import sys
from collections.abc import Iterator
from dataclasses import asdict
from enum import StrEnum
from pathlib import Path
from typing import IO, TypeVar
from uuid import UUID

from rich.console import Console

from app.cli.database import migrated_database
from app.cli.progress import progress_bar, progress_lines
from app.db.database import open_database
from app.db.pool import Pooling
from app.domain.refusals import Refusal
from app.domain.squads import SquadField, Upload
from app.errors import OperatorError
from app.imports.squad.importing import import_as_operator
from app.imports.squad.options import Options
from app.imports.squad.report import Report
from app.progress import Progress
from app.services.outcomes import Outcome
from app.services.platform import Platform, system_clock
from app.settings import Settings

Member = TypeVar("Member", bound=StrEnum)

_OPTION = re.compile(r"`(\w+)`")


def member_of(choices: type[Member], text: str) -> Member:
    try:
        return choices(text.strip().upper().replace("-", "_"))
    except ValueError:
        raise OperatorError(f"{text!r} must be one of {', '.join(choices)}.") from None


def mapped(text: str) -> tuple[str, SquadField]:
    header, sign, field = text.rpartition("=")
    if not sign:
        raise OperatorError(f"Write --column as HEADER=FIELD, such as Nama=NAME, not {text!r}.")
    return header, member_of(SquadField, field)


def run_import(
    settings: Settings, path: Path, club_id: UUID, options: Options, *, dry_run: bool
) -> None:
    # The rows live until the command ends, so looking for garbage among them only costs time.
    gc.disable()
    console = Console(stderr=True)
    try:
        file = path.open("rb")
    except OSError as error:
        raise OperatorError(f"{path} cannot be read: {error.strerror}.") from error
    with file, migrated_database(settings) as url, progress_bar(console) as bar:
        progress = bar if console.is_interactive else progress_lines(console)
        outcome = asyncio.run(
            _import(url, settings.pooling, file, club_id, options, progress, dry_run)
        )
    if outcome.result:
        _show(*_report(outcome.result, with_rows=dry_run and not outcome.errors))
    _show(*(f"Note: {_for_command_line(each.message)}" for each in outcome.warnings))
    if outcome.errors:
        # The report has listed the bad rows, and the last error counts them.
        errors = (
            outcome.errors[-1:] if outcome.result and outcome.result.bad_rows else outcome.errors
        )
        raise OperatorError("\n".join(_for_command_line(each.message) for each in errors))
    _show("This was a dry run: nothing changed." if dry_run else "The squad is imported.")


async def _import(
    url: str,
    pooling: Pooling,
    file: IO[bytes],
    club_id: UUID,
    options: Options,
    progress: Progress,
    dry_run: bool,
) -> Outcome:
    async with open_database(url, pooling) as db:
        platform, upload = Platform(db, system_clock, None), Upload("", file)
        try:
            return await import_as_operator(
                platform, club_id, upload, options, progress, is_preview=dry_run
            )
        except Refusal as refusal:
            return Outcome(errors=[refusal])


def _for_command_line(message: str) -> str:
    def flag(name: re.Match[str]) -> str:
        if name[1].isupper():
            return name[1]
        words = re.sub("[A-Z]", lambda hump: f"-{hump[0].lower()}", name[1])
        return "--column HEADER=FIELD" if words == "columns" else f"--{words}"

    return _OPTION.sub(flag, message)


def _show(*lines: str) -> None:
    """A file's text must not drive the terminal, nor fail for its encoding."""
    encoding = sys.stdout.encoding
    for line in lines:
        safe = re.sub(r"[\x00-\x1f\x7f-\x9f]", lambda control: repr(control[0])[1:-1], line)
        print(safe.encode(encoding, "backslashreplace").decode(encoding))


def _report(report: Report, *, with_rows: bool) -> Iterator[str]:
    if layout := report.layout:
        source = f"{layout.encoding}, separated by {layout.separator!r}"
        source = f"the sheet {layout.sheet!r}" if layout.sheet else source
        yield f"Read as {source}, with the header on line {layout.header_line}:"
        for column in layout.columns:
            how = f" ({_for_command_line(column.read_as)})" if column.read_as else ""
            yield f"  {column.number:>3}  {column.header}: {column.field}{how}"
    for row in report.rows:
        if with_rows or row.note:
            changes = (
                f"{each.field.spoken} {f'{each.before} -> ' * bool(each.before)}{each.after}"
                for each in row.changes
                if each.before or each.field is not SquadField.NAME
            )
            said = "; ".join(filter(None, (*changes, row.note)))
            yield f"Line {row.line}, {row.action.spoken} {row.name}: {said}"
    yield from (f"Bad: {_for_command_line(str(row))}" for row in report.bad_rows)
    counts = [f"{n:,} {what.replace('_', ' ')}" for what, n in asdict(report.counts).items() if n]
    if counts:
        yield f"Rows: {', '.join(counts)}."
