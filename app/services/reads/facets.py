"""Counts for filter menus, over the rows that a search finds."""

from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass
from operator import itemgetter

from sqlalchemy import (
    ClauseElement,
    ColumnElement,
    Integer,
    bindparam,
    func,
    select,
    tuple_,
)

from app.db.statements import as_tuple, statement
from app.domain.inputs import check_between
from app.domain.limits import MAX_FACET_ROWS
from app.policies import names
from app.policies.views import ViewOf
from app.services.reads.searching import Search, Shape, prepare
from app.services.reads.stretches import Stretch
from app.services.sessions import Session

_FIELDS = ("position", "club_country", "nationalities", "deal_types")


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
def _counts(shape: Shape, bounded: bool) -> ClauseElement:
    """A row for each value of each field, and a last one for all that were found."""
    view, up_to = shape.view, bindparam("up_to", type_=Integer)
    rows = view.select(*(view.value(name).label(name) for name in _FIELDS))
    counted: ColumnElement[int]
    if bounded:
        # Rows are taken by id, so which ones are counted depends on nothing that is withheld.
        rows, (id,) = Stretch([view["id"]], shape.filters, sieve=shape.sieve).order(
            rows, False, False
        )
        first = rows.add_columns(id.label("id")).limit(up_to + 1).subquery()
        is_extra = func.row_number().over(order_by=first.c.id) > up_to
        found = select(first, is_extra.label("is_extra")).subquery()
        counted = func.count().filter(~found.c.is_extra)
    else:
        by_text = [] if shape.word_count is None else [names.matching(view)]
        found, counted = rows.where(*shape.filters, *by_text).subquery(), func.count()
    fields = found.c[_FIELDS]
    each_alone = func.grouping_sets(*fields, tuple_())
    return select(*fields, counted, func.count(), func.grouping(*fields)).group_by(each_alone)


async def count_facets(
    session: Session, view_of: ViewOf, wanted: Search, up_to: int | None
) -> Facets:
    check_between(up_to, 1, MAX_FACET_ROWS, "upTo")
    search = await prepare(session, view_of, wanted)
    async with search.in_index(session) as found:
        if found:
            rows = found.rows if up_to is None else found.rows.leading(up_to, ["id"], False, None)
            return _facets(len(rows), len(found.rows), map(rows.tally, _FIELDS))
    counts = _counts(search.shape, up_to is not None)
    groups = await session.fetch(counts, up_to=up_to, **search.values)
    *_, counted, total, _ = max(groups, key=itemgetter(-1))

    def tally(field: int) -> Counter[str]:
        times: Counter[str] = Counter()
        for group in groups:
            for value in [group[field]] if isinstance(group[field], str) else group[field] or ():
                times[value] += group[len(_FIELDS)]
        return times

    return _facets(counted, total, map(tally, range(len(_FIELDS))))


def _facets(counted: int, total: int, tallies: Iterable[Counter[str]]) -> Facets:
    def commonest_first(tally: Counter[str]) -> list[Count]:
        counts = [Count(str(value), times) for value, times in tally.items() if value and times]
        return sorted(counts, key=lambda each: (-each.count, each.value))

    return Facets(counted, counted == total, *map(commonest_first, tallies))
