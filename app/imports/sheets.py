"""Reading the rows and the named columns of a CSV file, and saying where it is at fault."""

import csv
import gzip
import io
import re
import zlib
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from functools import partial
from itertools import chain, islice, takewhile
from operator import itemgetter
from pathlib import Path
from typing import TypeVar, cast

from app.errors import OperatorError
from app.imports.cells import Kind, read_each
from app.progress import Progress

Value = TypeVar("Value")
# A row's first line, and its cells.
Record = tuple[int, list[str]]

SEPARATORS = ",;\t|"
LINES_TO_FIND_HEADER = 20
_LINES_PER_REPORT = 5_000
_SHOWN_CHARACTERS = 60
_UNDECODED = re.compile("[\udc80-\udcff]")
_reader = partial(csv.reader, skipinitialspace=True)


@dataclass(frozen=True)
class Sheet:
    path: Path
    names: Sequence[str]
    lines: list[int]
    rows: list[tuple[str, ...]]

    def optional(self, name: str, kind: Kind[Value]) -> list[Value | None]:
        """The column, read in the one notation that fits all of its cells."""
        cells = self._cells(name)
        texts = [text for text in dict.fromkeys(cells) if text.strip().lower() not in kind.blanks]
        readings = [_read_until_fault(texts, notation) for notation in kind.notations]
        best = max(readings, key=len)
        if len(best) < len(texts):
            text = texts[len(best)]
            cause = "is not UTF-8; save the file as CSV UTF-8"
            if not _UNDECODED.search(text):
                cause = f"is not {kind.expected}"
            if any(_read_until_fault([text], notation) for notation in kind.notations):
                cause = f"is not written like the cells above it; write each as {kind.expected}"
            raise self.fault(cells.index(text), name, cause)
        for other in readings:
            if len(other) == len(best) and other != best:
                text = next(text for text in texts if other[text] != best[text])
                cause = f"could be {best[text]} or {other[text]}; write each as {kind.expected}"
                raise self.fault(cells.index(text), name, cause)
        return list(map(best.get, cells))

    def required(self, name: str, kind: Kind[Value]) -> list[Value]:
        values = self.optional(name, kind)
        if None in values:
            raise self.fault(values.index(None), name, "is empty, and every row needs it")
        return cast(list[Value], values)

    def fault(self, row: int, name: str, cause: str) -> OperatorError:
        cell = self.rows[row][self.names.index(name)]
        shown = _UNDECODED.sub("?", cell[:_SHOWN_CHARACTERS])
        shown += "..." * (len(cell) > _SHOWN_CHARACTERS)
        place = f"{self.path}, line {self.lines[row]}, column {name}"
        return OperatorError(f"{place}: {shown!r} {cause}.")

    def _cells(self, name: str) -> list[str]:
        return list(map(itemgetter(self.names.index(name)), self.rows))


def _read_until_fault(texts: list[str], notation: Callable[[str], Value]) -> dict[str, Value]:
    values = read_each(texts, notation)
    return {text: values[text] for text in takewhile(values.__contains__, texts)}


def read_sheet(path: Path, names: Sequence[str], progress: Progress) -> Sheet:
    sheet, step = Sheet(path, names, [], []), f"Reading {path.name}"
    try:
        with path.open("rb") as file:
            size = path.stat().st_size
            content = gzip.GzipFile(fileobj=file) if path.suffix == ".gz" else file
            # Bytes that are not UTF-8 are kept, to be reported with their line and column.
            text = io.TextIOWrapper(content, "utf-8-sig", "surrogateescape", newline="")
            for line, row in _rows(path, text, names):
                if len(sheet.rows) % _LINES_PER_REPORT == 0:
                    progress(step, file.tell(), size)
                sheet.lines.append(line)
                sheet.rows.append(row)
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise OperatorError(f"{path} cannot be read: {cause}.") from error
    progress(step, size, size)
    return sheet


def _rows(
    path: Path, text: Iterator[str], names: Sequence[str]
) -> Iterator[tuple[int, tuple[str, ...]]]:
    top = list(islice(text, LINES_TO_FIND_HEADER))
    header_line, separator, header = _find_header(path, top, names)
    pick = itemgetter(*map(header.index, names))
    try:
        for line, cells in records(chain(top[header_line:], text), separator, header_line + 1):
            if fault := width_fault(cells, header):
                raise Malformed(line, fault)
            yield line, pick(cells)
    except Malformed as error:
        raise OperatorError(f"{path}, line {error.line}: {error}.") from error


class Malformed(Exception):
    def __init__(self, line: int, cause: str) -> None:
        super().__init__(cause)
        self.line = line


def records(lines: Iterable[str], separator: str, first_line: int) -> Iterator[Record]:
    """The rows that hold anything."""
    reader, line = _reader(lines, delimiter=separator, strict=True), first_line
    try:
        for cells in reader:
            if any(map(str.strip, cells)):
                yield line, cells
            line = first_line + reader.line_num
    except csv.Error as error:
        raise Malformed(line, f"the row's quotation marks do not pair up ({error})") from error


def width_fault(cells: list[str], header: list[str]) -> str | None:
    """A row of another width may have its values under the wrong names."""
    count, width = len(cells), len(header)
    if count != width and any(map(str.strip, header[count:] + cells[width:])):
        return f"the header has {width} cells and this row {count}"
    return None


def header_candidates(top: list[str], separators: str) -> Iterator[tuple[int, str, list[str]]]:
    """Each line's number, and its cells by each separator."""
    for line, text in enumerate(top, 1):
        for separator in separators:
            for cells in _reader([text[: csv.field_size_limit()]], delimiter=separator):
                yield line, separator, cells


def _find_header(path: Path, top: list[str], names: Sequence[str]) -> tuple[int, str, list[str]]:
    """The line and the separator that give the most of the wanted names."""
    candidates = [
        (line, separator, [re.sub(r"[\s-]+", "_", cell.strip().lower()) for cell in cells])
        for line, separator, cells in header_candidates(top, SEPARATORS)
    ]
    found = max(candidates, key=lambda found: len({*names} & {*found[2]}), default=(0, "", []))
    line, _, header = found
    missing = [name for name in names if name not in header]
    if len(missing) == len(names):
        raise OperatorError(f"{path} is not CSV in UTF-8 with the columns {', '.join(names)}.")
    if missing:
        raise OperatorError(f"{path}, line {line}: the header lacks {', '.join(missing)}.")
    if repeated := [name for name in names if header.count(name) > 1]:
        raise OperatorError(f"{path}, line {line}: the header repeats {', '.join(repeated)}.")
    return found
