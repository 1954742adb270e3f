from dataclasses import replace

import pytest

from app.db.database import Transaction
from app.db.tallies import fold_tallies
from benchmarks.sweep import coverage
from benchmarks.sweep.meter import Figures
from benchmarks.sweep.queries import QUERIES
from benchmarks.sweep.report import report
from benchmarks.sweep.undo import noting_changes, undone
from tests.api.after_agreement.steps import transfer
from tests.permissions.world import contents
from tests.support.client import SERVED

USUAL = Figures(
    20, 5, 8, 2, 2, statements=10, buffers=500, answer_size=1_000, rows_changed=5, is_limited=True
)


def test_every_query_mutation_and_command_has_a_case():
    assert coverage.without_a_case() == [], "add a row to benchmarks/sweep/queries.py or chores.py"


def test_a_query_that_is_only_asked_in_vain_has_no_case(monkeypatch):
    others = [each for each in QUERIES if each.field != "deals" or each.finds_nothing]
    monkeypatch.setattr(coverage, "QUERIES", others)
    assert "deals" in coverage.without_a_case()


def test_every_variable_is_an_argument_of_its_query():
    for query in QUERIES:
        assert query.variables.keys() <= SERVED.query_type.fields[query.field].args.keys(), query


@pytest.mark.parametrize(
    ("larger", "is_met"),
    [
        ({"buffers": 700}, True),
        ({"buffers": 5_000, "answer_size": 10_000}, True),
        ({"buffers": 5_000, "rows_changed": 50}, True),
        ({"p95_ms": 51, "is_limited": False}, True),
        ({"buffers": 5_000}, False),
        ({"server_cpu_ms": 20}, False),
        ({"statements": 20}, False),
        ({"p95_ms": 51}, False),
    ],
)
def test_the_verdict(larger, is_met):
    sizes = [{"deals": USUAL}, {"deals": replace(USUAL, **larger)}]
    assert report(sizes, in_full=False)[1] is is_met


@pytest.mark.parametrize("order", [1, -1])
def test_a_case_that_one_size_lacks_is_named_and_fails_the_verdict(order):
    sizes = [{"deals": USUAL, "budget": USUAL}, {"deals": USUAL}][::order]
    text, is_met = report(sizes, in_full=False)
    assert "Not measured at every size: budget." in text
    assert not is_met


async def test_a_committed_transfer_is_taken_back_whole(market, sql, seller, buyer, player):
    await market.window()
    await fold_tallies(Transaction(sql))
    before = await contents(sql)
    async with noting_changes(sql), undone(sql):
        await transfer(seller, buyer, player)
        assert await contents(sql) != before
    await fold_tallies(Transaction(sql))
    after = await contents(sql)
    # The search index must hear of the undoing too.
    assert {table for table in after if after[table] != before[table]} == {"search_change"}
    await sql.execute("DROP SCHEMA sweep CASCADE")
