"""How the cells of each field may be written."""

import re
from collections.abc import Callable, Mapping
from datetime import date
from decimal import Decimal
from functools import partial
from typing import Any, TypeVar
from uuid import UUID

from app.domain.calendar import DAY, add_months
from app.domain.inputs import check_value
from app.domain.people import MAX_HEIGHT_CM, MIN_HEIGHT_CM, Fitness, Foot, ProfileType
from app.domain.squads import DateOrder, DecimalMark, SquadField
from app.imports.cells import TEXT, WORD, Kind
from app.imports.country_names import country_codes
from app.imports.dates import month_named, read_date
from app.imports.squad.amounts import read_amount, read_currency
from app.imports.squad.headers import SALARIES, Column
from app.imports.squad.options import Options
from app.imports.vocabulary import Glossary, glossary, position_code

Value = TypeVar("Value")

AMOUNTS = {
    SquadField.MARKET_VALUE: SquadField.MARKET_VALUE_CURRENCY,
    SquadField.RELEASE_CLAUSE: SquadField.RELEASE_CLAUSE_CURRENCY,
    **dict.fromkeys(SALARIES.values(), SquadField.SALARY_CURRENCY),
}
DATES = (SquadField.BORN_ON, SquadField.CONTRACT_STARTS_ON, SquadField.CONTRACT_ENDS_ON)
YEAR_ALONE = re.compile(r"(20|21)\d\d(\.0)?")
_MONTH_AND_YEAR = re.compile(r"(?:(\d\d?)[-/.]|(\D+))(\d{4})")
_METRIC = re.compile(r"(\d+(?:[.,]\d+)?(?:e[-+]?\d\d?)?) ?(?:m|cm|cms|م|سم|متر)?\.?")
_METRES_THEN_CENTIMETRES = re.compile(r"([12]) ?m ?(\d\d)")
_FEET_AND_INCHES = re.compile(r"([3-8]) ?(?:'|′|ft\.?|-) ?(?:(1[01]|0?\d) ?(?:\"|”|''|′′|in\.?)?)?")
_CM_IN_AN_INCH = Decimal("2.54")
_YEARS_AHEAD = 30


def _known(look_up: Callable[[str], Value | None], text: str) -> Value:
    if (found := look_up(text)) is None:
        raise ValueError(text)
    return found


def _one_of(expected: str, section: str, kind: Callable[[str], Value]) -> Kind[Value]:
    return Kind(expected, (lambda text: kind(_known(glossary(section).get, text)),))


def _height(text: str) -> int:
    text = text.lower()
    if match := _METRIC.fullmatch(text):
        number = Decimal(match[1].replace(",", "."))
        centimetres = round(number * 100 if number < 3 else number)
    elif match := _METRES_THEN_CENTIMETRES.fullmatch(text):
        centimetres = int(match[1] + match[2])
    elif match := _FEET_AND_INCHES.fullmatch(text):
        centimetres = round((12 * int(match[1]) + int(match[2] or 0)) * _CM_IN_AN_INCH)
    else:
        raise ValueError(text)
    if not MIN_HEIGHT_CM <= centimetres <= MAX_HEIGHT_CM:
        raise ValueError(text)
    return centimetres


def _day(field: SquadField, options: Options, today: date, order: DateOrder, text: str) -> date:
    is_end = field is SquadField.CONTRACT_ENDS_ON
    if is_end and options.contract_end_month and YEAR_ALONE.fullmatch(text):
        day = _last_day(int(text[:4]), options.contract_end_month)
    elif is_end and (match := _MONTH_AND_YEAR.fullmatch(text)):
        day = _last_day(int(match[3]), int(match[1]) if match[1] else _known(month_named, match[2]))
    else:
        latest = today.year + _YEARS_AHEAD * is_end
        day = read_date(order, text, latest_year=latest, is_stated=bool(options.date_order))
    check_value(day)
    return day


def _last_day(year: int, month: int) -> date:
    return add_months(date(year, month, 1), 1) - DAY


def _position(kept: Glossary[str], text: str) -> str | ProfileType:
    """A list of the whole staff has the coach's job where a player has his position."""
    code = kept.get(text) or position_code(text)
    return code or ProfileType(_known(glossary("types").get, text))


def _note(text: str) -> str:
    check_value(text)
    return text


_CURRENCY = Kind("a currency such as EUR", (read_currency,))
_FIXED: dict[SquadField, Kind[Any]] = {
    SquadField.ID: Kind("an id from an export", (UUID,)),
    SquadField.NAME: TEXT,
    SquadField.GIVEN_NAME: TEXT,
    SquadField.FAMILY_NAME: TEXT,
    SquadField.ARABIC_NAME: WORD,
    SquadField.PROFILE_TYPE: _one_of("player, coach or staff", "types", ProfileType),
    SquadField.NATIONALITIES: Kind("a country's name or code", (partial(_known, country_codes),)),
    SquadField.FOOT: _one_of("left, right or both", "feet", Foot),
    SquadField.HEIGHT: Kind("a height from 100 to 250 cm, such as 185 or 1.85 m", (_height,)),
    SquadField.EMAIL: Kind("an email address", (_note,)),
    SquadField.PHONE: Kind("a phone number", WORD.notations),
    SquadField.FITNESS: _one_of("fit, doubtful, injured or recovering", "fitness", Fitness),
    SquadField.MEDICAL_NOTE: Kind("plain text of 10,000 characters at most", (_note,), TEXT.blanks),
    **dict.fromkeys((SquadField.CURRENCY, *AMOUNTS.values()), _CURRENCY),
}
FREE_TEXT = frozenset(
    field for field in _FIXED if field.endswith(("NAME", "NOTE")) or field is SquadField.EMAIL
)


def kind_of(
    column: Column, options: Options, positions: Mapping[str, str], today: date
) -> Kind[Any]:
    """Dates and amounts have a notation for each member of `DateOrder` or `DecimalMark`."""
    field = column.field
    if field in DATES:
        days = (partial(_day, field, options, today, order) for order in DateOrder)
        return Kind("a date such as 2027-06-30", tuple(days))
    if field in AMOUNTS:
        amounts = (partial(read_amount, mark, column.meaning.is_english) for mark in DecimalMark)
        return Kind("an amount such as 1500000 or €1.5m", tuple(amounts))
    if field is SquadField.POSITION:
        kept = Glossary((each, code) for code, name in positions.items() for each in (code, name))
        return Kind("a position such as CB or Centre-Back", (partial(_position, kept),))
    return _FIXED[field]
