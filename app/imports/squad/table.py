"""From a file's bytes to the cells under its header."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from functools import partial
from io import BytesIO, TextIOWrapper
from itertools import chain, islice, takewhile

from app.domain.limits import MAX_COLUMNS, MAX_SQUAD_ROWS, MAX_UPLOAD_BYTES
from app.domain.refusals import invalid
from app.domain.spreadsheets import unescaped
from app.domain.squads import SquadField
from app.imports import workbooks
from app.imports.sheets import (
    LINES_TO_FIND_HEADER,
    SEPARATORS,
    Malformed,
    Record,
    header_candidates,
    records,
    width_fault,
)
from app.imports.squad.headers import NAMES, Column, likeness, read_header, take_units
from app.imports.squad.options import Options, quoted, settled_by
from app.progress import Progress

# What Excel writes for the seven languages. A wider choice misreads short files.
_ENCODINGS = ["utf_8", "utf_16", "cp1252", "cp1256"]
_SHEETS_TRIED = 5
_ROWS_PER_REPORT = 5_000
_EMPTY = "The file holds no rows."


@dataclass(slots=True)
class Layout:
    header_line: int
    columns: list[Column]
    encoding: str | None = None
    separator: str | None = None
    sheet: str | None = None
    sheets: list[str] = field(default_factory=list)


@dataclass(slots=True)
class Table:
    layout: Layout
    lines: list[int] = field(default_factory=list)
    # By column number, for the columns that are read.
    cells: dict[int, list[str]] = field(default_factory=dict)
    # By row: why it does not fit the header.
    misshapen: dict[int, str] = field(default_factory=dict)
    # The rows with one filled cell, as a heading or a footnote has.
    lone: set[int] = field(default_factory=set)


def read_table(content: bytes, options: Options, progress: Progress) -> Table:
    if len(content) > MAX_UPLOAD_BYTES:
        raise invalid(f"The file is larger than {MAX_UPLOAD_BYTES >> 20} MB.", "file")
    if not content:
        raise invalid(_EMPTY, "file")
    read = _read_workbook if workbooks.is_workbook(content) else _read_text
    return read(content, options, progress)


def _read_text(content: bytes, options: Options, progress: Progress) -> Table:
    encoding = options.encoding or _encoding_of(content)
    try:
        text = TextIOWrapper(BytesIO(content), encoding, newline="")
        top = [line.removeprefix("\ufeff") for line in islice(text, LINES_TO_FIND_HEADER)]
        candidates = [
            each
            for each in header_candidates(top, options.separator or SEPARATORS)
            if options.header_line in (None, each[0]) and any(map(str.strip, each[2]))
        ]
        if not candidates:
            raise _no_header(options)
        line, separator, header = max(candidates, key=lambda each: likeness(each[2], options))
        layout = Layout(line, _columns(header, options), encoding.replace("_", "-"), separator)
        rows = records(chain(top[line:], text), separator, line + 1)
        return _fill(Table(layout), header, _without_escapes(rows), progress)
    except Malformed as error:
        raise invalid(f"Line {error.line}: {error}.", "file") from None
    except (LookupError, ValueError):
        message = (
            f"The file cannot be read as {quoted(encoding)}. Set `encoding` to another, such as "
            "utf-8 or cp1252."
        )
        raise settled_by("encoding", message) from None


def _encoding_of(content: bytes) -> str:
    from charset_normalizer import from_bytes  # 3 MB that most servers never need

    found = from_bytes(content, cp_isolation=_ENCODINGS, threshold=99, preemptive_behaviour=False)
    # It ranks a short file's valid UTF-8 below the same bytes as Windows text.
    if best := next((each for each in found if each.encoding == "utf_8"), found.best()):
        return best.encoding
    message = "The file is neither xlsx nor CSV in a usual encoding. If it is CSV, set `encoding`."
    raise settled_by("encoding", message)


def _without_escapes(rows: Iterable[Record]) -> Iterator[Record]:
    return ((line, list(map(unescaped, cells))) for line, cells in rows)


def _no_header(options: Options) -> Exception:
    if options.header_line:
        return settled_by("headerLine", "The line that `headerLine` names is empty.")
    return invalid(f"The file has no header in its first {LINES_TO_FIND_HEADER} lines.", "file")


def _read_workbook(content: bytes, options: Options, progress: Progress) -> Table:
    """Unless one is named, the first sheet that has a name and another known column."""
    workbooks.check_unpacked_size(content)
    progress("Opening the workbook", 0, None)
    read = partial(_read_sheet, content, options, progress)
    table, names = read(0, only_if_likely=True)
    if options.sheet is not None and options.sheet not in names:
        listed = ", ".join(map(quoted, names[:30]))
        raise settled_by("sheet", f"`sheet` must be one of {listed}.")
    for place in range(1, min(len(names), _SHEETS_TRIED)) if options.sheet is None else ():
        table = table or read(place, only_if_likely=True)[0]
    table = table or read(names.index(options.sheet or names[0]), only_if_likely=False)[0]
    if table is None:
        raise _no_header(options)
    return table


def _read_sheet(
    content: bytes, options: Options, progress: Progress, place: int, *, only_if_likely: bool
) -> tuple[Table | None, list[str]]:
    with workbooks.sheet_at(content, place) as (names, rows):
        top = list(islice(rows, LINES_TO_FIND_HEADER))
        near = takewhile(lambda row: row[0] <= LINES_TO_FIND_HEADER, top)
        candidates = [row for row in near if options.header_line in (None, row[0])]
        if not candidates or options.sheet not in (None, names[place]):
            return None, names
        line, header = max(candidates, key=lambda row: likeness(row[1], options))
        if only_if_likely and len(names) > 1 and not _is_likely(header, options):
            return None, names
        layout = Layout(line, _columns(header, options), sheet=names[place], sheets=names)
        below = (row for row in chain(top, rows) if row[0] > line and any(map(str.strip, row[1])))
        return _fill(Table(layout), header, below, progress), names


def _is_likely(header: list[str], options: Options) -> bool:
    fields = {each.field for each in read_header(header, Options())} - {SquadField.IGNORED}
    is_mapped = any(name in header for name, _ in options.columns)
    return is_mapped or (len(fields) > 1 and not fields.isdisjoint(NAMES))


def _columns(header: list[str], options: Options) -> list[Column]:
    if len(header) > MAX_COLUMNS:
        raise invalid(f"The file has more than {MAX_COLUMNS} columns.", "file")
    return read_header(header, options)


def _fill(table: Table, header: list[str], rows: Iterable[Record], progress: Progress) -> Table:
    read = [each.number for each in table.layout.columns if each.field is not SquadField.IGNORED]
    table.cells = {number: [] for number in read}
    # Most cells repeat another, and are kept once.
    seen: dict[str, str] = {}
    for line, cells in rows:
        if cells == header or (not table.lines and take_units(table.layout.columns, cells)):
            continue
        at = len(table.lines)
        if at == MAX_SQUAD_ROWS:
            raise invalid(f"The file has more than {MAX_SQUAD_ROWS:,} rows.", "file")
        if at % _ROWS_PER_REPORT == 0:
            progress("Reading rows", at, None)
        table.lines.append(line)
        if fault := width_fault(cells, header):
            table.misshapen[at] = fault
        if len(cells) - cells.count("") == 1:
            table.lone.add(at)
        cells += [""] * (len(header) - len(cells))
        for number, column in table.cells.items():
            column.append(seen.setdefault(cells[number - 1], cells[number - 1]))
    if not table.lines:
        raise invalid("The file has no rows below its header.", "file")
    return table
