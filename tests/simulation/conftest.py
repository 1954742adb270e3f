import pytest

from app.services.accounts.credentials import create_admin_key
from tests.simulation.over_http import OverHttp
from tests.support.market import Market


@pytest.fixture
def over_http(market, empty_database, clock, sql):
    async def new_market():
        await empty_database()
        key = await create_admin_key(market.platform, "admin@example.test")
        return Market(market.http, key, market.platform)

    return OverHttp(new_market, clock, sql)
