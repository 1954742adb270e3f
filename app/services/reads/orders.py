"""The orders of a search, each as the stretches in which it is read."""

from dataclasses import replace
from functools import partial

from sqlalchemy import and_, bindparam

from app.db.columns import Ids
from app.db.statements import among
from app.policies import names
from app.policies.search import SORT_FIELDS, MarketSort
from app.policies.views import View, likely, opaque
from app.services.reads.stretches import Sieve, Stretch

ALWAYS_KNOWN = (MarketSort.NEWEST, MarketSort.NAME)
# The marks of the first stretch, and of short beginnings, which come unranked.
_EXACT, BEGUN = (0,), (4, 0)
_ROWS, _PEOPLE = (bindparam(name, type_=Ids) for name in ("rows", "people"))


def by_name(view: View, query: str = "text") -> Sieve:
    return Sieve(view["sort_name"].table, names.matching(view, query))


def best_first(view: View, word_count: int, is_short: bool, is_rare: bool) -> list[Stretch]:
    """Just those words; those words among others, squads first; then beginnings and slips.

    Short beginnings come unranked, by id.
    """
    id, near = view["id"], names.near_rank(view, word_count)
    among_others = partial(Stretch, [names.length(view), id], sieve=by_name(view, "among_others"))
    whole = [Stretch([names.exact_rank(view), id], mark=_EXACT, sieve=by_name(view, "exact"))]
    if club := view.fields.get("owner_id"):
        whole += [among_others([club.is_known], (1,)), among_others([likely(club.is_empty)], (2,))]
    else:
        whole.append(among_others([], (1,)))
    if not is_short:
        return [*whole, Stretch([near, id], mark=(3,), sieve=by_name(view, "not_whole"))]
    begun = Stretch([id], [names.matching(view, "begun")], mark=BEGUN)
    if is_rare:
        begun = Stretch([id], mark=begun.mark, sieve=by_name(view, "begun"))
    return [*whole, begun, Stretch([near, id], mark=(5,), sieve=by_name(view, "slipped"))]


def best_of_found(view: View, word_count: int, is_short: bool) -> list[Stretch]:
    """The same order, of the rows that the index found.

    Short beginnings are named in `ids`. The others are in `rows`, and their people in `people`.
    """
    id, person = view["id"], view["sort_name"].table
    # One of a person's two listings may be found without the other.
    of_rows = [] if id.table is person else [opaque(among(id.value, _ROWS))]

    def narrowed(stretch: Stretch) -> Stretch:
        if stretch.sieve is None:
            return replace(stretch, filters=[id.where(among)])
        named, is_found = stretch.sieve.condition, among(person.c.id, _PEOPLE)
        # Few names are just those words. Of the others, fewer are found than match.
        is_exact = stretch.mark == _EXACT
        found = and_(named, opaque(is_found)) if is_exact else and_(is_found, opaque(named))
        return replace(stretch, filters=[*stretch.filters, *of_rows], sieve=Sieve(person, found))

    return list(map(narrowed, best_first(view, word_count, is_short, is_rare=False)))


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
