"""Two servers on one database and the real clock. RACE_ROUNDS sets the rounds of each race."""

import os
from datetime import timedelta

import asyncpg
import pytest

from app.services.accounts.credentials import create_admin_key
from app.services.platform import open_platform
from tests.races.servers import count_deadlocks, serve
from tests.races.track import Track, now
from tests.support.market import Market


@pytest.fixture(scope="package")
async def shared_url(new_database):
    return await new_database()


@pytest.fixture(scope="package")
async def shared_sql(shared_url):
    connection = await asyncpg.connect(shared_url)
    yield connection
    deadlocks = await count_deadlocks(connection)
    await connection.close()
    # A server runs a deadlocked change again, so only the database can tell of one.
    assert deadlocks == 0


@pytest.fixture(scope="package")
def servers(shared_url, shared_sql, tmp_path_factory):
    with (
        serve(shared_url, tmp_path_factory.mktemp("server")) as one,
        serve(shared_url, tmp_path_factory.mktemp("server")) as other,
    ):
        yield one, other


@pytest.fixture(scope="package")
async def connections(servers):
    async with servers[0].client() as one, servers[1].client() as other:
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
    assert [server.log.read() for server in servers] == ["", ""]


def pytest_terminal_summary(terminalreporter):
    if "RACE_ROUNDS" in os.environ:
        terminalreporter.section("who won")
        # A passed teardown, which carries the tally, has no category.
        for report in terminalreporter.stats.get("", []):
            if tally := dict(report.user_properties).get("tally"):
                terminalreporter.line(f"{report.head_line}: {dict(sorted(tally.items()))}")
