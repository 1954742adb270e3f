"""Changes to one person queue, and are judged when their turn comes."""

import asyncio
from contextlib import asynccontextmanager

from tests.api.negotiation.stories import agreed_fee, codes
from tests.support.market import bid, personal_offer, wages

SOMEONE_WAITS = (
    "SELECT EXISTS (SELECT FROM pg_locks WHERE pg_backend_pid() = ANY (pg_blocking_pids(pid)))"
)


@asynccontextmanager
async def queued(sql, person, mutation):
    """Holds the person while the mutation waits for him, and yields its task."""
    async with sql.transaction():
        await sql.execute("SELECT FROM professional WHERE id = $1 FOR NO KEY UPDATE", person.id)
        task = asyncio.create_task(mutation)
        while not await sql.fetchval(SOMEONE_WAITS):
            assert not task.done(), "The mutation did not wait for the person."
            await asyncio.sleep(0.01)
        yield task


async def test_an_offer_that_expires_while_its_acceptance_waits_is_not_accepted(
    sql, clock, seller, buyer, player, leaver, offer
):
    async with queued(sql, player, seller.attempt("offer_accept", offer_id=offer)) as accepting:
        assert (await bid(buyer, leaver)).state == "SENT"
        clock.advance(days=7)
    assert codes((await accepting).errors) == ["OFFER_EXPIRED"]


async def test_approval_turned_on_while_an_acceptance_waits_is_obeyed(
    market, sql, seller, player, offer
):
    negotiator = await market.staff(seller, "NEGOTIATOR")
    async with queued(sql, player, negotiator.attempt("offer_accept", offer_id=offer)) as accepting:
        await seller.approval_set(enabled=True)
    assert codes((await accepting).errors) == ["APPROVAL_REQUIRED"]


async def test_a_mandate_that_runs_out_while_the_agent_waits_gives_no_authority(
    sql, clock, seller, buyer, player, agent
):
    clock.set("2028-12-30T12:00Z")
    deal = (await agreed_fee(seller, buyer, player)).deal
    personal = await personal_offer(buyer, deal, wages(startsOn="2029-01-05"))
    async with queued(sql, player, agent.attempt("offer_accept", offer_id=personal)) as accepting:
        clock.set("2029-01-01T12:00Z")
    assert codes((await accepting).errors) == ["NOT_FOUND"]
