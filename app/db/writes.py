"""Writes to different tables share a round trip, as the parts of one statement.

PostgreSQL runs the parts in no set order, and checks foreign keys and runs AFTER triggers once all
are done. So a write must not read what another writes, unless it is to the same table.
"""

import re
from collections.abc import Iterable, Iterator, Mapping
from functools import lru_cache, partial
from typing import Any, NamedTuple

from sqlalchemy import Table

from app.db.statements import Statement

_PLACE = re.compile(r"\$(\d+)")
_SHAPES_KEPT = 512


class Write(NamedTuple):
    table: Table
    # With no WITH clause of its own.
    statement: Statement[Any]
    values: Mapping[str, Any]


def together(writes: Iterable[Write]) -> Iterator[tuple[str, list[Any]]]:
    """Statements and their arguments. A write to a table that one has already begins the next."""
    parts: dict[Table, Statement[Any]] = {}
    arguments: list[Any] = []
    for table, statement, values in writes:
        if table in parts:
            yield _as_one(*parts.values()), arguments
            parts, arguments = {}, []
        parts[table] = statement
        arguments += statement.arguments(values)
    if parts:
        yield _as_one(*parts.values()), arguments


@lru_cache(_SHAPES_KEPT)
def _as_one(*parts: Statement[Any]) -> str:
    texts, taken = [], 0
    for part in parts:
        texts.append(_PLACE.sub(partial(_moved, taken), part.sql))
        taken += len(part.parameter_names)
    *others, last = texts
    named = ", ".join(f"write_{at} AS ({text})" for at, text in enumerate(others))
    return f"WITH {named} {last}" if others else last


def _moved(by: int, place: re.Match[str]) -> str:
    return f"${int(place[1]) + by}"
