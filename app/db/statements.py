"""Statements are built with SQLAlchemy Core, compiled once for each shape, and run on asyncpg."""

import dataclasses
from collections.abc import Callable, Iterable, Mapping
from functools import lru_cache, wraps
from typing import Any, Generic, ParamSpec, TypeVar

from sqlalchemy import (
    BindParameter,
    ClauseElement,
    ColumnElement,
    DateTime,
    Dialect,
    FromClause,
    Numeric,
    Uuid,
    any_,
    bindparam,
    func,
    select,
)
from sqlalchemy.dialects.postgresql import asyncpg
from sqlalchemy.types import TypeEngine, UserDefinedType

from app.db.columns import Convert, Ids

Row = TypeVar("Row")
Shape = ParamSpec("Shape")
Condition = ColumnElement[bool]

NOW: BindParameter[Any] = bindparam("now", type_=DateTime(timezone=True))
ID: BindParameter[Any] = bindparam("id", type_=Uuid)
IDS: BindParameter[Any] = bindparam("ids", type_=Ids)

_NUMERIC_OID = 1700
_SHAPES_KEPT = 512


class _Compiler(asyncpg.PGCompiler_asyncpg):
    def visit_bindparam(self, bindparam: BindParameter[Any], *args: Any, **kw: Any) -> Any:
        # Constants belong to the shape. As text, they let a generic plan use a partial index.
        if not bindparam.required:
            kw["literal_binds"] = True
        return super().visit_bindparam(bindparam, *args, **kw)  # type: ignore[no-untyped-call]


class _Dialect(asyncpg.PGDialect_asyncpg):
    statement_compiler = _Compiler
    supports_statement_cache = True


_DIALECT: Dialect = _Dialect(paramstyle="numeric_dollar")  # type: ignore[no-untyped-call]


def _reader(kind: TypeEngine[Any]) -> Convert | None:
    oid = _NUMERIC_OID if isinstance(kind, Numeric) else None
    return kind.dialect_impl(_DIALECT).result_processor(_DIALECT, oid)


def row_builder(row_class: Callable[..., Row]) -> Callable[..., Row]:
    """Takes the fields in order, also for a dataclass that wants them by keyword."""
    known = dataclasses.fields(row_class) if dataclasses.is_dataclass(row_class) else ()
    if not any(field.kw_only for field in known):
        return row_class
    names = [field.name for field in known]
    return lambda *values: row_class(**dict(zip(names, values, strict=False)))


def _row_maker(columns: Iterable[ColumnElement[Any]], row_class: Callable[..., Any]) -> Convert:
    readers = [(at, read) for at, c in enumerate(columns) if (read := _reader(c.type))]
    build = row_builder(row_class)

    def make(record: Iterable[Any]) -> Any:
        values = list(record)
        for at, read in readers:
            values[at] = read(values[at])
        return build(*values)

    return make


def as_tuple(*values: Any) -> tuple[Any, ...]:
    return values


def only(value: Any) -> Any:
    return value


class Statement(Generic[Row]):
    """A compiled statement, and how to make each of its rows from the columns in order."""

    def __init__(
        self, clause: ClauseElement, row_class: Callable[..., Row], *, replanned: bool = False
    ) -> None:
        """A `replanned` read is planned for each call's values, on which the best plan depends."""
        self.replanned = replanned
        compiled: Any = clause.compile(dialect=_DIALECT)
        self.sql: str = compiled.string
        self.parameter_names: list[str] = compiled.positiontup
        self._parameters = [
            (name, compiled.binds[name].type.dialect_impl(_DIALECT).bind_processor(_DIALECT))
            for name in self.parameter_names
        ]
        self.make_row: Callable[[Any], Row] = _row_maker(
            getattr(clause, "exported_columns", ()), row_class
        )

    def arguments(self, values: Mapping[str, Any]) -> list[Any]:
        return [write(values[name]) if write else values[name] for name, write in self._parameters]


def statement(
    row_class: Callable[..., Row], *, replanned: bool = False
) -> Callable[[Callable[Shape, ClauseElement]], Callable[Shape, Statement[Row]]]:
    """Compiles a builder's clause once for each shape. A shape never holds a caller's data."""

    def decorate(build: Callable[Shape, ClauseElement]) -> Callable[Shape, Statement[Row]]:
        @wraps(build)
        def compiled(*args: Shape.args, **kwargs: Shape.kwargs) -> Statement[Row]:
            return Statement(build(*args, **kwargs), row_class, replanned=replanned)

        return lru_cache(_SHAPES_KEPT)(compiled)  # type: ignore[return-value]

    return decorate


def among(column: ColumnElement[Any], ids: ColumnElement[Any] = IDS) -> Condition:
    return column == any_(ids)


def field_names(row_class: Any) -> list[str]:
    return [field.name for field in dataclasses.fields(row_class)]


def columns_for(row_class: Any, source: FromClause) -> list[ColumnElement[Any]]:
    """The columns for the class's leading fields; any others keep their defaults."""
    return [source.c[name] for name in field_names(row_class) if name in source.c]


class _RowList(UserDefinedType[list[Any]]):
    cache_ok = False

    def __init__(self, make_row: Convert) -> None:
        self.make_row = make_row

    def result_processor(self, dialect: Dialect, coltype: object) -> Convert:
        return lambda records: [self.make_row(record) for record in records]


def nested(row_class: Any, source: FromClause, *conditions: Condition) -> ColumnElement[Any]:
    """A column that holds a whole list of rows, so that one statement can load an aggregate."""
    columns = columns_for(row_class, source)
    rows = select(func.row(*columns)).where(*conditions).correlate_except(source)
    return func.array(rows.scalar_subquery(), type_=_RowList(_row_maker(columns, row_class)))
