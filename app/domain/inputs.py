"""Checks that hold for everything a caller types."""

import re
from collections.abc import Sized
from datetime import date
from decimal import Decimal

from app.domain.limits import (
    FIRST_YEAR,
    LAST_YEAR,
    MAX_LIST_LENGTH,
    MAX_NAME_LENGTH,
    MAX_TEXT_LENGTH,
)
from app.domain.refusals import Refusal, invalid, within

_PERCENT_DECIMALS = 4
_NESTING = list, dict
_CHECKED = str, date, *_NESTING
_UNSTORABLE = re.compile("[\0\ud800-\udfff]")


def check_value(value: object, *field: str) -> None:
    if isinstance(value, str):
        if len(value) > MAX_TEXT_LENGTH:
            raise invalid(f"Text may have {MAX_TEXT_LENGTH:,} characters at most.", *field)
        if _UNSTORABLE.search(value):
            raise invalid("Text may not hold a NUL character or a lone surrogate.", *field)
    elif isinstance(value, date) and not FIRST_YEAR <= value.year <= LAST_YEAR:
        raise invalid(f"A date must lie in the years {FIRST_YEAR} to {LAST_YEAR}.", *field)
    elif isinstance(value, list):
        check_length(value, MAX_LIST_LENGTH, *field)


def check_deeply(value: object) -> None:
    if not isinstance(value, dict):
        check_value(value)
    if isinstance(value, _NESTING):
        for step, item in value.items() if isinstance(value, dict) else enumerate(value):
            if isinstance(item, _CHECKED):
                try:
                    check_deeply(item)
                except Refusal:
                    with within(str(step)):
                        raise


def check_length(items: Sized, most: int, *field: str) -> None:
    if len(items) > most:
        raise invalid(f"This list may have {most:,} items at most.", *field)


def required_text(text: str, field: str) -> str:
    if not text.strip():
        raise invalid(f"The {field} may not be empty.", field)
    return text


def clean_name(text: str, field: str = "name") -> str:
    name = " ".join(required_text(text, field).split())
    if len(name) > MAX_NAME_LENGTH:
        raise invalid(f"The {field} may have {MAX_NAME_LENGTH} characters at most.", field)
    return name


def clean_arabic_name(text: str | None) -> str | None:
    return clean_name(text, "arabicName") if text and text.strip() else None


def check_between(value: int | None, least: int, most: int, field: str) -> None:
    if value is not None and not least <= value <= most:
        raise invalid(f"{field} must be from {least} to {most}, not {value}.", field)


def check_percent(percent: Decimal, field: str = "percent") -> None:
    if not 0 <= percent <= 100 or percent != round(percent, _PERCENT_DECIMALS):
        message = f"A percentage must be from 0 to 100, with {_PERCENT_DECIMALS} decimals at most."
        raise invalid(message, field)


def check_order(first: date | None, last: date | None, field: str) -> None:
    if first and last and last < first:
        raise invalid(f"The last day, {last}, is before the first, {first}.", field)
