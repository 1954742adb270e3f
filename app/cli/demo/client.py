"""Runs the operations of operations.graphql, over HTTP and over a socket."""

import asyncio
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from dataclasses import dataclass
from importlib.resources import files
from typing import Any

import httpx
import orjson
from websockets.asyncio.client import ClientConnection, connect
from websockets.typing import Subprotocol

from app.errors import OperatorError

Json = dict[str, Any]

_OPERATIONS = files(__package__).joinpath("operations.graphql").read_text(encoding="utf-8")
_EVENT_SECONDS = 30


@dataclass(frozen=True)
class Seat:
    http: httpx.AsyncClient
    token: str

    async def run(self, operation: str, /, **variables: object) -> Any:
        """The value of the operation's one root field."""
        response = await self.http.post(
            "/graphql",
            content=orjson.dumps(_request(operation, variables)),
            headers={"authorization": f"Bearer {self.token}", "content-type": "application/json"},
        )
        return _value(operation, response.json())

    @asynccontextmanager
    async def follow(self) -> AsyncIterator["Feed"]:
        cursor = await self.event_cursor()
        url = str(self.http.base_url.copy_with(scheme="ws", path="/graphql"))
        protocol = Subprotocol("graphql-transport-ws")
        async with connect(url, subprotocols=[protocol], proxy=None) as socket:
            feed = Feed(self, socket, cursor)
            await feed.send("connection_init", payload={"authorization": f"Bearer {self.token}"})
            await feed.receive()
            await feed.send("subscribe", id="1", payload=_request("Follow", {"after": cursor}))
            yield feed

    async def event_cursor(self) -> str:
        return str((await self.run("Viewer"))["eventCursor"])


@dataclass
class Feed:
    """An open `offerUpdates` subscription."""

    seat: Seat
    socket: ClientConnection
    cursor: str

    async def news(self) -> list[Json]:
        """Reads the socket up to the party's newest event."""
        newest, events = await self.seat.event_cursor(), []
        while self.cursor != newest:
            events.append(_value("Follow", (await self.receive())["payload"]))
            self.cursor = events[-1]["cursor"]
        return events

    async def send(self, kind: str, **message: object) -> None:
        await self.socket.send(orjson.dumps({"type": kind, **message}), text=True)

    async def receive(self) -> Json:
        async with asyncio.timeout(_EVENT_SECONDS):
            while (message := orjson.loads(await self.socket.recv()))["type"] == "ping":
                await self.send("pong")
        if message["type"] == "error":
            _check("Follow", message["payload"])
        return dict(message)


def _request(operation: str, variables: Json) -> Json:
    return {"query": _OPERATIONS, "operationName": operation, "variables": variables}


def _value(operation: str, answer: Json) -> Any:
    _check(operation, answer.get("errors"))
    (value,) = answer["data"].values()
    _check(operation, value and value.get("errors"))
    return value


def _check(operation: str, errors: list[Json] | None) -> None:
    if errors:
        raise OperatorError(f"The demo stopped at {operation}: {errors[0]['message']}")
