"""Statements are built with SQLAlchemy Core, compiled once for each shape, and run on asyncpg."""

import dataclasses
import re
from collections.abc import Callable, Iterable, Mapping
from copy import copy
from dataclasses import replace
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
    ) -> None:
        """A `replanned` read is planned for each call's values, on which the best plan depends.

        With `beside`, each result is a pair: the row, and that many last columns.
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
        self._numeric = {at for at, each in enumerate(columns) if type(each.type) is Numeric}
        self._layout = Layout(row_class, _readers(columns), beside)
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
        narrow = self._narrow(selection.union(also), bare)
        # Planning them for each call would cost more than a statement for each does.
        return narrow._join(joins) if joins and not self.replanned else narrow

    def _narrow(self, selection: Selection, bare: bool) -> "Statement[Row]":
        whole = self._layout
        assert "__slots__" in vars(whole.row_class), "or a missing field would read as its default"
        names, used = field_names(whole.row_class), fields_used(whole.row_class, selection)
        width = len(whole.readers) - (whole.beside or 0)
        kept = [at for at, name in enumerate(names) if name in used]
        # A field with no column needs its default, which only the class's own __init__ gives.
        if len(kept) == width or any(at >= width for at in kept):
            return self
        only, beside = [names[at] for at in kept], 0 if bare else whole.beside
        kept += range(width, width + (beside or 0))
        # asyncpg is five times as slow to decode a number as Decimal is to read its text.
        readers = [_decimal if at in self._numeric else whole.readers[at] for at in kept]
        labels = [f'"{name}"' for name in names[:width]]
        labels += [f"_{at}" for at in range(whole.beside or 0)]
        columns = ", ".join(labels[at] + "::text" * (at in self._numeric) for at in kept)
        sql = f"SELECT {columns} FROM ({self.sql}) AS whole ({', '.join(labels)})"
        return self._rewritten(sql, Layout(whole.row_class, readers, beside, only))

    def _join(self, joins: "Joins") -> "Statement[Row]":
        # A lateral subquery with a limit can only be run row by row, which keeps the rows' order.
        sql, parameters = f"SELECT * FROM ({self.sql}) AS own", dict(self._parameters)
        for join in joins:
            parameters |= (each for each in join.read._parameters if each[0] != ID.key)
            places = {name: f"${at}" for at, name in enumerate(parameters, 1)}
            child = join.read._with_places(places | {ID.key: f'own."{join.by}"'})
            sql += f" LEFT JOIN LATERAL ({child} LIMIT 1) AS {join.name} ON true"
        children = [(join.name, replace(join.read._layout, wrap=join.wrap)) for join in joins]
        joined = self._rewritten(sql, replace(self._layout, joined=children))
        joined._parameters, joined.parameter_names = list(parameters.items()), list(parameters)
        return joined

    def _with_places(self, places: Mapping[str, str]) -> str:
        return _PLACE.sub(lambda found: places[self.parameter_names[int(found[1]) - 1]], self.sql)

    def _rewritten(self, sql: str, layout: Layout) -> "Statement[Row]":
        other = copy(self)
        other.sql, other._layout, other.make_row = sql, layout, row_maker(layout)
        vars(other).pop("piped", None)
        return other

    def arguments(self, values: Mapping[str, Any]) -> list[Any]:
        given = [write(values[name]) if write else values[name] for name, write in self._parameters]
        return [*given, 0] if self.is_piped else given


class Join(NamedTuple):
    """A relation that comes in each row's own record, as its attribute `name`."""

    name: str
    # The row's field that `read` takes as `id`. The first row that it finds is the relation.
    by: str
    read: Statement[Any]
    wrap: Convert | None = None


Joins = tuple[Join, ...]
# One bound for all statements together, since callers choose the selections.
_shaped = lru_cache(_SHAPES_KEPT // 2)(Statement._shape)


def _decimal(text: str | None) -> Decimal | None:
    return None if text is None else Decimal(text)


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
