"""Reading each column in the one notation that fits it, and saying what only the caller knows."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date
from typing import Any

from app.domain.limits import MAX_NAME_LENGTH, MAX_TEXT_LENGTH
from app.domain.money import Money, checked_money, clean_currency, decimals_of
from app.domain.payments import PERIODS_IN_A_YEAR
from app.domain.refusals import Refusal
from app.domain.squads import DateOrder, DecimalMark, SquadField
from app.imports.cells import Kind, read_each
from app.imports.squad.amounts import DOLLAR, UNNAMED, Amount
from app.imports.squad.headers import SALARIES, Column
from app.imports.squad.kinds import AMOUNTS, DATES, FREE_TEXT, YEAR_ALONE, kind_of
from app.imports.squad.options import Options, quoted, settled_by
from app.imports.vocabulary import listed, plain_words

_PLAIN = str.maketrans("٠١٢٣٤٥٦٧٨٩۰۱۲۳۴۵۶۷۸۹٫٬’–—−", "01234567890123456789.''---")
_INVISIBLE = re.compile("[\u061c\u200b\u200e\u200f\u202a-\u202e\u2066-\u2069\ufeff]")
_SHEET_ERROR = re.compile(r"#(REF!|DIV/0!|VALUE!|NAME\?|NUM!|NULL!|SPILL!)")
_TWO_LETTER_CODES = re.compile(r"[A-Z]{2}(-[A-Z]{3})?([;,/] ?[A-Z]{2}(-[A-Z]{3})?)*")
_ORDER_IN_HEADER = re.compile(r"(dd[-/]mm)|mm[-/]dd[-/]y", re.IGNORECASE)
_PER_YEAR = {field: PERIODS_IN_A_YEAR[period] for period, field in SALARIES.items()}
_DOLLAR_SIGNED = frozenset("USD CAD AUD NZD SGD HKD MXN ARS CLP COP UYU BRL".split())  # noqa: SIM905
_LEAST_LIKELY_AMOUNT = 100
_ENOUGH_TO_JUDGE = 3

Reading = dict[str, Any]


@dataclass(frozen=True, slots=True)
class Fault:
    """Stands in the place of a cell's value."""

    cause: str


@dataclass(slots=True)
class _Cells:
    column: Column
    kind: Kind[Any]
    cells: list[str]
    # Each distinct cell that holds a value, in its plain form.
    plain: dict[str, str]
    # What each notation makes of those that it can read.
    readings: list[Reading]

    @property
    def fitting(self) -> list[int]:
        most = max(map(len, self.readings))
        return [at for at, reading in enumerate(self.readings) if len(reading) == most]

    def in_doubt(self) -> list[str]:
        first, *others = (self.readings[at] for at in self.fitting)
        texts = self.plain.values()
        return [text for other in others for text in texts if first.get(text) != other.get(text)]


