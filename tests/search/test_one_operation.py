"""However it is written, one operation takes only so much of the server."""

import asyncio
from random import Random
from unittest.mock import patch

import pytest

from app.db.pool import Pool
from app.schema.execution.limits import MAX_ALIASES, MAX_SEARCHES
from app.services.reads import index
from app.services.reads.index import keeping
from app.services.reads.index.found import Found
from tests.search.writes import Writer

_NO_ONE = '"00000000-0000-0000-0000-000000000000"'


def aliased(count, field):
    return " ".join(f"a{at}: {field}" for at in range(count))


@pytest.mark.parametrize(
    ("round_them", "field"),
    [
        *(("%s", f"{name} {{ counted }}") for name in ("professionalFacets", "listingFacets")),
        *(
            ("%s", f"{name} {{ totalCount }}")
            for name in (
                *("professionals", "listings", "clubs", "squadMatches"),
                *(f"{name}(needId: {_NO_ONE})" for name in ("needSearch", "needMatches")),
                f"comparableTransfers(professionalId: {_NO_ONE})",
            )
        ),
        ("%s", "search { listings { totalCount } }"),
        ("search { %s }", "professionals { totalCount }"),
        ("marketFigures { %s }", "movesWithoutFee"),
    ],
)
async def test_too_many_searches_are_refused_before_any_runs(anonymous, round_them, field):
    with patch.object(index, "consult") as consult:
        answer = await anonymous.post(f"{{ {round_them % aliased(MAX_SEARCHES + 1, field)} }}")
    (error,) = answer.errors
    assert (error.extensions.code, consult.called) == ("LIMIT_EXCEEDED", False)
    assert "more than 16 searches" in error.message


async def test_one_operation_can_ask_a_figure_for_every_position(anonymous):
    codes = [each.code for each in (await anonymous.query("{ positions { code } }")).positions]
    fields = (f'{code}: marketFigures(position: "{code}") {{ fees {{ count }} }}' for code in codes)
    assert len(await anonymous.query(f"{{ {' '.join(fields)} }}")) == 16


async def test_a_total_is_counted_once_under_any_number_of_aliases(anonymous, player):
    with patch.object(Found, "count", autospec=True, side_effect=Found.count) as count:
        found = await anonymous.query(
            f"{{ professionals {{ {aliased(MAX_ALIASES, 'totalCount')} }} }}"
        )
    assert (list(found.professionals.values()), count.call_count) == ([1] * MAX_ALIASES, 1)


async def test_an_operation_that_sets_every_index_loading_takes_two_connections(
    anonymous, platform, sql, clock, monkeypatch
):
    await Writer(sql, Random(1), clock).fill(8)
    every = (
        "{ marketFigures { movesWithoutFee listings { count } } professionalFacets { counted } }"
    )
    loaded = await anonymous.query(every)
    # So that all load in the background, a person at a time.
    monkeypatch.setattr(keeping, "MOST_LIVE", 0)
    monkeypatch.setattr(keeping, "BATCH", 1)
    indexes, in_use, take = index.indexes_of(platform.db), [], Pool._take
    indexes.clear()

    async def noting(pool):
        connection = await take(pool)
        in_use.append(pool.in_use)
        await connection.execute("SELECT pg_sleep(0.005)")
        return connection

    monkeypatch.setattr(Pool, "_take", noting)
    assert await anonymous.query(every) == loaded
    await asyncio.gather(*(each.catching_up for each in indexes.values() if each.catching_up))
    assert len(indexes) == 3
    assert max(in_use) <= 2
