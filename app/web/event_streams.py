"""GraphQL over server-sent events, in the protocol's distinct connections mode."""

import asyncio
from contextlib import aclosing

from starlette.types import Receive, Scope, Send
from strawberry.types.execution import ExecutionResult, PreExecutionError

from app.schema.execution.subscriptions import Results
from app.services.subscriptions import Bookmark
from app.web.keep_alive import KeepAlive
from app.web.messages import encode, format_result
from app.web.protocols import STOPPING

EVENT_STREAM = "text/event-stream"

_HEADERS = [
    (b"content-type", b"text/event-stream; charset=utf-8"),
    (b"cache-control", b"no-store, no-transform"),
    (b"x-accel-buffering", b"no"),
]
# A browser drops an event that has no data field.
_COMPLETE = b"event: complete\ndata:\n\n"
_KEEP_ALIVE = b":\n\n"
# A client opens a stream again if it ends without `complete`.
_COME_BACK = b": The server is stopping. Connect again.\nretry: 1000\n\n"


def _next(result: ExecutionResult) -> bytes:
    return b"event: next\ndata: %s\n\n" % encode(format_result(result))


def as_whole_stream(result: ExecutionResult) -> bytes:
    return _next(result) + _COMPLETE


class EventStream:
    """The response to a subscription that has begun."""

    def __init__(self, results: Results, bookmark: Bookmark) -> None:
        self._results, self._bookmark = results, bookmark

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        self._send = send
        await send({"type": "http.response.start", "status": 200, "headers": _HEADERS})
        # The first id lets a client resume that loses the stream before any event.
        await self._write(self._id() + _KEEP_ALIVE)
        delivery = asyncio.create_task(self._deliver())
        try:
            # The end of the response also counts as a disconnection.
            while not scope.get(STOPPING) and (await receive())["type"] != "http.disconnect":
                pass
        finally:
            was_running = delivery.cancel()
            await asyncio.wait([delivery])
        if not delivery.cancelled():
            delivery.result()
        elif was_running:
            await self._write(_COME_BACK, more=False)

    async def _deliver(self) -> None:
        with KeepAlive(self._keep_alive):
            async with aclosing(self._results) as results:
                async for result in results:
                    is_event = not isinstance(result, PreExecutionError)
                    await self._write(self._id() * is_event + _next(result))
                    del result  # It may be large, and the next may be days away.
        await self._write(_COMPLETE, more=False)

    def _id(self) -> bytes:
        cursor = self._bookmark.cursor
        return b"id: %s\n" % cursor.encode() if cursor else b""

    async def _keep_alive(self) -> None:
        await self._write(_KEEP_ALIVE)

    async def _write(self, body: bytes, *, more: bool = True) -> None:
        # The server makes this wait while the client is behind, which holds the source back.
        await self._send({"type": "http.response.body", "body": body, "more_body": more})
