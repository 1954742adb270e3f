"""Counts for filter menus, over the rows that a search finds."""

from dataclasses import dataclass
from typing import Any

from sqlalchemy import ClauseElement, Integer, bindparam, func, literal, null, select, union_all

from app.db.statements import as_tuple, statement
from app.domain.inputs import check_between
from app.domain.limits import DEFAULT_FACET_ROWS, MAX_FACET_ROWS
from app.services.reads.searching import Search, Shape, ViewOf, prepare
from app.services.reads.stretches import Stretch
from app.services.sessions import Session

_FIELDS, _LISTS = ("position", "club_country"), ("nationalities", "deal_types")


@dataclass(frozen=True, slots=True)
class Count:
    value: str
    count: int


@dataclass(frozen=True, slots=True)
class Facets:
    counted: int
    is_complete: bool
    positions: list[Count]
    club_countries: list[Count]
    nationalities: list[Count]
    deal_types: list[Count]


@statement(as_tuple, replanned=True)
def _counts(shape: Shape) -> ClauseElement:
    """Rows are taken by id, so which ones are counted depends on nothing that is withheld."""
    view, up_to = shape.view, bindparam("up_to", type_=Integer)
    rows = view.select(*(view.value(name).label(name) for name in ("id", *_FIELDS, *_LISTS)))
    rows, _ = Stretch([view["id"]], shape.filters, sieve=shape.sieve).order(rows, False, False)
    found = rows.limit(up_to + 1).cte("found_rows")
    counted = select(found).order_by(found.c.id).limit(up_to).cte("counted")
    parts: list[Any] = [select(null(), null(), func.count()).select_from(found)]
    for name in (*_FIELDS, *_LISTS):
        values = func.unnest(counted.c[name]) if name in _LISTS else counted.c[name]
        (value,) = select(values.label("value")).subquery().c
        parts.append(
            select(literal(name), value, func.count()).where(value.is_not(None)).group_by(value)
        )
    return union_all(*parts)


async def count_facets(
    session: Session, view_of: ViewOf, wanted: Search, up_to: int | None
) -> Facets:
    check_between(up_to, 1, MAX_FACET_ROWS, "upTo")
    up_to = up_to or DEFAULT_FACET_ROWS
    shape, values = await prepare(session, view_of, wanted)
    rows = await session.fetch(_counts(shape), up_to=up_to, **values)
    (found,) = (total for name, _, total in rows if name is None)

    def of(field: str) -> list[Count]:
        counts = [Count(value, total) for name, value, total in rows if name == field]
        return sorted(counts, key=lambda each: (-each.count, each.value))

    return Facets(min(found, up_to), found <= up_to, *map(of, (*_FIELDS, *_LISTS)))
