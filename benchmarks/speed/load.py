"""A closed loop of keep-alive connections. It shares the machine, so it speaks bare HTTP."""

import asyncio
import re
from collections.abc import Callable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import orjson

from benchmarks.answers import WrongAnswer, expect
from benchmarks.processes import HOST

CONNECTIONS = 16
_PATIENCE_SECONDS = 60
_REQUEST = (
    b"POST /graphql HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n"
    b"%scontent-length: %d\r\n\r\n%s"
)
_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class Call:
    key: str | None
    query: str
    variables: dict[str, Any]
    check: Callable[[Any], None]


Workload = Callable[[], Call]
Judge = Callable[[Call, bytes], object]


def judge(call: Call, answer: bytes) -> Any:
    """Returns the data of a right answer."""
    result = orjson.loads(answer)
    expect("errors", result.get("errors"), None)
    try:
        call.check(result["data"])
    except (KeyError, TypeError):
        raise WrongAnswer(f"a value is missing from {answer[:500]!r}") from None
    return result["data"]


async def drive(
    port: int, workload: Workload, seconds: float, connections: int = CONNECTIONS
) -> list[float]:
    """Returns the seconds that each request took. Every connection sends at least one."""
    return await send_all(port, for_seconds(workload, seconds, connections), judge, connections)


def for_seconds(workload: Workload, seconds: float, at_least: int = CONNECTIONS) -> Iterator[Call]:
    deadline = perf_counter() + seconds
    for _ in range(at_least):
        yield workload()
    while perf_counter() < deadline:
        yield workload()


async def send_all(
    port: int, calls: Iterator[Call], on_answer: Judge, connections: int = CONNECTIONS
) -> list[float]:
    latencies: list[float] = []
    loop = asyncio.get_running_loop()
    askers = []
    with ExitStack() as opened:
        for _ in range(connections):
            transport, asker = await loop.create_connection(
                lambda: _Asker(calls, on_answer, latencies), HOST, port
            )
            askers.append(asker)
            opened.callback(transport.close)
        for asker in askers:
            asker.ask()
        finished = asyncio.gather(*(asker.finished for asker in askers))
        while not finished.done():
            answered = len(latencies)
            await asyncio.wait([finished], timeout=_PATIENCE_SECONDS)
            if not finished.done() and len(latencies) == answered:
                raise WrongAnswer(f"no answer in {_PATIENCE_SECONDS} seconds")
        await finished
    return latencies


class _Asker(asyncio.Protocol):
    """Callbacks cost less than a task with streams."""

    def __init__(self, calls: Iterator[Call], on_answer: Judge, latencies: list[float]) -> None:
        self._calls, self._on_answer, self._latencies = calls, on_answer, latencies
        self.finished: asyncio.Future[None] = asyncio.get_running_loop().create_future()

    def connection_made(self, transport: Any) -> None:
        self._transport = transport

    def connection_lost(self, exc: Exception | None) -> None:
        if not self.finished.done():
            self.finished.set_exception(exc or WrongAnswer("the server closed a connection"))

    def ask(self) -> None:
        if (call := next(self._calls, None)) is None:
            self.finished.set_result(None)
            return
        request = _as_request(call)
        self._call, self._received, self._started = call, b"", perf_counter()
        self._transport.write(request)

    def data_received(self, data: bytes) -> None:
        self._received += data
        head, ended, answer = self._received.partition(b"\r\n\r\n")
        if not ended or len(answer) < _length(head):
            return
        self._latencies.append(perf_counter() - self._started)
        try:
            self._on_answer(self._call, _accepted(head, answer))
            self.ask()
        except Exception as error:
            self.finished.set_exception(error)


async def ask(reader: asyncio.StreamReader, writer: asyncio.StreamWriter, call: Call) -> float:
    request, started = _as_request(call), perf_counter()
    writer.write(request)
    head = await reader.readuntil(b"\r\n\r\n")
    answer = await reader.readexactly(_length(head))
    latency = perf_counter() - started
    judge(call, _accepted(head, answer))
    return latency


def _as_request(call: Call) -> bytes:
    body = orjson.dumps({"query": call.query, "variables": call.variables})
    credential = f"authorization: Bearer {call.key}\r\n" if call.key else ""
    return _REQUEST % (credential.encode(), len(body), body)


def _length(head: bytes) -> int:
    found = _LENGTH.search(head)
    return int(found[1]) if found else 0


def _accepted(head: bytes, answer: bytes) -> bytes:
    if not head.startswith(b"HTTP/1.1 200") or not answer:
        raise WrongAnswer(f"{head.splitlines()[0].decode()}: {answer[:500]!r}")
    return answer
