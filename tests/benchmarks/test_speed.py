import asyncio
import sys
from contextlib import ExitStack, nullcontext
from xml.etree import ElementTree

import asyncpg
import pytest

from benchmarks.answers import WrongAnswer
from benchmarks.speed.__main__ import main
from benchmarks.speed.market import SMALLEST_SCALE
from benchmarks.speed.postgraphile import peer, views
from benchmarks.speed.postgraphile.install import is_installed
from benchmarks.speed.report import FLOOR, MERCATO, POSTGRAPHILE, TENFOLD, targets_table
from benchmarks.speed.rounds import Figures
from benchmarks.speed.workloads import COUNTER_OFFER, READS
from tests.support.node import missing

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="The benchmark reads /proc.")
NO_PEER = "PostGraphile needs Node 22: python -m benchmarks.speed.postgraphile.install"


def rows(table):
    lines = [line for line in table.splitlines() if line.startswith("|")]
    return [[cell.strip() for cell in line.split("|")[1:-1]] for line in lines[2:]]


@pytest.fixture
def run(capsys, tmp_path_factory):
    def run(*options):
        """A wrong answer raises, and each of the connections sends at least one request."""
        market = tmp_path_factory.getbasetemp() / "speed-market"
        size = ["--scale", str(SMALLEST_SCALE), "--seconds", "0.001", "--rounds", "1"]
        main([*size, "--data-dir", str(market), *options])
        return [tuple(row[:2]) for row in rows(capsys.readouterr().out.split("\n\n")[1])]

    return run


def test_the_floor_replays_the_counter_offers_that_mercato_would_make(run, tmp_path):
    chart = tmp_path / "chart.svg"
    timed = run("--only", COUNTER_OFFER, "--chart", str(chart))
    assert timed == [(COUNTER_OFFER, MERCATO), (COUNTER_OFFER, FLOOR)]
    assert {MERCATO, FLOOR} <= set(ElementTree.parse(chart).getroot().itertext())


def test_postgraphile_answers_every_read_as_mercato_does(run):
    if not is_installed():
        missing(NO_PEER)
    timed = run("--only", *READS)
    assert timed == [(read, server) for read in READS for server in (MERCATO, POSTGRAPHILE)]


async def test_postgraphiles_views_are_planned_on_fresh_statistics(new_database):
    url, stack = await new_database(), ExitStack()
    await asyncio.to_thread(stack.enter_context, views.peer_views(url))
    await asyncio.to_thread(stack.close)
    sql = await asyncpg.connect(url)
    rows = await sql.fetchval("SELECT reltuples FROM pg_class WHERE oid = 'listing'::regclass")
    await sql.close()
    assert rows == 0, "it is -1 until the table is analysed"


@pytest.mark.parametrize(
    ("found", "fault"),
    [
        ({"nodes": [{"value": None}]}, None),
        ({"nodes": [{"value": "9.00"}]}, "data.nodes.0.value"),
        ({"nodes": []}, "the keys of data.nodes"),
    ],
)
def test_a_difference_between_the_answers_is_named(found, fault):
    with pytest.raises(WrongAnswer, match=fault) if fault else nullcontext():
        peer.expect_same("data", found, {"nodes": [{"value": None}]})


def test_each_target_is_judged_in_its_own_direction():
    def rounds(per_second, ms):
        return [Figures(per_second, ms, ms, 0, 0, 0, 121)]

    measured = {(each, POSTGRAPHILE): rounds(100, 10) for each in READS}
    for read, rate, ms in zip(READS, (100, 200, 500), (11, 5, 2), strict=True):
        measured[read, MERCATO] = rounds(rate, ms)
    measured[COUNTER_OFFER, MERCATO], measured[COUNTER_OFFER, FLOOR] = rounds(8, 4), rounds(10, 3)
    measured[COUNTER_OFFER, TENFOLD] = rounds(5, 7)
    assert [f"{row[1]} {row[3]}" for row in rows(targets_table(measured))] == [
        *("2.15 yes", "1.00 no", "2.00 yes", "5.00 yes"),
        *("1.10 no", "0.50 yes", "0.20 yes", "0.80 yes", "1.75 no", "121 no"),
    ]
