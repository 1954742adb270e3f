"""From records to rows. As dataclasses does, it writes one plain function for each shape."""

import dataclasses
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import count
from typing import Any

from app.db.columns import Convert

# On the class of a row that came with relations: the names of the attributes that hold them.
JOINED = "joined"


@dataclass(frozen=True)
class Layout:
    """What a record's columns are."""

    row_class: Callable[..., Any]
    # One for each column, those of `joined` apart. NULL is not passed to it.
    readers: Sequence[Convert | None]
    # So many last columns make a tuple that follows the row.
    beside: int | None = None
    # The columns are just these fields. The row lacks the others, so using one raises.
    only: Sequence[str] | None = None
    # The attributes whose columns follow. One is None if all of its columns are.
    joined: Sequence[tuple[str, "Layout"]] = ()
    # What a joined row is wrapped in.
    wrap: Convert | None = None


def row_maker(layout: Layout, *, tagged: bool = False) -> Convert:
    """A `tagged` record has one more column, which is left out."""
    scope: dict[str, Any] = {"new": object.__new__}
    places = count()
    lines, _, rest = _making("row", layout, places, scope)
    unpacking = f"[{', '.join(f'v{at}' for at in range(next(places) + tagged))}] = record"
    result = "return row" if layout.beside is None else f"return row, ({rest})"
    exec("\n ".join(["def make(record):", unpacking, *lines, result]), scope)
    make: Convert = scope["make"]
    return make


def _making(
    row: str, layout: Layout, places: Iterator[int], scope: dict[str, Any]
) -> tuple[list[str], list[str], str]:
    """The lines that make the row, the names of its columns, and the values beside it."""
    readers = {f"v{next(places)}": read for read in layout.readers}
    scope |= {f"read_{column}": read for column, read in readers.items()}
    values = [
        f"None if {column} is None else read_{column}({column})" if read else column
        for column, read in readers.items()
    ]
    width = len(values) - (layout.beside or 0)
    joined = tuple(name for name, _ in layout.joined)
    scope[f"{row}_class"] = _with_room(layout.row_class, joined) if joined else layout.row_class
    lines = _filling(row, layout, values[:width], scope)
    for name, child in layout.joined:
        making, columns, _ = _making(f"{row}_{name}", child, places, scope)
        lines.append(f"if {' and '.join(f'{each} is None' for each in columns)}:")
        lines += [f" {row}.{name} = None", "else:", *(f" {line}" for line in making)]
        made, scope[f"wrap_{name}"] = f"{row}_{name}", child.wrap
        lines.append(f" {row}.{name} = " + (f"wrap_{name}({made})" if child.wrap else made))
    return lines, list(readers), "".join(f"{value}, " for value in values[width:])


@cache
def _with_room(row_class: Any, joined: tuple[str, ...]) -> type:
    return type(row_class.__name__, (row_class,), {"__slots__": joined, JOINED: joined})


def _filling(row: str, layout: Layout, values: list[str], scope: dict[str, Any]) -> list[str]:
    kind: Any = layout.row_class
    names, fields = layout.only, dataclasses.fields(kind) if dataclasses.is_dataclass(kind) else ()
    if names is None:
        if not any(field.kw_only for field in fields):
            return [f"{row} = {row}_class({', '.join(values)})"]
        names = [field.name for field in fields]
        if vars(kind)["__dataclass_params__"].frozen:
            return [f"{row} = {row}_class({', '.join(map('{}={}'.format, names, values))})"]
        # Matching fifty keywords would take several times as long as filling the slots.
        values = values + [_default(row, field, scope) for field in fields[len(values) :]]
    return [f"{row} = new({row}_class)", *map(f"{row}.{{}} = {{}}".format, names, values)]


def _default(row: str, field: "dataclasses.Field[Any]", scope: dict[str, Any]) -> str:
    name, is_made = f"{row}_default_{field.name}", field.default is dataclasses.MISSING
    scope[name] = field.default_factory if is_made else field.default
    return f"{name}()" if is_made else name
