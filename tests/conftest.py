"""The real server on a real PostgreSQL, with a movable clock and a fixture for each party."""

import asyncio
import gc
from itertools import count
from urllib.parse import urlsplit

import asyncpg
import pytest
from hypothesis import settings

from app.collector import collect_seldom
from app.db import tables
from app.db.embedded import embedded_database
from app.db.migrate import migrate
from app.services.accounts.credentials import create_admin_key
from app.services.platform import open_platform
from app.web.app import build_app
from tests.support.hashing import cheap_hashing
from tests.support.market import START, Clock, Market, eur
from tests.support.serving import on_a_socket

collect_seldom()
settings.register_profile("seeded", derandomize=True, database=None, deadline=None)
settings.load_profile("seeded")

_SEEDED_TABLES = (tables.position, tables.market_settings)
_LONG_FOLDERS = ("worlds", "simulation", "fuzz", "console", "benchmarks", "imports", "cli", "races")
_database_names = (f"test_{number}" for number in count())


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """A file's tests stay on one worker, and so do all that share the two worlds."""
    for item in items:
        file = item.nodeid.partition("::")[0]
        item.add_marker(pytest.mark.xdist_group("worlds" if "/worlds/" in file else file))
    # A long file that started last would leave the other workers idle.
    items.sort(key=lambda item: item.nodeid.split("/")[1] not in _LONG_FOLDERS)


def pytest_collection_finish():
    gc.collect()
    gc.freeze()


@pytest.fixture(scope="session")
def cluster_url(tmp_path_factory):
    with embedded_database(tmp_path_factory.mktemp("cluster")) as url:
        yield url


@pytest.fixture(scope="session")
async def new_database(cluster_url):
    """Copies a migrated one. No test crashes this cluster, so commits need not wait for a disk."""

    async def create(template="migrated", name=None):
        name = name or next(_database_names)
        connection = await asyncpg.connect(cluster_url)
        await connection.execute(f"CREATE DATABASE {name} TEMPLATE {template}")
        await connection.execute(f"ALTER DATABASE {name} SET synchronous_commit = off")
        await connection.close()
        return cluster_url.replace(urlsplit(cluster_url).path + "?", f"/{name}?")

    await asyncio.to_thread(migrate, await create("template1", "migrated"))
    return create


@pytest.fixture(scope="session")
async def database_url(new_database):
    return await new_database()


@pytest.fixture(scope="session")
async def sql(database_url):
    connection = await asyncpg.connect(database_url)
    yield connection
    await connection.close()


@pytest.fixture(scope="session")
def _clock():
    return Clock()


@pytest.fixture(scope="session")
async def _platform(database_url, _clock):
    async with open_platform(database_url, _clock) as platform:
        yield platform


@pytest.fixture(scope="session")
async def _http(_platform):
    async with on_a_socket(build_app(_platform)) as http:
        yield http


@pytest.fixture(autouse=True)
def hashing():
    """A test that needs the real cost calls `stop()`."""
    patcher = cheap_hashing()
    patcher.start()
    yield patcher
    patcher.stop()


@pytest.fixture
def clock(_clock):
    _clock.now = START
    return _clock


@pytest.fixture(scope="session")
def empty_database(sql):
    async def empty():
        kept = [table for table in tables.metadata.tables.values() if table not in _SEEDED_TABLES]
        await sql.execute(
            "SET LOCAL session_replication_role = replica;"
            + "".join(f"DELETE FROM {table.name};" for table in kept)
            + "UPDATE market_settings SET barred_from_approaching = DEFAULT, offer_days = DEFAULT"
        )

    return empty


@pytest.fixture
async def platform(_platform, clock, empty_database):
    await empty_database()
    return _platform


@pytest.fixture
async def market(platform, _http):
    return Market(_http, await create_admin_key(platform, "admin@example.test"), platform)


@pytest.fixture
def admin(market):
    return market.admin


@pytest.fixture
def anonymous(market):
    return market.anonymous


@pytest.fixture
async def seller(market):
    return await market.club("Puerto Alto", "ES")


@pytest.fixture
async def buyer(market):
    return await market.club("Northbridge", "GB-ENG")


@pytest.fixture
async def rival(market):
    return await market.club("Valdora", "IT")


@pytest.fixture
async def player(market, seller):
    """Under contract with the seller until June 2030."""
    return await market.person(
        "Iker Solana",
        seller,
        contract={"yearlySalary": eur(900_000)},
        marketValue=eur(20_000_000),
        email="iker@example.test",
        fitness="FIT",
    )


@pytest.fixture
async def leaver(market, seller):
    """In his free window: his contract with the seller ends in June 2027."""
    return await market.person("Teo Marin", seller, "2027-06-30")


@pytest.fixture
async def agent(market, player):
    return await market.agent(player, may_answer=True)


@pytest.fixture
async def listing(seller, player):
    return (await seller.listing_publish(professional_id=player, asking=eur(25_000_000))).listing