@dataclass(slots=True)
class ColumnReader:
    options: Options
    positions: Mapping[str, str]
    today: date
    problems: list[Refusal] = field(default_factory=list)
    warnings: list[Refusal] = field(default_factory=list)

    def read(
        self, columns: list[Column], cells: dict[int, list[str]]
    ) -> dict[SquadField, list[Any]]:
        """For each field, each row's value, None or `Fault`. It uses `cells` up, to save memory."""
        dates = {c.field: self._parse(c, cells.pop(c.number)) for c in columns if c.field in DATES}
        values: dict[SquadField, list[Any]] = {}
        # Amounts come last, after the columns that give their currencies.
        for column in sorted(columns, key=lambda column: column.field in AMOUNTS):
            name = column.field
            each = dates.get(name) or self._parse(column, cells.pop(column.number))
            if not self._is_readable(each):
                continue
            if name in DATES:
                values[name] = _values(each, self._order(each, dates.values()))
            elif name in AMOUNTS:
                currencies = values.get(AMOUNTS[name]) or values.get(SquadField.CURRENCY)
                values[name] = self._money(each, currencies)
            else:
                values[name] = _values(each, 0)
        return values

    def _parse(self, column: Column, cells: list[str]) -> _Cells:
        kind = kind_of(column, self.options, self.positions, self.today)
        plain = {cell: _plain(cell, column.field) for cell in dict.fromkeys(cells)}
        blanks = kind.blanks | {"#n/a"}
        if column.field is SquadField.NATIONALITIES:
            # Among codes, NA is Namibia.
            is_coded = all(map(_TWO_LETTER_CODES.fullmatch, filter(None, plain.values())))
            blanks -= {"na"} if is_coded else set()
        plain = {cell: text for cell, text in plain.items() if text.lower() not in blanks}
        longest = MAX_TEXT_LENGTH if column.field in FREE_TEXT else MAX_NAME_LENGTH
        texts = {text for text in plain.values() if len(text) <= longest}
        readings = [read_each(texts, notation) for notation in kind.notations]
        unknown = set(filter(_says_unknown, texts.difference(*readings)))
        plain = {cell: text for cell, text in plain.items() if text not in unknown}
        return _Cells(column, kind, cells, plain, readings)

    def _is_readable(self, each: _Cells) -> bool:
        column, texts = each.column, list(each.plain.values())
        years = [text for text in texts if YEAR_ALONE.fullmatch(text)]
        is_end = column.field is SquadField.CONTRACT_ENDS_ON
        if is_end and years and not self.options.contract_end_month:
            says = f"gives the year alone, as {quoted(years[0])}"
            self._ask("contractEndMonth", column, says, "to its month, such as 6 for June")
        elif any(each.readings) or not texts:
            return True
        elif column.field is SquadField.ID and not column.is_mapped:
            column.ignore("these are not the ids that an export gives")
        elif len(texts) < _ENOUGH_TO_JUDGE:
            return True
        else:
            misfit = f"{quoted(texts[0])} is not {each.kind.expected}"
            says = f"was taken for `{column.field}`, but {misfit}"
            self._ask("columns", column, says, "to mark it as something else, or as `IGNORED`")
        return False

    def _ask(self, option: str, column: Column, says: str, how: str) -> None:
        verb = "Use" if option == "columns" else "Set"
        self.problems.append(settled_by(option, f"The {column} {says}. {verb} `{option}` {how}."))

    def _order(self, each: _Cells, others: Iterable[_Cells]) -> int:
        """A file keeps to one order, so another column's dates can settle this one's."""
        orders = list(DateOrder)
        if self.options.date_order:
            fitting = [orders.index(self.options.date_order)]
        elif each.in_doubt() and (said := _ORDER_IN_HEADER.search(each.column.header)):
            fitting = [orders.index(DateOrder.DAY_FIRST if said[1] else DateOrder.MONTH_FIRST)]
        elif doubts := each.in_doubt():
            fitting = list({other.fitting[0] for other in others if len(other.fitting) == 1})
            if len(fitting) != 1:
                says = f"could be day-first or month-first, as in {quoted(doubts[0])}"
                self._ask("dateOrder", each.column, says, "to `DAY_FIRST` or `MONTH_FIRST`")
                return 0
        else:
            fitting = each.fitting
        if each.readings[0] != each.readings[1]:
            each.column.read_as = orders[fitting[0]].spoken
        return fitting[0]

    def _mark(self, each: _Cells, currencies: Iterable[object]) -> int | None:
        if self.options.decimal_mark:
            return list(DecimalMark).index(self.options.decimal_mark)
        doubts = each.in_doubt()
        if not doubts:
            return each.fitting[0]
        # 900,000 has three decimals only if it is scaled, or in a currency that has three.
        point, comma = each.readings
        if all(text in point and text in comma for text in doubts):
            units = [each.column.meaning.unit, *(point[text].unit for text in doubts)]
            codes = {*currencies, *(unit.currency for unit in units)}
            has_mills = any(isinstance(code, str) and decimals_of(code) > 2 for code in codes)
            grouping = {int(comma[text].number > point[text].number) for text in doubts}
            if len(grouping) == 1 and not has_mills and not any(unit.scale for unit in units):
                return grouping.pop()
        says = f"could have a decimal point or a decimal comma, as in {quoted(doubts[0])}"
        self._ask("decimalMark", each.column, says, "to `POINT` or `COMMA`")
        return None

    def _money(self, each: _Cells, currencies: Sequence[Any] | None) -> list[Any]:
        column, unit = each.column, each.column.meaning.unit
        stated = clean_currency(self.options.currency) if self.options.currency else None
        mark = self._mark(each, {stated, unit.currency, *(currencies or ())})
        if mark is None:
            return []
        amounts = _values(each, mark)
        written = [amount for amount in amounts if isinstance(amount, Amount)]
        if not (currencies or unit.scale or column.is_mapped) and _look_scaled(written):
            says = f"has amounts such as {written[0].number}, which look like thousands or millions"
            how = "to mark it as `IGNORED`, or put the unit in its header, such as (€m)"
            self._ask("columns", column, says, how)
            return amounts
        if column.meaning.unread and not column.is_mapped and _rest_on_header(written, column):
            says = f"says {quoted(' '.join(column.meaning.unread))}, which is not understood"
            how = f"to mark it as `IGNORED`, or to confirm `{column.field}` if its amounts stand"
            self._ask("columns", column, says, how)
            return amounts
        dollar = stated if stated in _DOLLAR_SIGNED else "USD"
        signs = {amount.unit.currency for amount in written} - {None, UNNAMED}
        named = (unit.currency if unit.currency != UNNAMED else None) or stated
        usual = named or (signs.copy().pop() if len(signs) == 1 and not unit.currency else None)
        values, used = [], set()
        for amount, beside in zip(amounts, currencies or [None] * len(amounts), strict=True):
            value = amount
            if isinstance(amount, Amount):
                own = amount.unit.currency
                if own == UNNAMED:
                    code = beside or named
                else:
                    code = (own if own != DOLLAR else None) or beside or own or usual
                used.add(code)
                value = _as_money(amount, dollar if code == DOLLAR else code, column)
            values.append(value)
        if None in used:
            self._ask("currency", column, "has amounts with no currency", "to a code, such as EUR")
        if DOLLAR in used and stated != dollar:
            message = f"In the {column}, $ is read as USD. For another dollar, set `currency`."
            self._warn("currency", message)
        if column.meaning.lacks_period and written:
            self._warn(
                "columns",
                f"The {column} is read as a year's pay. If it is not, use `columns` to mark it "
                "as `MONTHLY_SALARY` or `WEEKLY_SALARY`.",
            )
        codes = sorted({value.currency for value in values if isinstance(value, Money)})
        scale = [f"in units of {unit.scale:,}"] if unit.scale else []
        column.read_as = ", ".join(codes + scale) or None
        return values

    def _warn(self, option: str, message: str) -> None:
        self.warnings.append(settled_by(option, message))


