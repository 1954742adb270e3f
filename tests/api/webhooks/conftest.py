from ipaddress import ip_network

import pytest

from tests.api.webhooks.receiving import Receiver, SteppedCourier
from tests.support.market import bid


@pytest.fixture
async def receiver(platform, monkeypatch):
    monkeypatch.setattr(platform, "webhook_ranges", (ip_network("127.0.0.1/32"),))
    receiver = await Receiver().start()
    yield receiver
    receiver.stop()


@pytest.fixture
async def courier(platform, caplog):
    courier = SteppedCourier(platform)
    yield courier
    await courier.close()
    assert [each.message for each in caplog.get_records("call") if each.levelname == "ERROR"] == []


@pytest.fixture
async def deal(buyer, player):
    return (await bid(buyer, player)).deal
