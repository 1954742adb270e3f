"""Scalars that take exactly one spelling, so that nothing is guessed or rounded."""

import re
from datetime import UTC, date, datetime
from decimal import Decimal
from typing import Any

import orjson
import strawberry

from app.domain.squads import Upload

_DECIMAL = re.compile(r"-?[0-9]{1,30}(\.[0-9]{1,30})?")
_DATE = re.compile(r"[0-9]{4}-[0-9]{2}-[0-9]{2}")


def _parse_decimal(value: Any) -> Decimal:
    if type(value) not in (str, int) or not _DECIMAL.fullmatch(str(value)):
        raise ValueError('A Decimal is a string of digits with an optional point: "1500000.00".')
    return Decimal(value)


def _write_decimal(value: Decimal) -> str:
    text = str(value)  # Four times as quick as a format.
    return f"{value:f}" if "E" in text else text


def _parse_date(value: Any) -> date:
    if not isinstance(value, str) or not _DATE.fullmatch(value):
        raise ValueError('A Date is written year first: "2027-06-30".')
    return date.fromisoformat(value)


def _parse_instant(value: Any) -> datetime:
    instant = datetime.fromisoformat(value.upper()) if isinstance(value, str) else None
    if instant is None or instant.tzinfo is None:
        raise ValueError('A DateTime needs its offset: "2027-02-02T23:00:00+00:00".')
    return instant


def _write_instant(value: datetime) -> str:
    """As `isoformat` writes it, in a quarter of the time."""
    return orjson.dumps(value.astimezone(UTC))[1:-1].decode()


def _parse_upload(value: Any) -> Upload:
    if not isinstance(value, Upload):
        raise ValueError("An Upload is a file, sent in a multipart request over HTTP.")
    return value


SCALARS: dict[object, Any] = {
    Upload: strawberry.scalar(
        name="Upload",
        description="A file of 20 MB at most, sent by the GraphQL multipart request specification.",
        parse_value=_parse_upload,
    ),
    Decimal: strawberry.scalar(
        name="Decimal",
        description='An exact number, sent as a string: "1500000.00".',
        serialize=_write_decimal,
        parse_value=_parse_decimal,
    ),
    date: strawberry.scalar(
        name="Date",
        description='A calendar day, read in the time zone of the club\'s country: "2027-06-30".',
        serialize=date.isoformat,
        parse_value=_parse_date,
    ),
    datetime: strawberry.scalar(
        name="DateTime",
        description="An instant in RFC 3339, with an offset. Answers are in UTC.",
        serialize=_write_instant,
        parse_value=_parse_instant,
    ),
}
