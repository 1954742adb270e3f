"""Column types that turn stored values straight into the domain's own."""

import json
from collections.abc import Callable, Iterable
from dataclasses import fields
from datetime import UTC, date
from decimal import Decimal
from enum import EnumType, StrEnum
from functools import cache
from operator import methodcaller
from typing import Any

import orjson
from pydantic import TypeAdapter
from sqlalchemy import Column, DateTime, Dialect, Text, TypeDecorator, Uuid
from sqlalchemy.dialects.postgresql import ARRAY, JSON, JSONB

from app.domain.finance.flows import BudgetStage, Flows
from app.domain.frozen import maker_of
from app.domain.lines import LINE_KINDS, Line
from app.domain.terms import Solidarity, Terms
from app.domain.words import DealType

Convert = Callable[[Any], Any]


class Converted(TypeDecorator[Any]):
    """Hands out one plain function each way, where TypeDecorator would wrap three."""

    def to_stored(self, value: Any) -> Any:
        return value

    def from_stored(self, value: Any) -> Any:
        raise NotImplementedError

    def bind_processor(self, dialect: Dialect) -> Convert:
        return lambda value: None if value is None else self.to_stored(value)

    def result_processor(self, dialect: Dialect, coltype: object) -> Convert:
        """Rows are made by `row_maker`, which passes no NULL."""
        return self.from_stored


class Choice(Converted):
    impl = Text
    cache_ok = True

    def __init__(self, choices: type[StrEnum]) -> None:
        super().__init__()
        self.choices = choices

    @property
    def python_type(self) -> type:
        return str

    def result_processor(self, dialect: Dialect, coltype: object) -> Convert:
        return {each.value: each for each in self.choices}.get


class Choices(Converted):
    impl = ARRAY(Text)
    cache_ok = True

    def __init__(self, choices: type[StrEnum]) -> None:
        super().__init__()
        self.choices, self._by_value = choices, {each.value: each for each in choices}

    def to_stored(self, value: Any) -> Any:
        return sorted(value)

    def from_stored(self, value: Any) -> Any:
        return frozenset(map(self._by_value.__getitem__, value))


class Ids(Converted):
    impl = ARRAY(Uuid)
    cache_ok = True

    def to_stored(self, value: Any) -> Any:
        return list(value)

    def from_stored(self, value: Any) -> Any:
        return frozenset(value)


class Texts(Converted):
    impl = ARRAY(Text)
    cache_ok = True

    def from_stored(self, value: Any) -> Any:
        return tuple(value)


_adapter: Callable[[Any], TypeAdapter[Any]] = cache(TypeAdapter)


class Document(Converted):
    """A dataclass, or a tuple of them, as JSON."""

    impl = JSONB
    cache_ok = True

    def __init__(self, shape: Any) -> None:
        super().__init__()
        self.shape = shape

    def to_stored(self, value: Any) -> Any:
        if value == ():
            return "[]"
        return _adapter(self.shape).dump_json(value, exclude_defaults=True).decode()

    def from_stored(self, value: Any) -> Any:
        return () if value == "[]" else _adapter(self.shape).validate_json(value)


class Records(Converted):
    """Rows, as mappings, in one JSON value. An array for each column takes longer to send."""

    impl = JSON
    cache_ok = False

    def __init__(self, columns: Iterable[Column[Any]]) -> None:
        super().__init__()
        self._writers = [(each.name, write) for each in columns if (write := _to_json(each.type))]

    def to_stored(self, value: Any) -> Any:
        rows = list(map(dict, value))
        for name, write in self._writers:
            for row in rows:
                if row[name] is not None:
                    row[name] = write(row[name])
        return orjson.dumps(rows, default=str).decode()


def _to_json(kind: Any) -> Convert | None:
    if isinstance(kind, DateTime):
        # A caller may give an offset that PostgreSQL would not read.
        return methodcaller("astimezone", UTC)
    if isinstance(kind, Document | TermsDocument):
        return lambda value: orjson.Fragment(kind.to_stored(value))
    return kind.to_stored if isinstance(kind, FlowsText | Choices | Ids) else None


_short_json = json.JSONEncoder(separators=(",", ":")).encode


class FlowsText(Converted):
    """Short JSON, which an index can hold. Its sums can be too large for orjson."""

    impl = Text
    cache_ok = True

    def to_stored(self, value: Any) -> Any:
        return _short_json(value)

    def from_stored(self, value: Any) -> Any:
        """One value, or several that commas join."""
        return [Flows(BudgetStage[stage], *rest) for stage, *rest in json.loads(f"[{value}]")]


class TermsDocument(Converted):
    """Terms with their lines as one value, so that one trigger can freeze them."""

    impl = JSONB
    cache_ok = True
    version = 1

    def to_stored(self, value: Any) -> Any:
        stored = {name: getattr(value, name) for name in _TERMS_FIELDS}
        stored["lines"] = [{line.key: vars(line)} for line in value.lines]
        return orjson.dumps({"version": self.version, **stored}, default=str).decode()

    def from_stored(self, value: Any) -> Any:
        stored = orjson.loads(value)
        starts_on, ends_on = stored["starts_on"], stored["ends_on"]
        return _make_terms(
            _DEAL_TYPES[stored["deal_type"]],
            stored["currency"],
            starts_on and date.fromisoformat(starts_on),
            ends_on and date.fromisoformat(ends_on),
            tuple([_line_reader(key)(line[key]) for line in stored["lines"] for key in line]),
            tuple(stored["conditions"]),
            _SOLIDARITIES[stored.get("solidarity", "INCLUDED")],
        )


_make_terms = maker_of(Terms)
_TERMS_FIELDS = [field.name for field in fields(Terms)]
_DEAL_TYPES, _SOLIDARITIES = dict(DealType.__members__), dict(Solidarity.__members__)


@cache
def _line_reader(key: str) -> Callable[[dict[str, Any]], Line]:
    """It was checked before it was stored, and validating it again takes three times as long."""
    kind = LINE_KINDS[key]
    found = ((field.name, _from_json(field.type)) for field in fields(kind))
    conversions = [(name, convert) for name, convert in found if convert]
    new, assign = object.__new__, object.__setattr__

    def read(stored: dict[str, Any]) -> Line:
        for name, convert in conversions:
            if (value := stored.get(name)) is not None:
                stored[name] = convert(value)
        assign(line := new(kind), "__dict__", stored)
        return line

    return read


def _from_json(annotation: Any) -> Convert | None:
    if annotation in (str, str | None, int, int | None, bool):
        return None
    if annotation in (Decimal, Decimal | None):
        return Decimal
    if isinstance(annotation, EnumType):
        return dict[str, Any](annotation.__members__).__getitem__
    return _adapter(annotation).validator.validate_python
