"""More of the cast, and deals at the stages where many stories begin."""

import pytest

from tests.support.market import agree, bid


@pytest.fixture
async def free_agent(market):
    return await market.person("Noel Varga")


@pytest.fixture
async def coach(market, seller):
    return await market.person("Rui Calado", seller, profileType="COACH", position=None)


@pytest.fixture
async def offer(buyer, player):
    """The buyer's direct bid of EUR 10m for the player."""
    return await bid(buyer, player)


@pytest.fixture
async def agreed(seller, buyer, player):
    """The player's permanent move to the buyer, from today."""
    return await agree(seller, buyer, player)
