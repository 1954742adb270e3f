"""Which writes share a statement, which come last, and rows that go as JSON."""

import asyncio
from datetime import date, datetime, timedelta, timezone
from decimal import Decimal
from uuid import uuid4

import pytest
from sqlalchemy import Text, cast, select

from app.db import tables
from app.db.rows import changed_row, given_rows, parameters
from app.db.statements import Statement, only
from app.db.writes import together
from app.domain.calendar import FOREVER, NEVER
from app.domain.finance.flows import BudgetStage, Flows
from app.domain.finance.net import Deduction
from app.domain.lines import FixedFee
from app.domain.terms import Terms
from app.domain.words import DealType
from tests.api.negotiation.test_waiting_for_the_lock import SOMEONE_WAITS
from tests.support.market import bid


def test_writes_share_a_statement_until_a_table_comes_again():
    deal, old, new = uuid4(), uuid4(), uuid4()
    first, second = together(
        [
            changed_row(tables.deal, deal, {"note": "a"}),
            changed_row(tables.offer, old, {"reason": "b"}),
            changed_row(tables.offer, new, {"reason": "c"}),
        ]
    )
    assert first == (
        "WITH write_0 AS (UPDATE deal SET note=$1::VARCHAR WHERE deal.id = $2::UUID) "
        "UPDATE offer SET reason=$3::VARCHAR WHERE offer.id = $4::UUID",
        ["a", deal, "b", old],
    )
    assert second == ("UPDATE offer SET reason=$1::VARCHAR WHERE offer.id = $2::UUID", ["c", new])


@pytest.mark.parametrize(
    "holding", ["SELECT FROM deal FOR UPDATE", "SELECT FROM offer FOR UPDATE", "LOCK conduct"]
)
async def test_a_command_that_waits_for_a_row_holds_no_event_counter(sql, buyer, player, holding):
    """Else every command that tells one of its parties would wait too, or deadlock with it."""
    offer = await bid(buyer, player)
    async with sql.transaction():
        await sql.execute(holding)
        closing = asyncio.create_task(buyer.deal_withdraw(deal_id=offer.deal.id, reason="No."))
        async with asyncio.timeout(5):
            while not await sql.fetchval(SOMEONE_WAITS):
                await asyncio.sleep(0.002)
        free = await sql.fetch("SELECT FROM event_counter FOR UPDATE SKIP LOCKED")
        counters = await sql.fetchval("SELECT count(*) FROM event_counter")
    await closing
    assert len(free) == counters > 0


TEXTS = ["", "null", '{"a": [1]}', '"', "\\u0000 \\ \\n", "\n\t\x01\x7f\u2028", "عرض 🙂 $1 %s"]
FAR_EAST = timezone(timedelta(hours=23, minutes=59, seconds=1))
INSTANTS = [NEVER, FOREVER, datetime(2027, 1, 1, 0, 0, 0, 1, FAR_EAST)]
SUMS = [Decimal("1E+14"), Decimal("1E-4"), Decimal("-0"), Decimal("999999999999999.99")]
TERMS = Terms(DealType.LOAN, "EUR", date(2027, 1, 1), None, (FixedFee(SUMS[-1]),), tuple(TEXTS))
AWKWARD = {
    tables.entry.c.text: TEXTS,
    tables.entry.c.terms: [TERMS],
    tables.entry.c.deductions: [(), tuple(Deduction(text, percent=SUMS[1]) for text in TEXTS)],
    tables.entry.c.at: INSTANTS,
    tables.place.c.flows: [Flows(BudgetStage.REGISTERED, True, [("EUR", [(False, 0, 10**30)])])],
    tables.place.c.has_draft: [True, False],
    tables.payment.c.amount: SUMS,
    tables.permission.c.club_ids: [frozenset(), frozenset({uuid4()})],
    tables.professional.c.search_keys: [[], TEXTS[1:]],
    tables.professional.c.nationalities: [(), (*TEXTS, "NULL", "{a,b}")],
}


@pytest.mark.parametrize("column", AWKWARD, ids=str)
async def test_a_value_sent_as_json_is_what_it_is_as_an_argument(_platform, column):
    def as_text(value):
        return Statement(select(cast(value, Text)), only)

    db = _platform.db
    table, name, values = column.table, str(column.name), [None, *AWKWARD[column]]
    in_json = as_text(given_rows(table, (name,)).subquery().c[name])
    as_argument = as_text(parameters(table, (name,))[name])
    expected = [(await db.fetch(as_argument, {name: each}))[0] for each in values]
    assert await db.fetch(in_json, {"rows": [{name: each} for each in values]}) == expected
    assert expected[0] is None and len(set(expected)) == len(values)
