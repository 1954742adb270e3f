"""The ways in which a cell can write a text, a number or a date."""

import re
from collections.abc import Callable
from contextlib import suppress
from dataclasses import dataclass
from datetime import date, datetime, timedelta
from decimal import Decimal
from functools import partial
from typing import Generic, TypeVar

from app.domain.inputs import check_value, clean_name
from app.domain.limits import MAX_NAME_LENGTH

Value = TypeVar("Value", covariant=True)

_NO_VALUE = frozenset({"", "-", "na", "n/a", "#n/a", "nan", "nat", "null", "none", "\\n"})
_LARGEST_WHOLE = 2**63 - 1
_EURO = re.compile(r"€|\bEUR\b")
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_TIME_OF_DAY = re.compile(r"[ T]\d\d?:\d\d.*")
_SERIAL_DAY = re.compile(r"\d{5}(\.0+)?")
_SERIAL_DAY_ZERO = date(1899, 12, 30)
_CLEAR_DATES = (
    "%Y/%m/%d",
    "%Y-%m-%d",
    "%d.%m.%Y",
    "%d %b %Y",
    "%d-%b-%Y",
    "%d %B %Y",
    "%b %d, %Y",
    "%B %d, %Y",
)


@dataclass(frozen=True)
class Kind(Generic[Value]):
    """A column keeps to one of its kind's notations. Each raises on what it cannot read."""

    expected: str
    notations: tuple[Callable[[str], Value], ...]
    blanks: frozenset[str] = _NO_VALUE


def _text(text: str) -> str:
    check_value(text)
    return clean_name(text)


def _decimal(point: str, thousands: str, text: str) -> Decimal:
    plain = _SPACED_THOUSANDS.sub("", _EURO.sub("", text)).strip()
    grouped, fraction = rf"[1-9]\d{{0,2}}([{thousands}]\d{{3}})+", rf"([{point}]\d+)?"
    if not re.fullmatch(rf"[-+]?({grouped}{fraction}|\d+{fraction}([eE][-+]?\d\d?)?)", plain):
        raise ValueError(text)
    return Decimal(plain.replace(thousands, "").replace(point, "."))


def _whole(point: str, thousands: str, text: str) -> int:
    number = Decimal(text) if text.isdecimal() else _decimal(point, thousands, text)
    if abs(number) > _LARGEST_WHOLE or number % 1:
        raise ValueError(text)
    return int(number)


def _date(order: tuple[str, ...], text: str) -> date:
    day = _TIME_OF_DAY.sub("", text)
    with suppress(ValueError):
        return date.fromisoformat(day)
    if _SERIAL_DAY.fullmatch(day):
        return _SERIAL_DAY_ZERO + timedelta(days=float(day))
    for pattern in (*order, *_CLEAR_DATES):
        with suppress(ValueError):
            return datetime.strptime(day, pattern).date()  # noqa: DTZ007
    raise ValueError(text)


# Only an empty cell is no text: Nan and Na are names.
TEXT = Kind(f"plain text of {MAX_NAME_LENGTH} characters at most", (_text,), frozenset({""}))
WORD = Kind(TEXT.expected, (_text,))
NUMBER = Kind(
    "a plain number such as 1500", (partial(_decimal, ".", ","), partial(_decimal, ",", "."))
)
WHOLE = Kind("a whole number such as 2025", (partial(_whole, ".", ","), partial(_whole, ",", ".")))
DATE = Kind(
    "a date such as 2027-06-30",
    (partial(_date, ("%d/%m/%Y", "%d-%m-%Y")), partial(_date, ("%m/%d/%Y", "%m-%d-%Y"))),
)
