"""A client that negotiates, and follows its events on either transport."""

from collections.abc import AsyncGenerator
from contextlib import suppress
from pathlib import Path
from typing import Any

import aiohttp
import orjson

from app.domain.events import Stream
from app.services.reads.events import cursor_at
from benchmarks.answers import WrongAnswer, expect, only_field
from benchmarks.processes import HOST
from benchmarks.speed.workloads import operations_in

OPERATIONS = operations_in(Path(__file__).parent)
START = cursor_at(Stream.DEALS, 0)
CONNECTED: dict[str, Any] = {}
# CONNECTED, and then each event. They end without an error only if told to connect again.
Events = AsyncGenerator[dict[str, Any], None]


class Refused(WrongAnswer):
    """A top-level error."""

    def __init__(self, errors: list[dict[str, Any]]) -> None:
        super().__init__(errors[0]["message"])
        self.code: str = errors[0]["extensions"]["code"]


def open_http() -> aiohttp.ClientSession:
    return aiohttp.ClientSession(
        connector=aiohttp.TCPConnector(limit=0), timeout=aiohttp.ClientTimeout()
    )


def fee(amount: int) -> dict[str, Any]:
    lines = [{"fixedFee": {"amount": str(amount)}}]
    return {"dealType": "PERMANENT", "currency": "EUR", "lines": lines}


def _url(port: int) -> str:
    return f"http://{HOST}:{port}/graphql"


def _bearer(key: str) -> dict[str, str]:
    return {"authorization": f"Bearer {key}"}


async def mutate(
    http: aiohttp.ClientSession,
    port: int,
    key: str,
    operation: str,
    variables: dict[str, Any],
    retry_key: str | None = None,
) -> Any:
    """Returns what it made."""
    headers = _bearer(key) | ({"idempotency-key": retry_key} if retry_key else {})
    request = {"query": OPERATIONS[operation], "variables": variables}
    async with http.post(_url(port), json=request, headers=headers) as response:
        answer = orjson.loads(await response.read())
    if "errors" in answer:
        raise Refused(answer["errors"])
    return only_field(answer)["made"]


def _event(result: dict[str, Any]) -> Any:
    if "data" not in result:
        raise Refused(result["errors"])
    expect("errors within an event", result.get("errors"), None)
    return result["data"]["offerUpdates"]


async def over_socket(http: aiohttp.ClientSession, port: int, key: str, after: str) -> Events:
    request = {"query": OPERATIONS["Follow"], "variables": {"after": after}}
    async with http.ws_connect(_url(port), protocols=["graphql-transport-ws"]) as socket:
        await socket.send_json({"type": "connection_init", "payload": _bearer(key)})
        while (frame := await socket.receive()).type is aiohttp.WSMsgType.TEXT:
            match orjson.loads(frame.data):
                case {"type": "connection_ack"}:
                    await socket.send_json({"type": "subscribe", "id": "1", "payload": request})
                    yield CONNECTED
                case {"type": "ping"}:
                    with suppress(ConnectionError):  # What was received before is still to read.
                        await socket.send_json({"type": "pong"})
                case {"type": "next", "payload": result}:
                    yield _event(result)
                case {"type": "error", "payload": errors}:
                    raise Refused(errors)
                case other:
                    raise WrongAnswer(f"a subscriber was sent {other}")
        if frame.data != aiohttp.WSCloseCode.SERVICE_RESTART:
            raise ConnectionError(f"closed with {frame.data}")


async def over_event_stream(http: aiohttp.ClientSession, port: int, key: str, after: str) -> Events:
    """Like a browser, it repeats its first request and says in a header how far it got."""
    request = {"query": OPERATIONS["Follow"], "variables": {"after": START}}
    headers = _bearer(key) | {"accept": "text/event-stream", "last-event-id": after}
    async with http.post(_url(port), json=request, headers=headers) as response:
        if response.ok:
            yield CONNECTED
        fields: dict[bytes, bytes] = {}
        async for line in response.content:
            if line != b"\n":
                name, _, value = line.partition(b":")
                fields[name] = value.strip()
                continue
            if b"retry" in fields:
                return
            if fields.get(b"event") == b"next":
                event = _event(orjson.loads(fields[b"data"]))
                expect("an event's id", fields.get(b"id"), event["cursor"].encode())
                yield event
            fields = {}
    raise WrongAnswer("an event stream ended without a reason")


TRANSPORTS = {"websocket": over_socket, "sse": over_event_stream}
