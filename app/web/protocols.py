"""Uvicorn's protocols, with bounds on what a client can make the server keep."""

import asyncio
from collections.abc import Iterator
from typing import Any

from uvicorn.protocols.http.httptools_impl import HttpToolsProtocol, RequestResponseCycle
from uvicorn.protocols.websockets.websockets_sansio_impl import WebSocketsSansIOProtocol
from websockets.frames import CloseCode, Frame

from app.schema.execution.errors import Fault, coded_error
from app.web.messages import encode

MAX_FRAMING_BYTES = 64 * 1024
MAX_FRAMES = 1_024
STALL_SECONDS = 30.0
# Set in a request's scope when the server begins to stop. A waiting `receive` then returns.
STOPPING = "mercato.stopping"
# One read can hold tens of thousands of tiny chunks or frames, so bounds are checked within it.
_SLICE_BYTES = 8 * 1024

_TOO_MUCH_FRAMING = coded_error(
    Fault.LIMIT_EXCEEDED, "The request's URL, headers and chunk markers are larger than 64 KB."
)
_REFUSAL = (
    b"HTTP/1.1 431 Request Header Fields Too Large\r\nconnection: close\r\n"
    b"content-type: application/json; charset=utf-8\r\ncontent-length: %d\r\n\r\n%s"
)


def _slices(data: bytes) -> Iterator[bytes]:
    return (data[at : at + _SLICE_BYTES] for at in range(0, len(data), _SLICE_BYTES))


class _CutsOffWhenStalled(asyncio.Protocol):
    """Closing would wait for ever for a client that has stopped reading, so this aborts."""

    transport: asyncio.Transport
    _stall: asyncio.TimerHandle | None = None

    def pause_writing(self) -> None:
        super().pause_writing()
        self._expect_progress()

    def resume_writing(self) -> None:
        self._expect_nothing()
        super().resume_writing()

    def connection_lost(self, exc: Exception | None) -> None:
        self._expect_nothing()
        super().connection_lost(exc)

    def _expect_progress(self) -> None:
        unsent = self.transport.get_write_buffer_size()
        self._stall = asyncio.get_running_loop().call_later(STALL_SECONDS, self._check, unsent)

    def _expect_nothing(self) -> None:
        if self._stall:
            self._stall.cancel()

    def _check(self, unsent: int) -> None:
        if self.transport.get_write_buffer_size() < unsent:
            self._expect_progress()
        else:
            self.transport.abort()


class _HeadWithBody:
    """Uvicorn writes an answer's head and its body apart, which is two packets and two wakings."""

    def __init__(self, cycle: RequestResponseCycle) -> None:
        self._cycle: RequestResponseCycle | None = cycle
        self._transport, self._head = cycle.transport, b""

    def write(self, data: bytes) -> None:
        if (cycle := self._cycle) and cycle.response_started:
            self._cycle = None
            if cycle.expected_content_length and cycle.scope["method"] != "HEAD":
                self._head = data
                return
        self._transport.writelines((self._head, data))
        self._head = b""

    def __getattr__(self, name: str) -> Any:
        return getattr(self._transport, name)


class BoundedHttp(_CutsOffWhenStalled, HttpToolsProtocol):
    """httptools keeps a URL, a header or a trailer of any size."""

    # The bytes of the request under way that are not its body.
    _framing = 0
    # Uvicorn's own `cycle` is the last request read, which may be queued behind this one.
    _answering: RequestResponseCycle | None = None

    def data_received(self, data: bytes) -> None:
        for piece in _slices(data):
            self._framing += len(piece)
            super().data_received(piece)
            if self.transport.is_closing() or self.transport.get_protocol() is not self:
                return
            if self._framing > MAX_FRAMING_BYTES:
                body = encode({"errors": [_TOO_MUCH_FRAMING.formatted]})
                self.transport.write(_REFUSAL % (len(body), body))
                self.transport.close()
                return

    def on_body(self, body: bytes) -> None:
        self._framing -= len(body)
        super().on_body(body)

    def on_message_complete(self) -> None:
        self._framing = 0
        super().on_message_complete()

    def _start_asgi_task(self, cycle: RequestResponseCycle, app: Any) -> None:
        self._answering = cycle
        cycle.transport = _HeadWithBody(cycle)  # type: ignore[assignment]
        super()._start_asgi_task(cycle, app)

    def connection_lost(self, exc: Exception | None) -> None:
        if self._answering and not self._answering.response_complete:
            self._answering.disconnected = True
            self._answering.message_event.set()
        super().connection_lost(exc)

    def shutdown(self) -> None:
        if self._answering:
            self._answering.scope[STOPPING] = True  # type: ignore[literal-required]
            self._answering.message_event.set()
        super().shutdown()


class BoundedWebSocket(_CutsOffWhenStalled, WebSocketsSansIOProtocol):
    """The bound on a message's size does not count its frames, which may be empty."""

    def data_received(self, data: bytes) -> None:
        for piece in _slices(data):
            if not self.transport.is_closing():
                super().data_received(piece)

    def start_keepalive(self) -> None:
        # The handshake is over, and its headers would be a tenth of an idle subscriber's memory.
        self.request.headers.clear()
        self.response.headers.clear()
        super().start_keepalive()

    def handle_ping(self) -> None:
        if self.writable.is_set():
            super().handle_ping()
        else:  # Pongs would pile up for a client that sends and never reads.
            self.conn.data_to_send()

    def handle_cont(self, event: Frame) -> None:
        if len(self.frames) < MAX_FRAMES:
            super().handle_cont(event)
        elif not self.transport.is_closing():
            self.conn.fail(
                CloseCode.MESSAGE_TOO_BIG, f"The message has more than {MAX_FRAMES:,} frames."
            )
            self.handle_parser_exception()
