"""Opaque cursors. One holds only values that its reader was shown, or ids."""

from base64 import urlsafe_b64decode, urlsafe_b64encode
from collections.abc import Sequence
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from typing import Annotated, Any
from uuid import UUID

import orjson
from pydantic import AwareDatetime, Field, TypeAdapter

from app.domain.inputs import check_value
from app.domain.refusals import Refusal, invalid

_BOUNDED: dict[type, Any] = {
    int: Annotated[int, Field(ge=-(2**31), lt=2**31)],
    Decimal: Annotated[Decimal, Field(max_digits=20, decimal_places=4)],
    datetime: AwareDatetime,
    date: date,
    str: str,
    UUID: UUID,
}


def encode(order: str, keys: Sequence[object]) -> str:
    return urlsafe_b64encode(orjson.dumps([order, keys], default=str)).decode()


@cache
def _reader(kinds: tuple[type, ...]) -> TypeAdapter[Any]:
    keys = tuple.__class_getitem__(tuple(_BOUNDED[kind] | None for kind in kinds))
    cursor: Any = tuple.__class_getitem__((str, keys))
    return TypeAdapter(cursor)


def bad_cursor() -> Refusal:
    return invalid("That is not a cursor of this list in this order.", "after")


def decode(cursor: str, order: str, kinds: tuple[type, ...]) -> tuple[Any, ...]:
    """The keys, of which the last is never empty."""
    try:
        made_for, keys = _reader(kinds).validate_json(urlsafe_b64decode(cursor))
        for key in keys:
            check_value(key)
    except (ValueError, Refusal):
        raise bad_cursor() from None
    if made_for != order or keys[-1] is None:
        raise bad_cursor()
    return tuple(keys)
