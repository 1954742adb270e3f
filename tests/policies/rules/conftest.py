"""These tests read the policies' views directly, and import neither the schema nor the server."""

import pytest

from app.db.database import open_database
from tests.policies.rules.reader import Reader


@pytest.fixture(scope="session")
async def look(scene):
    async with open_database(scene.url) as db:
        yield Reader(scene, db)
