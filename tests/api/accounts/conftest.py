import pytest

from tests.api.accounts.steps import cheap_hashing, join


@pytest.fixture(autouse=True)
def hashing():
    """A test that needs the real cost calls `stop()`."""
    patcher = cheap_hashing()
    patcher.start()
    yield patcher
    patcher.stop()


@pytest.fixture
async def scout(market, seller):
    """Signed in at ADDRESS, in the selling club."""
    return await join(market, seller, "SCOUT")
