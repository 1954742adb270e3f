"""The ways in which a cell can write a text, a number or a date."""

import re
from collections.abc import Callable, Iterable
from contextlib import suppress
from dataclasses import dataclass
from decimal import Decimal
from functools import partial
from typing import Generic, TypeVar

from app.domain.inputs import check_value, clean_name
from app.domain.limits import MAX_NAME_LENGTH
from app.domain.refusals import Refusal
from app.domain.squads import DateOrder, DecimalMark
from app.imports.dates import read_date

Value = TypeVar("Value", covariant=True)

_NO_VALUE = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "\\n"})
_LARGEST_WHOLE = 2**63 - 1
_EURO = re.compile(r"€|\bEUR\b")
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_MARKS = {DecimalMark.POINT: (".", ","), DecimalMark.COMMA: (",", ".")}
_NUMBERS = {
    mark: re.compile(
        rf"[-+]?([1-9]\d{{0,2}}([{thousands}]\d{{3}})+([{point}]\d+)?"
        rf"|\d+([{point}]\d+)?([eE][-+]?\d\d?)?)"
    )
    for mark, (point, thousands) in _MARKS.items()
}


@dataclass(frozen=True)
class Kind(Generic[Value]):
    """A column keeps to one of its kind's notations. Each raises on what it cannot read."""

    expected: str
    notations: tuple[Callable[[str], Value], ...]
    blanks: frozenset[str] = _NO_VALUE


def _text(text: str) -> str:
    check_value(text)
    return clean_name(text)


def read_each(texts: Iterable[str], notation: Callable[[str], Value]) -> dict[str, Value]:
    """The values of those that it can read."""
    values = {}
    for text in texts:
        with suppress(ValueError, ArithmeticError, Refusal):
            values[text] = notation(text.strip())
    return values


def read_decimal(mark: DecimalMark, text: str) -> Decimal:
    plain = _SPACED_THOUSANDS.sub("", text).strip()
    if not _NUMBERS[mark].fullmatch(plain):
        raise ValueError(text)
    point, thousands = _MARKS[mark]
    return Decimal(plain.replace(thousands, "").replace(point, "."))


def _in_euros(mark: DecimalMark, text: str) -> Decimal:
    return read_decimal(mark, _EURO.sub("", text))


def _whole(mark: DecimalMark, text: str) -> int:
    number = Decimal(text) if text.isdecimal() else _in_euros(mark, text)
    if abs(number) > _LARGEST_WHOLE or number % 1:
        raise ValueError(text)
    return int(number)


# Only an empty cell is no text: Nan and Na are names.
TEXT = Kind(f"plain text of {MAX_NAME_LENGTH} characters at most", (_text,), frozenset({""}))
WORD = Kind(TEXT.expected, (_text,))
NUMBER = Kind(
    "a plain number such as 1500", tuple(partial(_in_euros, each) for each in DecimalMark)
)
WHOLE = Kind("a whole number such as 2025", tuple(partial(_whole, each) for each in DecimalMark))
DATE = Kind("a date such as 2027-06-30", tuple(partial(read_date, each) for each in DateOrder))
