"""The orders of a search, each as the stretches in which it is read."""

from functools import partial

from sqlalchemy import and_

from app.policies import names
from app.policies.search import SORT_FIELDS, MarketSort
from app.policies.views import View, likely
from app.services.reads.stretches import Sieve, Stretch

ALWAYS_KNOWN = (MarketSort.NEWEST, MarketSort.NAME)


def by_name(view: View, query: str = "text") -> Sieve:
    return Sieve(view["sort_name"].table, names.matching(view, query))


def best_first(view: View, word_count: int, is_short: bool, is_rare: bool) -> list[Stretch]:
    """Just those words; those words among others, squads first; then beginnings and slips.

    Short beginnings come unranked, by id.
    """
    id, near = view["id"], names.near_rank(view, word_count)
    among_others = partial(Stretch, [names.length(view), id], sieve=by_name(view, "among_others"))
    whole = [Stretch([names.exact_rank(view), id], mark=(0,), sieve=by_name(view, "exact"))]
    if club := view.fields.get("owner_id"):
        whole += [among_others([club.is_known], (1,)), among_others([likely(club.is_empty)], (2,))]
    else:
        whole.append(among_others([], (1,)))
    if not is_short:
        return [*whole, Stretch([near, id], mark=(3,), sieve=by_name(view, "not_whole"))]
    begun = Stretch([id], [names.matching(view, "begun")], mark=(4, 0))
    if is_rare:
        begun = Stretch([id], mark=begun.mark, sieve=by_name(view, "begun"))
    return [*whole, begun, Stretch([near, id], mark=(5,), sieve=by_name(view, "slipped"))]


def sorted_by(view: View, sort: MarketSort, sieve: Sieve | None) -> list[Stretch]:
    """Rows with a visible value first, then the empty and withheld ones by id."""
    values, id = [view[name] for name in SORT_FIELDS[sort]], view["id"]
    if sort in ALWAYS_KNOWN:
        return [Stretch([*values, id], sieve=sieve)]
    # An amount and its currency are known together.
    known = and_(values[-1].is_known, values[0].sort_key.is_not(None))
    return [
        Stretch([*values, id], [known], sieve=sieve),
        Stretch([id], [values[0].is_empty], (None,) * len(values), sieve),
    ]
