"""What a squad's file says. Reading it needs no database."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import date
from typing import Any
from uuid import UUID

from app.domain.names import words_of
from app.domain.refusals import Refusal, invalid
from app.domain.squads import SquadField
from app.imports.squad.columns import ColumnReader, Fault
from app.imports.squad.headers import NAMES, SALARIES, settle_rivals
from app.imports.squad.options import Options, quoted, settled_by
from app.imports.squad.report import BadRow
from app.imports.squad.table import Layout, Table, read_table
from app.imports.vocabulary import glossary, listed, plain_words
from app.progress import Progress, unreported

_NAME, _ID, _IGNORED = SquadField.NAME, SquadField.ID, SquadField.IGNORED
# With fewer, a row that holds only a name is nothing odd.
_COLUMNS_OF_A_FULL_TABLE = 4
_LISTED = 20
_UNICODE = ("utf-8", "utf-16")


@dataclass(slots=True)
class SquadFile:
    """Rows are counted from 0. With any problem, none of them can be trusted."""

    layout: Layout
    lines: list[int]
    problems: list[Refusal]
    warnings: list[Refusal] = field(default_factory=list)
    values: dict[SquadField, list[Any]] = field(default_factory=dict)
    good: list[int] = field(default_factory=list)
    bad: list[BadRow] = field(default_factory=list)

    def row(self, at: int) -> dict[SquadField, Any]:
        return {name: cells[at] for name, cells in self.values.items() if cells[at] is not None}

    def get(self, name: SquadField, at: int) -> Any:
        return self.values[name][at] if name in self.values else None

    def bad_row(self, at: int, name: SquadField | None, cause: str) -> BadRow:
        names = list(SALARIES.values()) if name is SquadField.YEARLY_SALARY else [name]
        header = next((each.header for each in self.layout.columns if each.field in names), None)
        return BadRow(self.lines[at], header, cause.removesuffix("."))


def read_squad(
    content: bytes,
    options: Options,
    positions: Mapping[str, str],
    today: date,
    progress: Progress = unreported,
) -> SquadFile:
    options.check()
    table = read_table(content, options, progress)
    layout = table.layout
    file = SquadFile(layout, table.lines, settle_rivals(layout.columns))
    _warn_of_choices(file, options)
    if file.problems:
        return file
    progress("Reading values", 0, None)
    left_out = _headings(table, file)
    reader = ColumnReader(options, positions, today, file.problems, file.warnings)
    columns = [each for each in layout.columns if each.field is not _IGNORED]
    file.values = reader.read(columns, table.cells)
    if file.problems:
        return file
    for name in SALARIES.values():
        if name in file.values:
            file.values[SquadField.YEARLY_SALARY] = file.values.pop(name)
    _join_names(file)
    _sort_rows(file, table, left_out)
    return file


def _warn_of_choices(file: SquadFile, options: Options) -> None:
    layout = file.layout
    if layout.encoding and layout.encoding not in _UNICODE and not options.encoding:
        message = f"The file is read as {layout.encoding}. If names look wrong, set `encoding`."
        file.warnings.append(settled_by("encoding", message))
    unread = [each for each in layout.columns if each.field is _IGNORED and not each.is_mapped]
    if headers := [quoted(each.header) for each in unread[:_LISTED] if each.header]:
        message = f"Not read: {', '.join(headers)}. Use `columns` to say what they hold."
        file.warnings.append(settled_by("columns", message))
    if layout.sheet and len(layout.sheets) > 1 and not options.sheet:
        message = f"Only the sheet {quoted(layout.sheet)} is read. For another, set `sheet`."
        file.warnings.append(settled_by("sheet", message))


def _headings(table: Table, file: SquadFile) -> set[int]:
    """Rows that head a group, such as `Goalkeepers`, or add the others up. They are emptied."""
    fields = {each.field: table.cells.get(each.number, []) for each in table.layout.columns}
    ids = fields.get(_ID)
    labels = [cells for name, cells in fields.items() if name in NAMES]
    found = {
        at
        for at in table.lone
        if any(glossary("positions").get(cells[at][:100]) for cells in table.cells.values())
    }
    totals = listed("totals")
    longest = 2 * max(map(len, totals))
    for cells in labels:
        for at, cell in enumerate(cells):
            is_total = len(cell) <= longest and " ".join(plain_words(cell)) in totals
            if is_total and not (ids and _is_id(ids[at])):
                found.add(at)
    for cells in table.cells.values():
        for at in found:
            cells[at] = ""
    if found:
        lines = ", ".join(str(table.lines[at]) for at in sorted(found)[:_LISTED])
        file.warnings.append(invalid(f"Left out as headings or totals: line {lines}.", "file"))
    return found


def _is_id(text: str) -> bool:
    try:
        return bool(UUID(text.strip()))
    except ValueError:
        return False


def _join_names(file: SquadFile) -> None:
    """Beside one part of the name, a column such as `nom` or `nombre` may hold the other."""
    absent = [None] * len(file.lines)
    whole, given, family = (file.values.pop(name, absent) for name in NAMES)
    has_both_parts = given is not absent and family is not absent

    def joined(first: Any, name: Any, last: Any, arabic: Any, id: Any) -> Any:
        if name and (has_both_parts or not (first or last)):
            return name
        parts = [part for part in (first, name, last) if part]
        if faults := [part for part in parts if isinstance(part, Fault)]:
            return faults[0]
        if name and set(words_of(first or last)) < set(words_of(name)):
            return name
        return " ".join(parts) or (None if id else arabic)

    in_arabic = file.values.get(SquadField.ARABIC_NAME, absent)
    file.values[_NAME] = list(
        map(joined, given, whole, family, in_arabic, file.values.get(_ID, absent))
    )


def _sort_rows(file: SquadFile, table: Table, left_out: set[int]) -> None:
    faults = {at: file.bad_row(at, None, cause) for at, cause in table.misshapen.items()}
    for name, values in file.values.items():
        for at, value in enumerate(values):
            if isinstance(value, Fault) and at not in faults:
                faults[at] = file.bad_row(at, name, value.cause)
    is_full = len(file.values) >= _COLUMNS_OF_A_FULL_TABLE
    for at, name in enumerate(file.values[_NAME]):
        if at in left_out:
            continue
        if at not in faults and not file.get(_ID, at):
            if not (name and any(map(str.isalnum, name))):
                faults[at] = file.bad_row(at, _NAME, "the row has no name")
            elif is_full and at in table.lone:
                cause = f"{quoted(name)} stands alone, like a note; if it is a person, add a value"
                faults[at] = file.bad_row(at, _NAME, cause)
        if at in faults:
            file.bad.append(faults[at])
        else:
            file.good.append(at)
