"""A receiver on loopback, and a courier that is stepped by hand."""

import asyncio
import json
from dataclasses import dataclass
from types import SimpleNamespace

from standardwebhooks import Webhook

from app.db.database import Transaction
from app.jobs.webhooks.courier import Courier
from app.jobs.webhooks.queueing import queue_deliveries
from tests.support.client import Answer
from tests.support.market import Clock

URL = "https://hooks.example.test/in"
DELIVERY = "id state attempts status fault dueAt event { type cursor }"


@dataclass
class Request:
    path: str
    headers: dict
    body: bytes

    @property
    def id(self):
        return self.headers["webhook-id"]

    @property
    def json(self):
        return json.loads(self.body, object_hook=Answer)

    def verify(self, secret):
        return Webhook(secret).verify(self.body, self.headers)


def answer(status, *headers):
    return "\r\n".join([f"HTTP/1.1 {status} X", "Content-Length: 0", *headers, "\r\n"]).encode()


class Receiver:
    """`answers` has the bytes for a path. None keeps the sender waiting until `go_on` is set."""

    def __init__(self):
        self.requests, self.answers, self.go_on = [], {}, asyncio.Event()
        self._arrived, self._writers = asyncio.Condition(), []

    async def start(self, **options):
        self._server = await asyncio.start_server(self._serve, "127.0.0.1", 0, **options)
        self.port = self._server.sockets[0].getsockname()[1]
        self.url = f"http://127.0.0.1:{self.port}"
        return self

    def stop(self):
        self.go_on.set()
        self._server.close()
        for writer in self._writers:
            writer.close()

    async def _serve(self, reader, writer):
        self._writers.append(writer)
        try:
            while True:
                first, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().strip().split("\r\n")
                headers = {name.lower(): text for name, text in (x.split(": ", 1) for x in lines)}
                body = await reader.readexactly(int(headers["content-length"]))
                self.requests.append(request := Request(first.split()[1], headers, body))
                async with self._arrived:
                    self._arrived.notify_all()
                if (reply := self.answers.get(request.path, answer(200))) is None:
                    await self.go_on.wait()
                writer.write(reply or answer(200))
        except (asyncio.IncompleteReadError, ConnectionError):
            writer.close()

    async def until(self, count, path=None):
        async with asyncio.timeout(20), self._arrived:
            await self._arrived.wait_for(lambda: len(self.at(path)) >= count)

    def at(self, path=None):
        return [each for each in self.requests if path in (None, each.path)]

    def types(self, path=None):
        return [each.json.type for each in self.at(path)]


class SteppedCourier(Courier):
    async def start(self):
        await self.sweep()
        while await self.queue():
            pass
        await self.start_turns()
        return self.turns

    async def finish(self):
        """Sends all that is due."""
        while turns := await self.start():
            await asyncio.gather(*turns)


async def queue(sql, party):
    """Makes the party's deliveries, and sends none."""
    await queue_deliveries(SimpleNamespace(db=Transaction(sql), clock=Clock()), [party.id])


async def hook(party, url, *types):
    made = await party.webhook_create(url=url, types=list(types) or None)
    return Answer(id=made.webhook.id, secret=made.secret)


async def webhooks(party):
    query = "{ webhooks { id url types seatId enabled stopped failures } }"
    return (await party.query(query)).webhooks


async def log(party, webhook, state=None):
    query = f"""query($id: ID!, $state: DeliveryState) {{
        webhookDeliveries(id: $id, state: $state) {{ totalCount nodes {{ {DELIVERY} }} }} }}"""
    page = (await party.query(query, id=webhook.id, state=state)).webhook_deliveries
    assert page.total_count == len(page.nodes)
    return page.nodes


async def say(party, deal, times=1):
    for _ in range(times):
        await party.message_send(deal_id=deal, leg="CLUB", text="Any news?")
