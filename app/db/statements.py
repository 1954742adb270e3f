"""Statements are built with SQLAlchemy Core, compiled once for each shape, and run on asyncpg."""

import dataclasses
import re
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import replace
from datetime import datetime
from decimal import Decimal
from functools import cached_property, lru_cache, wraps
from typing import Any, Generic, NamedTuple, ParamSpec, TypeVar

from sqlalchemy import (
    BindParameter,
    ClauseElement,
    ColumnElement,
    DateTime,
    Dialect,
    FromClause,
    Label,
    Numeric,
    Uuid,
    any_,
    bindparam,
    func,
    literal_column,
    select,
)
from sqlalchemy.dialects.postgresql import asyncpg
from sqlalchemy.types import TypeEngine, UserDefinedType

from app.db.columns import Convert, Ids
from app.db.making import Layout, row_maker
from app.db.selections import EVERYTHING, Selection, fields_used

Row = TypeVar("Row")
Shape = ParamSpec("Shape")
Condition = ColumnElement[bool]

NOW: BindParameter[Any] = bindparam("now", type_=DateTime(timezone=True))
ID: BindParameter[Any] = bindparam("id", type_=Uuid)
IDS: BindParameter[Any] = bindparam("ids", type_=Ids)

_NUMERIC_OID = 1700
_SHAPES_KEPT = 512
# asyncpg is several times as slow to decode these as Python is to read their text.
_FROM_TEXT: dict[type, Convert] = {Numeric: Decimal, DateTime: datetime.fromisoformat}
_PARENT = "parent_row"
_PLACE = re.compile(r"\$(\d+)")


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


def _readers(columns: Iterable[ColumnElement[Any]]) -> list[Convert | None]:
    return [_reader(column.type) for column in columns]


def as_tuple(*values: Any) -> tuple[Any, ...]:
    return values


def only(value: Any) -> Any:
    return value


class Statement(Generic[Row]):
    """A compiled statement, and how to make each of its rows from the columns in order."""

    def __init__(
        self,
        clause: ClauseElement,
        row_class: Callable[..., Row],
        *,
        replanned: bool = False,
        beside: int | None = None,
        lent: int = 0,
    ) -> None:
        """A `replanned` read is planned for each call's values, on which the best plan depends.

        With `beside`, each result is a pair: the row, and that many last columns.
        After all of those come the columns that are `lent` to joins, so it must be narrowed.
        """
        self.replanned = replanned
        compiled: Any = clause.compile(dialect=_DIALECT)
        self.sql: str = compiled.string
        self.parameter_names: list[str] = compiled.positiontup
        self._parameters = [
            (name, compiled.binds[name].type.dialect_impl(_DIALECT).bind_processor(_DIALECT))
            for name in self.parameter_names
        ]
        columns = list(getattr(clause, "exported_columns", ()))
        self._from_text = [_FROM_TEXT.get(type(each.type)) for each in columns]
        self._layout = Layout(row_class, _readers(columns[: len(columns) - lent]), beside)
        self.make_row: Callable[[Any], Row] = row_maker(self._layout)
        self.is_piped = False

    @cached_property
    def piped(self) -> "Statement[Row]":
        """The same read, free to share a round trip with others. Only for one that is short."""
        piped, tag = copy(self), len(self.parameter_names) + 1
        piped.sql = f"SELECT *, ${tag}::integer FROM ({self.sql}) AS piped"
        piped.make_row, piped.is_piped = row_maker(self._layout, tagged=True), True
        return piped

    def narrowed(
        self, selection: Selection, *also: str, bare: bool = False, joins: "Joins" = ()
    ) -> "Statement[Row]":
        """The same read, whose rows have only the fields that are used. PostgreSQL then drops the
        work behind the other columns, which for a guarded one is most of it.

        A `bare` one of pairs may also leave out the columns beside the row.
        """
        return self if selection is EVERYTHING else _shaped(self, selection, also, bare, joins)

    def _shape(
        self, selection: Selection, also: tuple[str, ...], bare: bool, joins: "Joins"
    ) -> "Statement[Row]":
        whole = self._layout
        assert "__slots__" in vars(whole.row_class), "or a missing field would read as its default"
        names = field_names(whole.row_class)
        used = fields_used(whole.row_class, selection.union(also))
        width = len(whole.readers) - (whole.beside or 0)
        kept = [at for at, name in enumerate(names) if name in used]
        only: list[str] | None = [names[at] for at in kept]
        # Only the class's own __init__ fills a frozen row, or a field that has no column.
        is_frozen = vars(whole.row_class)["__dataclass_params__"].frozen
        if len(kept) == width or is_frozen or any(at >= width for at in kept):
            kept, only = list(range(width)), None
        beside = 0 if bare else whole.beside
        kept += range(width, width + (beside or 0))
        readers = [self._from_text[at] or whole.readers[at] for at in kept]
        labels = [f'"{name}"' for name in names[:width]]
        labels += [f"_{at}" for at in range(whole.beside or 0)]
        alias = _PARENT if joins else "whole"
        columns = [f"{alias}.{labels[at]}" + "::text" * bool(self._from_text[at]) for at in kept]
        columns += [f"{join.name}.*" for join in joins]
        source = f"({self.sql}) AS {alias} ({', '.join(labels)})"
        parameters = dict(self._parameters)
        for join in joins:
            parameters |= join.read._parameters
            places = {name: f"${at}" for at, name in enumerate(parameters, 1)}
            source += (
                f" LEFT JOIN LATERAL ({join.read._with_places(places)}) AS {join.name} ON true"
            )
        joined = [(join.name, replace(join.read._layout, wrap=join.wrap)) for join in joins]
        shaped = copy(self)
        shaped.sql = f"SELECT {', '.join(columns)} FROM {source}"
        shaped._parameters, shaped.parameter_names = list(parameters.items()), list(parameters)
        shaped._layout = Layout(whole.row_class, readers, beside, only, joined)
        shaped.make_row = row_maker(shaped._layout)
        vars(shaped).pop("piped", None)
        return shaped

    def _with_places(self, places: Mapping[str, str]) -> str:
        return _PLACE.sub(lambda found: places[self.parameter_names[int(found[1]) - 1]], self.sql)

    def arguments(self, values: Mapping[str, Any]) -> list[Any]:
        given = [write(values[name]) if write else values[name] for name, write in self._parameters]
        return [*given, 0] if self.is_piped else given


Lent = tuple[Label[Any], ...]


def of_parent(name: str, kind: TypeEngine[Any] | None = None) -> ColumnElement[Any]:
    return literal_column(f"{_PARENT}.{name}", kind)


class Join(NamedTuple):
    """A relation that comes in each row's own record, as its attribute `name`."""

    name: str
    # Of one row at most. It names the columns of the parent's statement by `of_parent`.
    read: Statement[Any]
    # The columns that it names besides the parent's fields, which that statement has to add.
    lent: Lent = ()
    wrap: Convert | None = None


Joins = tuple[Join, ...]
# One bound for all statements together, since callers choose the selections.
_shaped = lru_cache(_SHAPES_KEPT // 2)(Statement._shape)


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
        return lambda records: list(map(self.make_row, records))


def nested(row_class: Any, source: FromClause, *conditions: Condition) -> ColumnElement[Any]:
    """A column that holds a whole list of rows, so that one statement can load an aggregate."""
    columns = columns_for(row_class, source)
    rows = select(func.row(*columns)).where(*conditions).correlate_except(source)
    return func.array(
        rows.scalar_subquery(), type_=_RowList(row_maker(Layout(row_class, _readers(columns))))
    )
