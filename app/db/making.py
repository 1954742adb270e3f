"""From records to rows. As dataclasses does, it writes one plain function for each shape."""

import dataclasses
from collections.abc import Callable, Sequence
from typing import Any

from app.db.columns import Convert


def row_maker(
    row_class: Callable[..., Any],
    readers: Sequence[Convert | None],
    *,
    beside: int | None = None,
    only: Sequence[str] | None = None,
    tagged: bool = False,
) -> Convert:
    """`readers` has one for each column. The last `beside` make a tuple that follows the row.

    With `only`, the columns are those fields. The row lacks the others, so using one raises.
    A `tagged` record has one more column, which is left out.
    """
    values = [f"read{at}(v{at})" if read else f"v{at}" for at, read in enumerate(readers)]
    width = len(values) - (beside or 0)
    own, rest = values[:width], "".join(f"{value}, " for value in values[width:])
    if only is None:
        lines = [f"row = build({', '.join(_arguments(row_class, own))})"]
    else:
        lines = ["row = new(build)", *map("row.{} = {}".format, only, own)]
    unpacking = f"[{', '.join(f'v{at}' for at in range(len(values) + tagged))}] = record"
    result = "return row" if beside is None else f"return row, ({rest})"
    scope: dict[str, Any] = {f"read{at}": read for at, read in enumerate(readers)}
    scope |= {"build": row_class, "new": object.__new__}
    exec("\n ".join(["def make(record):", unpacking, *lines, result]), scope)
    make: Convert = scope["make"]
    return make


def _arguments(row_class: Any, values: list[str]) -> list[str]:
    fields = dataclasses.fields(row_class) if dataclasses.is_dataclass(row_class) else ()
    if any(field.kw_only for field in fields):
        return [f"{field.name}={value}" for field, value in zip(fields, values, strict=False)]
    return values
