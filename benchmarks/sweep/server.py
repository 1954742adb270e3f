"""Mercato in a process of its own, on a clock that the sweep moves, with no background jobs."""

import multiprocessing
from collections.abc import AsyncIterator, Iterator
from contextlib import asynccontextmanager, contextmanager
from datetime import datetime, timedelta
from pathlib import Path
from socket import socket

from starlette.applications import Starlette

from app.cli.listener import listen
from app.cli.server import serve_app
from app.db.embedded.cluster import Cluster
from app.services.platform import open_platform
from app.web.app import build_app
from benchmarks.processes import HOST, Server, postgres_pid
from tests.support.hashing import cheap_hashing
from tests.support.market import START, Clock

_PROCESSES = multiprocessing.get_context("spawn")
_TICK = timedelta(microseconds=1)


class SharedClock(Clock):
    def __init__(self) -> None:
        self._ticks = _PROCESSES.RawValue("q", 0)

    @property
    def now(self) -> datetime:
        return START + int(self._ticks.value) * _TICK

    @now.setter
    def now(self, instant: datetime) -> None:
        self._ticks.value = (instant - START) // _TICK


def _serve(url: str, clock: SharedClock, listener: socket) -> None:
    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with open_platform(url, clock) as platform:
            app.mount("/", build_app(platform))
            yield

    with cheap_hashing():
        serve_app(Starlette(lifespan=lifespan), listener)


@contextmanager
def serving(url: str, data_dir: Path, clock: SharedClock) -> Iterator[Server]:
    with listen(HOST, 0) as listener:
        port = listener.getsockname()[1]
        process = _PROCESSES.Process(target=_serve, args=(url, clock, listener))
        process.start()
    try:
        assert process.pid
        yield Server(port, process.pid, postgres_pid(Cluster(data_dir)))
    finally:
        process.terminate()
        process.join()
