"""A script: `workbook_reader.py SHEET MOST_BYTES` reads a workbook and writes lines of JSON.

The first holds the names of the visible sheets, and each other a row's number and its cells as
text. A few bytes can describe a sheet that fills any memory, so this runs in a capped process of
its own. It imports nothing of Mercato's, to start quickly.
"""

import resource
import sys
from collections.abc import Iterable, Sequence
from contextlib import suppress
from datetime import date, datetime
from decimal import Decimal

import orjson
from python_calamine import CalamineWorkbook, CellError, SheetTypeEnum, SheetVisibleEnum

_MEMORY_BYTES = 700 * 2**20
_CPU_SECONDS = 30


def _as_text(cell: object) -> str:
    match cell:
        case str():
            return cell
        case float() if cell.is_integer():
            return str(int(cell))
        case float():
            # With no point, so that it reads alike whichever mark the column's texts use.
            digits, _, fraction = f"{Decimal(f'{cell:.15g}'):f}".partition(".")
            return f"{digits}{fraction}e-{len(fraction)}" if fraction else digits
        case datetime():
            return cell.date().isoformat()
        case date():
            return cell.isoformat()
        case CellError():
            return cell.value
    return str(cell)


def _write(wanted: int) -> None:
    book = CalamineWorkbook.from_filelike(sys.stdin.buffer)
    names = [
        each.name
        for each in book.sheets_metadata
        if each.typ == SheetTypeEnum.WorkSheet and each.visible == SheetVisibleEnum.Visible
    ]
    sheet = book.get_sheet_by_name(names[wanted], load_merged_cells=False)
    out = sys.stdout.buffer
    out.write(orjson.dumps(names) + b"\n")
    if sheet.start:
        # The rows begin with the sheet's first, and their cells with the first that is used.
        margin = [""] * sheet.start[1]
        rows: Iterable[Sequence[object]] = sheet.iter_rows(preserve_errors=True)
        for number, row in enumerate(rows, 1):
            if any(cell != "" for cell in row):
                out.write(orjson.dumps([number, margin + list(map(_as_text, row))]) + b"\n")
    out.flush()


if __name__ == "__main__":
    place, most_bytes = map(int, sys.argv[1:])
    for limit, most in (
        (resource.RLIMIT_AS, _MEMORY_BYTES),
        (resource.RLIMIT_CPU, _CPU_SECONDS),
        (resource.RLIMIT_FSIZE, most_bytes),
        (resource.RLIMIT_CORE, 0),
    ):
        _, hard = resource.getrlimit(limit)
        with suppress(ValueError):  # macOS caps no address space.
            resource.setrlimit(limit, (most if hard < 0 else min(most, hard), hard))
    _write(place)
