"""Sends bytes that were made beforehand, and times them from the first one to the answer."""

import json
import socket
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import dataclass
from http.client import HTTPResponse
from time import perf_counter
from typing import Any

from websockets import ConnectionClosed, Subprotocol
from websockets.frames import Frame, Opcode
from websockets.sync.client import connect

from benchmarks.processes import HOST

_PATIENCE_SECONDS = 60


@dataclass(frozen=True)
class Reply:
    seconds: float
    # The HTTP status or the close code. None on a socket that stays open.
    status: int | None
    result: dict[str, Any]


def as_json(message: object) -> bytes:
    return json.dumps(message, separators=(",", ":")).encode()


def head(token: str | None, *headers: str) -> bytes:
    lines = ["POST /graphql HTTP/1.1", "host: localhost", "content-type: application/json"]
    lines += [f"authorization: Bearer {token}"] if token else []
    return "\r\n".join([*lines, *headers, "", ""]).encode()


def post(token: str | None, body: bytes) -> bytes:
    return head(token, f"content-length: {len(body)}") + body


def chunked(chunks: Iterable[bytes], trailer: bytes = b"") -> bytes:
    body = b"".join(b"%x\r\n%s\r\n" % (len(chunk), chunk) for chunk in chunks)
    return head(None, "transfer-encoding: chunked") + body + b"0\r\n" + trailer + b"\r\n"


def frame(data: bytes, *, first: bool = True, last: bool = True) -> bytes:
    return Frame(Opcode.TEXT if first else Opcode.CONT, data, last).serialize(mask=True)


def fragmented(piece: bytes, count: int) -> bytes:
    middle = frame(piece, first=False, last=False) * (count - 2)
    return frame(piece, last=False) + middle + frame(piece, first=False)


def subscribe(payload: bytes) -> bytes:
    return frame(b'{"type":"subscribe","id":"1","payload":%s}' % payload)


def over_http(port: int, request: bytes) -> Reply:
    with socket.create_connection((HOST, port), _PATIENCE_SECONDS) as connection:
        started = perf_counter()
        with suppress(ConnectionError):  # The server may answer and hang up before the end.
            connection.sendall(request)
        with HTTPResponse(connection) as response:
            response.begin()
            body = response.read()
        seconds = perf_counter() - started
    is_json = "json" in response.headers.get("content-type", "")
    return Reply(seconds, response.status, json.loads(body) if is_json else _error(body.decode()))


def over_socket(port: int, token: str | None, frames: bytes) -> Reply:
    protocols = [Subprotocol("graphql-transport-ws")]
    url = f"ws://{HOST}:{port}/graphql"
    with connect(url, subprotocols=protocols, proxy=None, max_size=None) as connection:
        hello = {
            "type": "connection_init",
            "payload": {"authorization": token and f"Bearer {token}"},
        }
        started = perf_counter()
        try:
            connection.send(json.dumps(hello))
            connection.recv(_PATIENCE_SECONDS)
            started = perf_counter()
            with suppress(OSError):
                connection.socket.sendall(frames)
            text = connection.recv(_PATIENCE_SECONDS)
        except ConnectionClosed as closed:
            code = closed.rcvd.code if closed.rcvd else None
            return Reply(perf_counter() - started, code, _error(str(closed)))
        seconds = perf_counter() - started
    message = json.loads(text)
    payload = message["payload"]
    return Reply(seconds, None, {"errors": payload} if message["type"] == "error" else payload)


def _error(message: str) -> dict[str, Any]:
    return {"errors": [{"message": message}]}
