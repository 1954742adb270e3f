"""Bounds the memory that a session's prepared statements take in PostgreSQL.

Callers choose the shapes. asyncpg only counts them, and one can be a hundred times another.
"""

from itertools import accumulate
from typing import Any

from asyncpg.connection import _StatementCache  # type: ignore[attr-defined]

# PostgreSQL keeps about 100 bytes for each character of a statement.
CHARACTERS_A_PLAN = 8_000


class _WeighedStatements(_StatementCache):  # type: ignore[misc]
    __slots__ = ()

    def put(self, query: Any, statement: Any) -> None:
        super().put(query, statement)
        most = self.get_max_size()
        lengths = [len(each.query) for each in self.iter_statements()]
        fitting = sum(total <= most * CHARACTERS_A_PLAN for total in accumulate(reversed(lengths)))
        # That drops the least recently used. The newest is about to run.
        self.set_max_size(max(fitting, 1))
        self.set_max_size(most)


def keep_plans_by_weight(connection: Any) -> None:
    connection._stmt_cache.__class__ = _WeighedStatements
