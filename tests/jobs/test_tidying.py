"""What has expired is deleted, and what still works is left."""

import pytest

from app.domain.rates import RateLimits
from app.jobs.tidying import tidy
from tests.api.accounts.steps import (
    ADDRESS,
    NEW_PASSWORD,
    accept,
    claim,
    is_refused,
    join,
    listed,
    mailed_token,
    reset_token,
)
from tests.support.market import PASSWORD

LICENSED = {"name": "Ada Agent", "licenceNumber": "FA-1234"}


@pytest.fixture
def tidied(platform, sql):
    """Runs the job, and counts what it leaves in each table."""

    async def run(*tables):
        await tidy(platform)
        return [await sql.fetchval(f"SELECT count(*) FROM {table}") for table in tables]

    return run


async def test_every_token_works_after_tidying_until_it_expires(
    market, sql, anonymous, seller, tidied
):
    scout = await join(market, seller, "SCOUT")
    invited = await seller.invite_create(email="new@example.test", role="SCOUT")
    await anonymous.sign_up(email=ADDRESS, claim={"agent": LICENSED})
    signed_up, reset = await mailed_token(sql), await reset_token(market, sql)
    await tidied()
    assert not await is_refused(scout)
    await accept(market, invited.token)
    await anonymous.sign_up_confirm(token=signed_up, password=PASSWORD)
    await anonymous.password_reset(token=reset, password=NEW_PASSWORD)


async def test_each_kind_of_row_goes_when_its_own_time_is_up(
    market, platform, sql, clock, seller, tidied
):
    tables = (
        "rate_counter",
        "password_reset",
        "idempotency_key",
        "claim",
        "invitation",
        "credential",
    )
    platform.limit_rates(RateLimits())
    try:
        await market.anonymous.password_reset_request(email=ADDRESS)
    finally:
        platform.limit_rates(None)
    await seller.post(
        "mutation { approvalSet(enabled: true) { errors { code } } }", idempotency_key="once"
    )
    await market.anonymous.sign_up(email=ADDRESS, claim={"agent": LICENSED})
    await seller.invite_create(email=ADDRESS, role="SCOUT")
    assert await tidied(*tables) == [2, 1, 1, 1, 1, 3]
    for wait, left in (
        ({"hours": 1}, [0, 0, 1, 1, 1, 3]),
        ({"hours": 23}, [0, 0, 0, 1, 1, 3]),
        ({"days": 1}, [0, 0, 0, 0, 1, 3]),
        ({"days": 12}, [0, 0, 0, 0, 0, 2]),
    ):
        clock.advance(**wait)
        assert await tidied(*tables) == left
    assert not await is_refused(seller)


async def test_a_confirmed_claim_waits_for_an_admin_however_long(market, sql, clock, admin, tidied):
    pending = await claim(market, sql, agent=LICENSED)
    clock.advance(days=400)
    await tidied()
    await admin.claim_verify(id=pending)
    await tidied()
    assert await listed(admin, "claims", "state") == [{"state": "VERIFIED"}]


async def test_one_run_clears_more_than_a_batch_and_passes_over_a_row_in_use(platform, sql, tidied):
    await sql.execute(
        """INSERT INTO password_reset (token_hash, email, expires_at)
        SELECT int4send(n), n::text, '2020-01-01' FROM generate_series(1, 5100) n"""
    )
    async with sql.transaction():
        await sql.execute("SELECT FROM password_reset WHERE email = '1' FOR UPDATE")
        assert await tidied("password_reset") == [1]
    assert await tidied("password_reset") == [0]
