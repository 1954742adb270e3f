"""The ways in which a cell can write a date."""

import re
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

from babel import Locale

from app.domain.squads import DateOrder
from app.imports.vocabulary import Glossary, languages

# Arabic has other month names in the Levant and the Maghreb.
_REGIONS = ("en_GB", "ar_SY", "ar_MA", "ar_DZ")
_AGE = re.compile(r"\s*\(\d\d?\D{0,8}\)$")
_TIME_OF_DAY = re.compile(r",?[ T]\d\d?:\d\d.*")
_SERIAL_DAY = re.compile(r"\d{5}(\.\d+)?")
_SERIAL_DAY_ZERO = date(1899, 12, 30)
_IN_FIGURES = re.compile(r"(\d{1,4}) ?([-/. ]) ?(\d\d?) ?\2 ?(\d{1,4})\.?")
_ORDINAL = re.compile(r"(?<=\d)(st|nd|rd|th|er|o)\b")
_FIGURES = re.compile(r"\d+")


@cache
def _months() -> Glossary[int]:
    names = [Locale.parse(code).months["format"] for code in (*languages(), *_REGIONS)]
    return Glossary(
        (name, number)
        for widths in names
        for width in ("wide", "abbreviated")
        for number, name in widths[width].items()
    )


def month_named(text: str) -> int | None:
    return _months().get(_FIGURES.sub(" ", _ORDINAL.sub("", text)))


def read_date(
    order: DateOrder, text: str, *, latest_year: int | None = None, is_stated: bool = False
) -> date:
    """Only with `latest_year` may a year have two figures. Unless the order `is_stated` by the
    caller, a date with points is day-first, as it is wherever people write them."""
    day = _TIME_OF_DAY.sub("", _AGE.sub("", text))
    if "W" not in day:
        with suppress(ValueError):
            return date.fromisoformat(day)
    if _SERIAL_DAY.fullmatch(day):
        return _SERIAL_DAY_ZERO + timedelta(days=int(float(day)))
    if match := _IN_FIGURES.fullmatch(day):
        first, mark, second, last = match.groups()
        if len(first) == 4:
            return date(int(first), int(second), int(last))
        if order is DateOrder.MONTH_FIRST and (is_stated or mark != "."):
            first, second = second, first
        return date(_year(last, latest_year), int(second), int(first))
    month = month_named(day)
    first, last = _FIGURES.findall(day)
    if month is None or max(len(first), len(last)) > 4:
        raise ValueError(text)
    if len(first) == 4:
        first, last = last, first
    return date(_year(last, latest_year), month, int(first))


def _year(figures: str, latest: int | None) -> int:
    if len(figures) == 4:
        return int(figures)
    if len(figures) != 2 or latest is None:
        raise ValueError(figures)
    return latest - (latest - int(figures)) % 100
