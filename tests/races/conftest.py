"""Two servers on one database and the real clock. RACE_ROUNDS sets the rounds of each race."""

import asyncio
import os
from contextlib import closing
from datetime import timedelta
from random import Random

import asyncpg
import httpx
import pytest

from app.services.accounts.credentials import create_admin_key
from app.services.platform import open_platform
from benchmarks.drill.servers import Fleet
from tests.races.track import Track, now
from tests.support.market import Market

_PATIENCE_SECONDS = 120
_CONNECTED = """SELECT EXISTS (SELECT FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'mercato')"""
_DEADLOCKS = "SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()"


@pytest.fixture(scope="package")
async def shared_url(new_database):
    return await new_database()


@pytest.fixture(scope="package")
async def shared_sql(shared_url):
    connection = await asyncpg.connect(shared_url)
    yield connection
    # PostgreSQL may hold a connection's statistics back until it ends.
    async with asyncio.timeout(_PATIENCE_SECONDS):
        while await connection.fetchval(_CONNECTED):
            await asyncio.sleep(0.05)
    deadlocks = await connection.fetchval(_DEADLOCKS)
    await connection.close()
    # A server runs a deadlocked change again, so only the database can tell of one.
    assert deadlocks == 0


@pytest.fixture(scope="package")
async def servers(shared_url, shared_sql, tmp_path_factory):
    folder = tmp_path_factory.mktemp("servers")
    settings = {
        "MERCATO_DATABASE_URL": shared_url,
        "MERCATO_DATA_DIR": str(folder),
        "MERCATO_RATE_LIMITS": "off",
    }
    with closing(Fleet(folder, settings, Random(0))) as fleet:
        await asyncio.wait_for(fleet.grow_to(2), _PATIENCE_SECONDS)
        yield fleet.up


@pytest.fixture(scope="package")
async def connections(servers):
    def client(server):
        url = f"http://127.0.0.1:{server.port}"
        return httpx.AsyncClient(base_url=url, timeout=_PATIENCE_SECONDS, trust_env=False)

    async with client(servers[0]) as one, client(servers[1]) as other:
        yield one, other


@pytest.fixture(scope="package")
async def market(shared_url, connections):
    async with open_platform(shared_url) as platform:
        key = await create_admin_key(platform, "admin@example.test")
        yield Market(connections[0], key, platform)


@pytest.fixture(scope="package")
async def seller(market):
    return await market.club("seller")


@pytest.fixture(scope="package")
async def buyer(market):
    return await market.club("buyer")


@pytest.fixture(scope="package")
async def rival(market):
    return await market.club("rival")


@pytest.fixture
def contract(seller):
    """What `market.record` and `market.person` need for a player with years to run."""
    ends_on = now().date() + timedelta(days=1000)
    return {"name": "Iker Solana", "club": seller, "ends_on": ends_on}


@pytest.fixture
def track(request, servers, connections, shared_sql):
    track = Track(connections, shared_sql, seed=request.node.name)
    yield track
    request.node.user_properties.append(("tally", dict(track.tally)))
    for server in servers:
        assert server.log.read_text().splitlines()[-1].startswith("Serving ")


def pytest_terminal_summary(terminalreporter):
    if "RACE_ROUNDS" in os.environ:
        terminalreporter.section("who won")
        # A passed teardown, which carries the tally, has no category.
        for report in terminalreporter.stats.get("", []):
            if tally := dict(report.user_properties).get("tally"):
                terminalreporter.line(f"{report.head_line}: {dict(sorted(tally.items()))}")
