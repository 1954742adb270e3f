"""A list is read in stretches, each of which an index can serve in order."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import takewhile
from typing import Any

from sqlalchemy import ColumnElement, FromClause, Select, bindparam, select, tuple_

from app.db.statements import Condition
from app.policies.views import Guarded

Rows = Select[*tuple[Any, ...]]
Keys = list[ColumnElement[Any]]


@dataclass(frozen=True, eq=False)
class Sieve:
    """A filter on one table of a view, by columns that every viewer of the row sees.

    Its rows are found by its own index and sorted first. The policy's joins then run only until
    the page is full.
    """

    table: FromClause
    condition: Condition


@dataclass(frozen=True, eq=False)
class Stretch:
    # They end in a unique one, and none is empty within the stretch.
    keys: Sequence[Guarded]
    filters: Sequence[Condition] = ()
    # What each cursor in this stretch holds before those keys. Neighbours in one order share it.
    mark: tuple[Any, ...] = ()
    sieve: Sieve | None = None

    def holds(self, cursor: tuple[Any, ...]) -> bool:
        marked, keys = cursor[: len(self.mark)], cursor[len(self.mark) :]
        return marked == self.mark and None not in keys

    def order(self, rows: Rows, descending: bool, resumed: bool) -> tuple[Rows, Keys]:
        """The rows in order, after the parameters `after_0` and so on, and their keys."""
        keys = [key.sort_key for key in self.keys]
        places = enumerate(keys, len(self.mark))
        after: Keys = [bindparam(f"after_{at}", type_=key.type) for at, key in places if resumed]
        rows = rows.where(*self.filters)
        if self.sieve:
            table, own = self.sieve.table, _leading(keys, self.sieve.table)
            columns = [table.c.id, *(key.label(f"key_{at}") for at, key in enumerate(own))]
            # OFFSET keeps the planner from merging a subquery into its parent.
            found = select(*columns).where(self.sieve.condition).correlate(None).offset(0)
            id, *sifted = found.subquery("found").c
            in_order = _from(select(id, *sifted), list(sifted), after, descending)
            id, *sifted = _by(in_order, list(sifted), descending).offset(0).subquery("sifted").c
            rows, keys = rows.where(table.c.id == id), [*sifted, *keys[len(own) :]]
        if resumed:
            here, there = tuple_(*keys), tuple_(*after)
            rows = rows.where(here < there if descending else here > there)
        return _by(rows, keys, descending), keys


def _leading(keys: Keys, table: FromClause) -> Keys:
    return list(takewhile(lambda key: set(select(key).columns_clause_froms) == {table}, keys))


def _from(rows: Rows, keys: Keys, after: Keys, descending: bool) -> Rows:
    if not (keys and after):
        return rows
    here, there = tuple_(*keys), tuple_(*after[: len(keys)])
    return rows.where(here <= there if descending else here >= there)


def _by(rows: Rows, keys: Keys, descending: bool) -> Rows:
    return rows.order_by(*(key.desc() if descending else key for key in keys))
