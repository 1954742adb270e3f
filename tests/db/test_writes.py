"""Which writes share a statement, and which come last."""

import asyncio
from uuid import uuid4

import pytest

from app.db import tables
from app.db.rows import changed_row
from app.db.writes import together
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
