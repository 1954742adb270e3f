"""A receiver on loopback that verifies every delivery, and notes when it came."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from time import perf_counter

from aiohttp import web
from standardwebhooks import Webhook

from app.services.secrets import new_signing_secret
from benchmarks.answers import expect
from benchmarks.processes import HOST

SILENT = "/silent"


class Receiver:
    def __init__(self) -> None:
        self.url, self.secret = "", new_signing_secret()
        self.kept_waiting = 0
        self._seen: set[str] = set()
        self._arrivals: asyncio.Queue[tuple[float, str, str | None]] = asyncio.Queue()

    async def answer(self, request: web.BaseRequest) -> web.Response:
        event = Webhook(self.secret).verify(await request.read(), dict(request.headers))
        if request.path == SILENT:
            self.kept_waiting += 1
            await asyncio.Future()
        arrival = perf_counter(), request.headers["webhook-id"], event["data"]["offerId"]
        self._arrivals.put_nowait(arrival)
        return web.Response()

    async def next(self, offer_id: str | None = None) -> float:
        at, id, about = await self._arrivals.get()
        expect("a delivery came twice", id in self._seen, False)
        expect("the offer delivered", about, offer_id or about)
        self._seen.add(id)
        return at


@asynccontextmanager
async def receiving() -> AsyncIterator[Receiver]:
    receiver = Receiver()
    server = web.Server(receiver.answer, access_log=None, handler_cancellation=True)
    runner = web.ServerRunner(server, shutdown_timeout=0.1)
    await runner.setup()
    try:
        await web.TCPSite(runner, HOST, 0, backlog=1_024).start()
        receiver.url = f"http://{HOST}:{runner.addresses[0][1]}"
        yield receiver
    finally:
        await runner.cleanup()
