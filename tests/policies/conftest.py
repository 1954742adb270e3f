import pytest

from tests.policies.scene.building import build


@pytest.fixture(scope="session")
async def scene(new_database):
    """The market that tests/policies/rules reads. It has its own database, and nobody writes."""
    return await build(await new_database())
