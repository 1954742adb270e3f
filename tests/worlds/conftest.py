"""A database of its own, which holds what the worlds share."""

import pytest

from app.db.database import open_database
from tests.worlds.comparison import Worlds
from tests.worlds.stage import Stage


@pytest.fixture(scope="session")
async def _worlds(new_database):
    async with open_database(await new_database()) as db, db._pool.acquire() as connection:
        worlds = Worlds(Stage(connection))
        with worlds.stage.predictable():
            await worlds.prepare()
        yield worlds


@pytest.fixture
def worlds(_worlds):
    with _worlds.stage.predictable():
        yield _worlds
