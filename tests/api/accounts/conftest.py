import pytest

from tests.api.accounts.steps import join


@pytest.fixture
async def scout(market, seller):
    """Signed in at ADDRESS, in the selling club."""
    return await join(market, seller, "SCOUT")
