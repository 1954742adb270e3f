"""The orders of a search, each as the stretches in which it is read."""

from sqlalchemy import and_

from app.policies import names
from app.policies.holders import person
from app.policies.search import SORT_FIELDS, MarketSort
from app.policies.views import Guarded, View
from app.services.reads.stretches import Sieve, Stretch

_ALWAYS_KNOWN = (MarketSort.NEWEST, MarketSort.NAME)


def by_name(view: View, query: str = "text") -> Sieve:
    return Sieve(view["sort_name"].table, names.matching(view, query))


def best_first(view: View, word_count: int, is_short: bool) -> list[Stretch]:
    """Names with each word whole, then the others. Short beginnings come unranked, by id."""
    id, near = view["id"], names.near_rank(view, word_count)
    whole = Stretch([names.whole_rank(view), id], mark=(0,), sieve=by_name(view, "whole"))
    if not is_short:
        return [whole, Stretch([near, id], mark=(1,), sieve=by_name(view, "not_whole"))]
    begun = Stretch([id], [names.matching(view, "begun")], mark=(2, 0))
    return [whole, begun, Stretch([near, id], mark=(3,), sieve=by_name(view, "slipped"))]


def sorted_by(view: View, sort: MarketSort, sieve: Sieve | None) -> list[Stretch]:
    """Rows with a visible value first, then the empty and withheld ones by id."""
    values = [view[name] for name in SORT_FIELDS[sort]]
    table, id = values[0].table, view["id"]
    # Many rows share a value, so the next key must come from the same index.
    if table is id.table:
        ties = in_empties = [id]
    else:
        his = Guarded(person.c.id if table is person else table.c.professional_id)
        rest = [] if id.table is person else [id]
        ties, in_empties = [his, *rest], [Guarded(person.c.id), *rest]
    if sort in _ALWAYS_KNOWN:
        return [Stretch([*values, *ties], sieve=sieve)]
    # An amount and its currency are known together.
    known = and_(values[-1].is_known, values[0].sort_key.is_not(None))
    return [
        Stretch([*values, *ties], [known], sieve=sieve),
        Stretch(in_empties, [values[0].is_empty], (None,) * len(values), sieve),
    ]
