"""Serves an app with uvicorn, on a socket that is already bound, until Ctrl-C or SIGTERM."""

import asyncio
import gc
import multiprocessing
import os
import resource
import signal
import socket
import threading
from collections.abc import Awaitable, Callable
from contextlib import suppress
from functools import partial

import uvicorn
import uvloop
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from app.errors import OperatorError
from app.web.messages import MAX_MESSAGE_BYTES
from app.web.protocols import BoundedHttp, BoundedWebSocket

GRACE_SECONDS = 5
GC_THRESHOLDS = (50_000, 2, 100)


def serve_app(
    app: ASGIApp, listener: socket.socket, alongside: Callable[[], Awaitable[None]] | None = None
) -> None:
    """Serve in this process.

    `alongside` runs on the server's loop once the app has started. Serving goes on when it
    returns. If it fails, the server shuts down and its error is raised here.
    """
    server = uvicorn.Server(_config(partial(_with_gc_tuning, app)))
    # uvicorn raises a signal again once it has shut down. With its own handler, that is harmless.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    uvloop.run(_serve(server, listener, alongside))


def serve_app_in_workers(
    make_app: Callable[[], ASGIApp], listener: socket.socket, workers: int
) -> None:
    """Serve in several processes. `make_app` is pickled, and called in each."""
    supervisor = Multiprocess(_config(partial(_worker_app, make_app), workers), [listener])
    supervisor.run()
    if any(worker.exitcode == STARTUP_FAILURE for worker in supervisor.processes):
        raise OperatorError("A worker failed to start; the lines above say why.")


def allow_open_files() -> None:
    """Each subscriber is an open file, and the usual soft limit is 1,024. Children inherit it."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):  # macOS has no hard limit, and refuses to have no soft one.
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def _config(make_app: Callable[[], ASGIApp], workers: int = 1) -> uvicorn.Config:
    allow_open_files()
    return uvicorn.Config(
        make_app,
        factory=True,
        workers=workers,
        # uvloop also sets TCP_NODELAY on every connection, which asyncio would not on this socket.
        loop="uvloop",
        http=BoundedHttp,
        ws=BoundedWebSocket,
        ws_max_size=MAX_MESSAGE_BYTES,
        # Compression doubles the memory of an idle subscriber.
        ws_per_message_deflate=False,
        lifespan="on",
        access_log=False,
        log_level="warning",
        server_header=False,
        timeout_graceful_shutdown=GRACE_SECONDS,
        # A worker cannot answer its supervisor while it imports the app.
        timeout_worker_healthcheck=30,
    )


async def _serve(
    server: uvicorn.Server, listener: socket.socket, alongside: Callable[[], Awaitable[None]] | None
) -> None:
    async def accompany() -> None:
        if alongside is None:
            return
        while not server.started:
            await asyncio.sleep(0.01)
        try:
            await alongside()
        except Exception:
            if not server.should_exit:  # else it only lost its server
                server.should_exit = True
                raise

    companion = asyncio.create_task(accompany())
    await server.serve([listener])
    if not companion.cancel():
        companion.result()


def _worker_app(make_app: Callable[[], ASGIApp]) -> ASGIApp:
    threading.Thread(target=_end_with_supervisor, daemon=True).start()
    return _with_gc_tuning(make_app())


def _end_with_supervisor() -> None:
    """After a `kill -9` of the supervisor, an orphaned worker would keep the port."""
    supervisor = multiprocessing.parent_process()
    assert supervisor is not None
    supervisor.join()
    os.kill(os.getpid(), signal.SIGTERM)


def _with_gc_tuning(app: ASGIApp) -> ASGIApp:
    """What start-up builds is never freed, and scanning it again stalls requests."""

    async def tuned(scope: Scope, receive: Receive, send: Send) -> None:
        await app(scope, receive, partial(_tune, send) if scope["type"] == "lifespan" else send)

    return tuned


async def _tune(send: Send, message: Message) -> None:
    if message["type"] == "lifespan.startup.complete":
        gc.collect()
        gc.freeze()
        gc.set_threshold(*GC_THRESHOLDS)
    await send(message)
