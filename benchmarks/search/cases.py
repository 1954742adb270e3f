"""What is timed. To add a case, write its operation in operations.graphql and a row here."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

from graphql import OperationDefinitionNode, parse, print_ast

from app.policies.search import MarketSort
from benchmarks.answers import expect
from benchmarks.search.draws import CRITERIA, Draws, Variables
from benchmarks.speed.load import Call

_OPERATIONS = {
    each.name.value: print_ast(each)
    for each in parse(Path(__file__).with_name("operations.graphql").read_text()).definitions
    if isinstance(each, OperationDefinitionNode) and each.name
}
_SORTS = [sort.value for sort in MarketSort]
_SAMPLE = {"upTo": 1_000}


def _answered(found: Any) -> bool:
    return found is not None


def _answered_to_members(found: Any) -> bool:
    return found is None or len(found["nodes"]) == min(20, found["totalCount"])


def _has_rows(found: Any) -> bool:
    return bool(found["nodes"])


@dataclass(frozen=True)
class Case:
    operation: str
    variables: Callable[[Draws], Variables]
    is_right: Callable[[Any], bool] = _answered

    def call(self, key: str | None, draws: Draws) -> Call:
        variables = self.variables(draws)

        def check(data: Any) -> None:
            expect(f"{self.operation} {variables}", self.is_right(data["found"]), True)

        return Call(key, _OPERATIONS[self.operation], variables, check)


def _sorted(draw: Draws) -> Variables:
    return {"sort": draw.rng.choice(_SORTS), "descending": draw.rng.random() < 0.5}


def _letters(draw: Draws) -> Variables:
    return {"text": draw.word()[: draw.rng.randint(1, 4)]}


def _last_pages(of_listings: bool, draw: Draws) -> Variables:
    sort = draw.rng.choice(_SORTS)
    return {"sort": sort, "after": draw.far_cursor(sort, of_listings)}


def _criteria(count: int, draw: Draws) -> Variables:
    return {"criteria": draw.criteria(count)}


def _criterion(name: str, draw: Draws) -> Variables:
    return {"criteria": CRITERIA[name](draw)}


def _segment(draw: Draws) -> Variables:
    return {name: draw.of_someone(name) for name in ("position", "country")} | draw.age_band()


def _scouting(draw: Draws) -> Variables:
    position, nationality = CRITERIA["position"](draw), CRITERIA["nationality"](draw)
    return {"criteria": position | nationality | draw.age_band()}


CASES = {
    "name": Case("people", lambda draw: {"text": draw.of_someone("name")}, _has_rows),
    "name with a slip": Case("people", lambda draw: {"text": draw.slipped_name()}),
    "common word": Case("people", lambda draw: {"text": draw.common_word()}, _has_rows),
    "first letters": Case("people", _letters, _has_rows),
    "first letters, sorted": Case("people", lambda draw: _letters(draw) | _sorted(draw), _has_rows),
    "first letters and two criteria": Case("people", lambda d: _letters(d) | _criteria(2, d)),
    "common word and two criteria": Case(
        "people", lambda draw: {"text": draw.common_word()} | _criteria(2, draw)
    ),
    "word, sorted": Case("people", lambda draw: {"text": draw.word()} | _sorted(draw), _has_rows),
    "sorts, first page": Case("people", _sorted, _has_rows),
    "sorts, last pages": Case("people", partial(_last_pages, False)),
    **{f"by {name}": Case("people", partial(_criterion, name)) for name in CRITERIA},
    "position, age, nationality": Case("people", lambda draw: _scouting(draw) | _sorted(draw)),
    "any three criteria": Case("people", lambda draw: _criteria(3, draw) | _sorted(draw)),
    "listings, first page": Case("listings", _sorted),
    "listings, last pages": Case("listings", partial(_last_pages, True)),
    "listings by word": Case("listings", lambda draw: {"text": draw.word()}),
    "listings by two criteria": Case("listings", lambda draw: _criteria(2, draw) | _sorted(draw)),
    "listings by first letters": Case("listings", _letters),
    "clubs by word": Case("clubs", lambda draw: {"text": draw.of_someone("club")}, _has_rows),
    "clubs by country": Case(
        "clubs", lambda draw: {"countries": [draw.of_someone("country")], "isMember": True}
    ),
    "all kinds by word": Case("everything", lambda draw: {"text": draw.word()}),
    "needs by word": Case("board", lambda draw: {"text": draw.word()}),
    "needs by position, age, nationality": Case("board", _scouting),
    "matches for a need": Case(
        "needMatches", lambda draw: {"id": draw.need_id()}, _answered_to_members
    ),
    "matches for a squad": Case("squadMatches", lambda draw: {}),
    "facets, no filter": Case("peopleFacets", lambda draw: {}, lambda found: found["counted"] > 0),
    "facets by word": Case("peopleFacets", lambda draw: {"text": draw.word()}),
    "facets by first letters": Case("peopleFacets", _letters),
    "facets by position, age, nationality": Case("peopleFacets", _scouting),
    "facets by one criterion": Case("peopleFacets", partial(_criteria, 1)),
    "facets up to 1,000, no filter": Case("peopleFacets", lambda draw: _SAMPLE),
    "facets up to 1,000, one criterion": Case(
        "peopleFacets", lambda draw: _criteria(1, draw) | _SAMPLE
    ),
    "listing facets, no filter": Case("listingFacets", lambda draw: {}),
    "listing facets by one criterion": Case("listingFacets", partial(_criteria, 1)),
    "figures": Case("figures", _segment),
    "comparable transfers": Case("comparables", lambda draw: {"id": draw.of_someone("id")}),
    "totalCount by name": Case("count", lambda draw: {"text": draw.of_someone("name")}),
    "totalCount by position, age, nationality": Case("count", _scouting),
    "totalCount of everyone": Case("count", lambda draw: {}),
    "figures of the whole market": Case("figures", lambda draw: {}),
}
