"""Asks the queries: for every field of each record, and then for the list's total."""

import re
from collections.abc import Awaitable, Callable, Iterator
from functools import partial
from itertools import cycle
from typing import Any

from app.domain.parties import ADMINS
from benchmarks.answers import WrongAnswer, expect
from benchmarks.search.timing import until_quiet
from benchmarks.sweep.meter import Meter, Sample
from benchmarks.sweep.queries import QUERIES, Each, Query
from tests.support.client import SERVED
from tests.worlds.documents import cursor_variable, document

PAGE_ROWS, NESTED_ROWS = 20, 5
_MOST_VALUES = 20
_SEARCHES = re.compile("professionals|listings|[sS]earch|Facets|Figures|Matches|Transfers")
_SEATS = {
    "buyer": lambda w: w.buyer,
    "seller": lambda w: w.seller,
    "club": lambda w: w.usual_club,
    "agent": lambda w: w.agent,
    "player": lambda w: w.signed_player,
    "admin": lambda w: w.admin,
    "anonymous": lambda w: w.market.anonymous,
}


def _field(query: Query) -> Any:
    assert SERVED.query_type
    return SERVED.query_type.fields[query.field]


def _name(query: Query, viewer: str, part: str = "") -> str:
    given = [
        f"{key} {value}" if isinstance(value, str) and value.isidentifier() else key
        for key, value in query.variables.items()
    ]
    detail = query.label or ", ".join(given)
    return f"{query.field}{part}{detail and f': {detail}'} ({viewer})"


def _page_document(query: Query) -> str:
    return str(document(SERVED, query.field, 1, NESTED_ROWS)).replace(" totalCount ", " ")


def _count_document(query: Query, selection: str, *more: str) -> str:
    arguments, keys = _field(query).args, (*query.variables, *more)
    declared = ", ".join(f"${key}: {arguments[key].type}" for key in keys)
    passed = ", ".join(f"{key}: ${key}" for key in keys)
    return f"query({declared}) {{ {query.field}({passed}) {{ {selection} }} }}"


async def _load_indexes(world: Any) -> None:
    """The server reads them in the background, after the first search that needs each."""
    await world.buyer.query(
        "{ professionals { totalCount } listings { totalCount } "
        'marketFigures(currency: "EUR") { fees { __typename } listings { __typename } } }'
    )
    await until_quiet(world.server)


async def time_queries(meter: Meter) -> None:
    searches = (query for query in QUERIES if _SEARCHES.search(query.field))
    if any(meter.wants(name) for each in searches for name, *_ in _cases(each)):
        await _load_indexes(meter.world)
    for query in QUERIES:
        for name, viewer, way in _cases(query):
            if meter.wants(name):
                client = _SEATS[viewer](meter.world)
                turns = await _turns(meter.world, query, client)
                await meter.time(name, partial(way, meter, query, client, turns))


def _cases(query: Query) -> Iterator[tuple[str, str, Callable[..., Awaitable[Sample]]]]:
    for viewer in query.viewers:
        if query.counts_deals:
            yield _name(query, viewer, ".deals"), viewer, _count_deals
            continue
        yield _name(query, viewer), viewer, _ask
        if "first" in _field(query).args:
            yield _name(query, viewer, ".totalCount"), viewer, _count


async def _turns(world: Any, query: Query, client: Any) -> Iterator[dict[str, Any]]:
    turns = [dict(query.variables)]
    for key, value in query.variables.items():
        if isinstance(value, Each):
            party = f"'{client.id or ADMINS}'"
            rows = await world.sql.fetch(f"{value.sql.replace(':me', party)} LIMIT {_MOST_VALUES}")
            turns = [turns[0] | {key: str(row[0])} for row in rows]
    return cycle(turns)


async def _answer(query: Query, client: Any, text: str, variables: dict[str, Any] | None) -> Any:
    if variables is None:
        raise WrongAnswer("The market holds nothing to ask about.")
    answer = await client.post(text, variables)
    expect("errors", answer.get("errors"), None)
    return answer["data"][query.field]


async def _ask(meter: Meter, query: Query, client: Any, turns: Iterator[dict[str, Any]]) -> Sample:
    variables = next(turns, None)
    if variables is not None and "first" in _field(query).args:
        variables["first"] = PAGE_ROWS
    found = await _answer(query, client, _page_document(query), variables)
    expect("rows found", _has_rows(found), not query.finds_nothing)
    if variables and isinstance(found, dict) and (page := found.get("pageInfo")):
        # The next turn with these variables reads on, and starts again after the last page.
        variables[cursor_variable(query.field)] = page.end_cursor if page.has_next_page else None
    return meter.answered()


async def _count(
    meter: Meter, query: Query, client: Any, turns: Iterator[dict[str, Any]]
) -> Sample:
    variables = next(turns, None)
    if variables is not None:
        variables["first"] = 0
    found = await _answer(query, client, _count_document(query, "totalCount", "first"), variables)
    expect("rows counted", found.total_count > 0, not query.finds_nothing)
    return meter.answered(found.total_count)


async def _count_deals(
    meter: Meter, query: Query, client: Any, turns: Iterator[dict[str, Any]]
) -> Sample:
    text = _count_document(query, "deals { active registered }")
    found = await _answer(query, client, text, next(turns))
    expect("deals counted", found.deals.active > 0, True)
    return meter.answered(found.deals.active)


def _has_rows(found: Any) -> bool:
    if not isinstance(found, dict):
        return bool(found)
    if "nodes" in found:
        return bool(found["nodes"])
    expect("refusals", found.get("errors", []), [])
    return any(map(_has_rows, found.values()))
