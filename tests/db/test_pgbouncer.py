"""Behind a real PgBouncer in transaction mode, with fewer sessions than clients."""

import asyncio

import asyncpg
import pytest

from app.cli.database import migrated_database
from app.db.connections import CARRIED_SETTINGS, SESSION_SETTINGS
from app.db.migrate import migrate
from app.db.pool import Pooling, open_pool
from app.errors import OperatorError
from app.services.accounts.credentials import create_admin_key
from app.services.platform import open_platform
from app.services.reads.index import indexes_of
from app.settings import Settings
from app.web.app import build_app
from benchmarks.pgbouncer import PGBOUNCER, can_keep_statements, pgbouncer
from tests.support.market import Market, agree
from tests.support.serving import client_of

pytestmark = pytest.mark.skipif(not PGBOUNCER, reason="PgBouncer is not installed")
BOUNCED = Pooling(pgbouncer=True)


@pytest.fixture(scope="module", params=[False, True], ids=["unnamed", "prepared"])
def keeps_statements(request):
    if request.param and not can_keep_statements():
        pytest.skip("PgBouncer is older than 1.21")
    return request.param


@pytest.fixture(scope="module")
def url(database_url, keeps_statements):
    with pgbouncer(database_url, keeps_statements=keeps_statements) as url:
        yield url


def start(url, **settings):
    with migrated_database(Settings(database_url=url, **settings)):
        pass


async def test_transfers_made_at_once_share_three_sessions(url, platform, clock):
    async with (
        open_platform(url, clock, pooling=BOUNCED) as bounced,
        client_of(build_app(bounced)) as http,
    ):
        market = Market(http, await create_admin_key(bounced, "admin@example.test"))
        seller, buyer = await market.club("Puerto Alto"), await market.club("Northbridge")

        async def transfer(name):
            await agree(seller, buyer, await market.person(name, seller))

        await asyncio.gather(*map(transfer, ["Iker Solana", "Teo Marin", "Ivo Brandt", "Ali Nour"]))
        deals = (await buyer.query("{ deals { nodes { stage } } }")).deals.nodes
        assert [deal.stage for deal in deals] == ["AGREED"] * 4
        # The search index is loaded, and then follows a write.
        for expected in (4, 5):
            facets = (await buyer.query("{ professionalFacets { counted } }")).professional_facets
            assert facets.counted == expected
            assert all(index.edition for index in indexes_of(bounced.db).values())
            await market.record("Another")


async def test_every_setting_holds_and_none_is_left_for_the_next_client(url, keeps_statements):
    wanted = SESSION_SETTINGS | CARRIED_SETTINGS
    reading = "SELECT name, current_setting(name) FROM unnest($1::text[]) name"
    async with open_pool(url, BOUNCED) as pool:
        for found in await asyncio.gather(*(pool.fetch(reading, list(wanted)) for _ in range(9))):
            assert dict(found) == wanted
    await asyncio.gather(*(asyncio.to_thread(migrate, url) for _ in range(2)))
    other = await asyncpg.connect(url, statement_cache_size=0)
    prepared = []
    for _ in range(3):
        assert await other.fetchval("SHOW statement_timeout") == "0"
        prepared += map(
            dict, await other.fetch("SELECT name, statement FROM pg_prepared_statements")
        )
    assert all(each["name"].startswith("PGBOUNCER_") for each in prepared)
    assert any(each["statement"] == reading for each in prepared) == keeps_statements
    await other.close()


@pytest.mark.parametrize("drops_settings", [False, True])
def test_without_its_setting_pgbouncer_is_named(database_url, drops_settings):
    keepalives = ["tcp_keepalives_idle", "tcp_keepalives_interval", "tcp_user_timeout"]
    ignored = ",".join([*SESSION_SETTINGS, *keepalives]) if drops_settings else "options"
    with pgbouncer(database_url, ignore_startup_parameters=ignored) as url:
        with pytest.raises(OperatorError, match="set MERCATO_PGBOUNCER=on"):
            start(url)
        start(url, pgbouncer=True)
