"""Rows as CSV or xlsx. Text that looks like a formula stays text."""

import csv
from collections.abc import Sequence
from datetime import date
from io import TextIOWrapper
from typing import IO

from app.domain.money import Money, decimals_of
from app.domain.spreadsheets import escaped
from app.exports.tables import Row

_DIGITS_OF_A_CELL = 15
_COLUMN_WIDTH = 18
# Excel counts a 29 February 1900, so earlier days would come back wrong.
_FIRST_SERIAL_DAY = date(1900, 3, 1)


def _amount_as_text(money: Money) -> str:
    # With exactly three decimals, 1.005 dinars would read as a thousand and five in half the world.
    places = decimals_of(money.currency)
    return f"{money.amount:.{places + (places == 3)}f}"


class CsvWriter:
    def __init__(self, file: IO[bytes], title: str) -> None:
        # Without the byte-order mark, Excel does not take it for UTF-8.
        self._text = TextIOWrapper(file, "utf-8-sig", newline="")
        self._writer = csv.writer(self._text)

    def write(self, rows: Sequence[Row]) -> None:
        self._writer.writerows(map(self._cell, row) for row in rows)

    def close(self) -> None:
        self._text.detach()

    @staticmethod
    def _cell(value: object) -> object:
        if isinstance(value, Money):
            return _amount_as_text(value)
        return escaped(value) if isinstance(value, str) else value


class XlsxWriter:
    def __init__(self, file: IO[bytes], title: str) -> None:
        from xlsxwriter import Workbook  # 2 MB that most servers never need

        options = {"constant_memory": True, "default_date_format": "yyyy-mm-dd"}
        self._book = Workbook(file, options)
        self._sheet = self._book.add_worksheet(title)
        self._sheet.freeze_panes(1, 0)
        self._row = 0

    def write(self, rows: Sequence[Row]) -> None:
        for row in rows:
            if not self._row:
                self._sheet.set_column(0, len(row) - 1, _COLUMN_WIDTH)
            for column, value in enumerate(row):
                self._write_cell(column, value)
            self._row += 1

    def close(self) -> None:
        self._book.close()

    def _write_cell(self, column: int, value: object) -> None:
        sheet, row = self._sheet, self._row
        match value:
            case None | "":
                pass
            case Money() if len(value.amount.as_tuple().digits) > _DIGITS_OF_A_CELL:
                sheet.write_string(row, column, _amount_as_text(value))
            case Money():
                sheet.write_number(row, column, value.amount)
            case int():
                sheet.write_number(row, column, value)
            case date() if value >= _FIRST_SERIAL_DAY:
                sheet.write_datetime(row, column, value)
            case str() if value.startswith("<r>") and value.endswith("</r>"):
                # The library would take this for markup of its own, and write it unescaped.
                sheet.write_rich_string(row, column, value[:1], value[1:2], value[2:])
            case _:
                sheet.write_string(row, column, str(value))
