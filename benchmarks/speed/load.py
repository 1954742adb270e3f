"""A closed loop of keep-alive connections. It shares the machine, so it speaks bare HTTP."""

import asyncio
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from dataclasses import dataclass
from time import perf_counter
from typing import Any

import orjson

CONNECTIONS = 16
HOST = "127.0.0.1"
_PATIENCE_SECONDS = 60
_REQUEST = (
    b"POST /graphql HTTP/1.1\r\nhost: localhost\r\ncontent-type: application/json\r\n"
    b"%scontent-length: %d\r\n\r\n%s"
)
_LENGTH = re.compile(rb"content-length: *(\d+)", re.IGNORECASE)


class WrongAnswer(Exception):
    """Ends the run, so that a quick failure never counts as speed."""


def expect(what: str, found: object, expected: object) -> None:
    if found != expected:
        raise WrongAnswer(f"{what}: expected {expected!r}, found {found!r}")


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

    async def keep_asking() -> None:
        reader, writer = await asyncio.open_connection(HOST, port)
        with closing(writer):
            for call in calls:
                latencies.append(await ask(reader, writer, call, on_answer))
                if len(latencies) % connections == 0:
                    patience.reschedule(loop.time() + _PATIENCE_SECONDS)

    try:
        async with asyncio.timeout(_PATIENCE_SECONDS) as patience, asyncio.TaskGroup() as group:
            for _ in range(connections):
                group.create_task(keep_asking())
    except ExceptionGroup as failures:
        raise failures.exceptions[0] from None
    return latencies


async def ask(
    reader: asyncio.StreamReader, writer: asyncio.StreamWriter, call: Call, on_answer: Judge = judge
) -> float:
    body = orjson.dumps({"query": call.query, "variables": call.variables})
    credential = f"authorization: Bearer {call.key}\r\n" if call.key else ""
    started = perf_counter()
    writer.write(_REQUEST % (credential.encode(), len(body), body))
    head = await reader.readuntil(b"\r\n\r\n")
    length = _LENGTH.search(head)
    answer = await reader.readexactly(int(length[1])) if length else b""
    latency = perf_counter() - started
    if not head.startswith(b"HTTP/1.1 200") or not answer:
        raise WrongAnswer(f"{head.splitlines()[0].decode()}: {answer[:500]!r}")
    on_answer(call, answer)
    return latency
