from copy import copy

import pytest

from app.services.platform import Platform
from app.web.app import build_app
from tests.permissions.world import InProcess, build
from tests.support.hashing import cheap_hashing
from tests.support.market import Clock
from tests.support.one_transaction import InOneTransaction, one_connection, undone


@pytest.fixture(scope="module")
async def _world(new_database):
    async with one_connection(await new_database()) as sql:
        platform = Platform(InOneTransaction(sql), Clock(), None)
        with cheap_hashing():
            yield await build(InProcess(build_app(platform)), platform, sql)


@pytest.fixture
async def world(_world):
    """A scene adds its ids to this copy, and all that it does is taken back."""
    began = _world.clock.now
    async with undone(_world.sql):
        yield copy(_world)
    _world.clock.now = began
