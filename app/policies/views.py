"""A view is a table as one kind of viewer may see it. Every read starts from one."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any

from sqlalchemy import (
    BindParameter,
    ColumnElement,
    FromClause,
    Integer,
    Select,
    Text,
    Uuid,
    and_,
    bindparam,
    case,
    cast,
    false,
    func,
    select,
    true,
    type_coerce,
)
from sqlalchemy.dialects.postgresql import array

from app.db.statements import Condition, field_names
from app.domain.parties import Role, Tier, tier_of

# The kind of viewer, which fixes a statement's shape. None is anonymous.
Viewer = Role | None
PARTY: BindParameter[Any] = bindparam("party", type_=Uuid)
SEAT: BindParameter[Any] = bindparam("seat", type_=Uuid)
TIER: BindParameter[Any] = bindparam("tier", type_=Integer)


def opaque(condition: Condition) -> Condition:
    """The planner guesses that a policy passes one row, and then sorts the whole table.

    Of a condition that it cannot look into it expects half, and so walks an index.
    """
    return func.coalesce(condition, false())


def likely(condition: Condition) -> Condition:
    """The planner expects nearly every row to pass a test for NOT NULL."""
    return case((condition, 1)).is_not(None)


def tier_reaches(viewer: Viewer, least: Tier) -> Condition:
    if least is Tier.BASIC:
        return true()
    return least.rank <= TIER if tier_of(viewer).rank >= least.rank else false()


@dataclass(frozen=True)
class Guarded:
    """A column, and the condition under which the viewer sees it."""

    _column: ColumnElement[Any]
    _visible: Condition | None = None

    @property
    def value(self) -> ColumnElement[Any]:
        """NULL where it is withheld."""
        if self._visible is None:
            return self._column
        return type_coerce(case((self._visible, self._column)), self._column.type)

    def where(self, test: Callable[[ColumnElement[Any]], Condition]) -> Condition:
        """A filter that no withheld value passes. It tests the bare column, so an index serves."""
        tested = test(self._column)
        return tested if self._visible is None else and_(self._visible, tested)

    @property
    def visible(self) -> Condition | None:
        """None if whoever sees the row sees this."""
        return self._visible

    @property
    def is_known(self) -> Condition:
        return self.where(lambda column: column.is_not(None))

    @property
    def sort_key(self) -> ColumnElement[Any]:
        """Only for a statement that is filtered by `is_known`."""
        return self._column

    @property
    def is_empty(self) -> Condition:
        """Or withheld."""
        return self._column.is_(None) if self._visible is None else ~opaque(self.is_known)

    @property
    def table(self) -> FromClause:
        """Only for a plain column."""
        table: FromClause = self._column.table
        return table


class Options(Guarded):
    """A list of the words that fit. A filter tests only the conditions of those that it names."""

    def __init__(self, fits: Mapping[Any, Condition]) -> None:
        self.fits = {str(word): fit for word, fit in fits.items()}
        super().__init__(array([case((fit, word)) for word, fit in self.fits.items()], type_=Text))


def age_on(day: ColumnElement[Any], born_on: ColumnElement[Any]) -> ColumnElement[int]:
    return cast(func.date_part("year", func.age(day, born_on)), Integer)


@dataclass(frozen=True)
class Indexing:
    """How the search index holds a view whose rows are each about one person."""

    # Those that anyone could ever see. It must not depend on the time.
    rows: Condition = field(default_factory=true)
    # When the clock next changes a row, other than through its person.
    steady_until: ColumnElement[Any] | None = None


@dataclass(frozen=True)
class View:
    source: FromClause
    fields: Mapping[str, Guarded]
    allowed: Condition = field(default_factory=true)
    indexing: Indexing | None = None

    def __getitem__(self, name: str) -> Guarded:
        return self.fields[name]

    def value(self, name: str) -> ColumnElement[Any]:
        return self.fields[name].value

    def select(self, *columns: Any) -> Select[*tuple[Any, ...]]:
        return select(*columns).select_from(self.source).where(self.allowed)

    def rows(self, row_class: Any) -> Select[*tuple[Any, ...]]:
        return self.select(*(self.value(name).label(name) for name in field_names(row_class)))

    def count(self) -> Select[*tuple[Any, ...]]:
        return self.select(func.count())


ViewOf = Callable[[Viewer], View]


def shown(source: FromClause, *names: str, when: Condition | None = None) -> dict[str, Guarded]:
    return {name: Guarded(source.c[name], when) for name in names}
