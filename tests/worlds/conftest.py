"""A database of its own, which holds what the worlds share."""

import pytest

from tests.support.one_transaction import one_connection
from tests.worlds.comparison import Worlds
from tests.worlds.stage import Stage


@pytest.fixture(scope="session")
async def _worlds(new_database):
    async with one_connection(await new_database()) as connection:
        worlds = Worlds(Stage(connection))
        with worlds.stage.predictable():
            await worlds.prepare()
        yield worlds


@pytest.fixture
def worlds(_worlds):
    with _worlds.stage.predictable():
        yield _worlds
