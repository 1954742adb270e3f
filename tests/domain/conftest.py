"""The rules with no database: one story, and a fixture for each party in it."""

import pytest

from tests.domain.story import Story


@pytest.fixture
def story():
    return Story()


def _party(name):
    return pytest.fixture(name=name)(lambda story: getattr(story, name))


seller, buyer, rival, outsider = map(_party, ("seller", "buyer", "rival", "outsider"))
player, agent, admin = map(_party, ("player", "agent", "admin"))