def _plain(cell: str, field: SquadField) -> str:
    if field in FREE_TEXT:
        return unicodedata.normalize("NFC", cell).strip()
    return unicodedata.normalize("NFKC", _INVISIBLE.sub("", cell)).translate(_PLAIN).strip()


def _says_unknown(text: str) -> bool:
    return text.strip("-?. ") == "" or " ".join(plain_words(text)) in listed("unknown")


def _values(each: _Cells, notation: int) -> list[Any]:
    reading, values = each.readings[notation], {}
    for cell, text in each.plain.items():
        if _SHEET_ERROR.fullmatch(text):
            values[cell] = Fault(f"{quoted(cell)} is a spreadsheet's error")
        elif text in reading:
            values[cell] = reading[text]
        elif any(text in other for other in each.readings):
            values[cell] = Fault(f"{quoted(cell)} is not written like the rest of its column")
        else:
            values[cell] = Fault(f"{quoted(cell)} is not {each.kind.expected}")
    return list(map(values.get, each.cells))


def _rest_on_header(amounts: list[Amount], column: Column) -> bool:
    """Only the header gives a bare number's unit, and says whether pay is gross."""
    return any(column.field in _PER_YEAR or not any(each.unit) for each in amounts)


def _look_scaled(amounts: list[Amount]) -> bool:
    small = sum(0 < each.number < _LEAST_LIKELY_AMOUNT and not each.unit.scale for each in amounts)
    return 2 * small > len(amounts)


def _as_money(amount: Amount, currency: str | Fault | None, column: Column) -> Money | Fault | None:
    if not isinstance(currency, str):
        return currency
    scale = amount.unit.scale or column.meaning.unit.scale or 1
    try:
        number = amount.number * scale * _PER_YEAR.get(column.field, 1)
        return checked_money(Money(number, currency), "amount")
    except Refusal as refusal:
        return Fault(refusal.message.removesuffix("."))
