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
from dataclasses import dataclass
from functools import partial

import uvicorn
import uvloop
from starlette.types import ASGIApp, Message, Receive, Scope, Send
from uvicorn.config import STARTUP_FAILURE
from uvicorn.supervisors import Multiprocess

from app.db.connections import STATEMENT_SECONDS
from app.errors import OperatorError
from app.logs import log_config
from app.web.messages import MAX_MESSAGE_BYTES
from app.web.protocols import BoundedHttp, BoundedWebSocket

# Time for a statement to run to its limit.
GRACE_SECONDS = STATEMENT_SECONDS + 2
# Longer than proxies keep an idle connection, so that none sends a request into a closing one.
KEEP_ALIVE_SECONDS = 75


@dataclass(frozen=True)
class Serving:
    trusted_proxies: tuple[str, ...] = ()
    log_requests: bool = False


_PLAIN = Serving()


def serve_app(
    app: ASGIApp,
    listener: socket.socket,
    alongside: Callable[[], Awaitable[None]] | None = None,
    serving: Serving = _PLAIN,
) -> None:
    """Serve in this process.

    `alongside` runs on the server's loop once the app has started. Serving goes on when it
    returns. If it fails, the server shuts down and its error is raised here.
    """
    server = uvicorn.Server(_config(partial(_with_gc_tuning, app), serving))
    # uvicorn raises a signal again once it has shut down. With its own handler, that is harmless.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, server.handle_exit)
    uvloop.run(_serve(server, listener, alongside))


def serve_app_in_workers(
    make_app: Callable[[], ASGIApp],
    listener: socket.socket,
    workers: int,
    serving: Serving = _PLAIN,
) -> None:
    """Serve in several processes. `make_app` is pickled, and called in each."""
    supervisor = _Supervisor(_config(partial(_worker_app, make_app), serving, workers), [listener])
    supervisor.run()
    if any(worker.exitcode == STARTUP_FAILURE for worker in supervisor.processes):
        raise OperatorError("A worker failed to start; the lines above say why.")


class _Supervisor(Multiprocess):
    def terminate_all(self) -> None:
        # While the workers finish, a new caller is refused rather than left waiting for nobody.
        for listener in self.sockets:
            listener.close()
        super().terminate_all()


def allow_open_files() -> None:
    """Each subscriber is an open file, and the usual soft limit is 1,024. Children inherit it."""
    _, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    with suppress(ValueError):  # macOS has no hard limit, and refuses to have no soft one.
        resource.setrlimit(resource.RLIMIT_NOFILE, (hard, hard))


def _config(make_app: Callable[[], ASGIApp], serving: Serving, workers: int = 1) -> uvicorn.Config:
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
        log_config=log_config(serving.log_requests),
        log_level="warning",
        proxy_headers=bool(serving.trusted_proxies),
        forwarded_allow_ips=list(serving.trusted_proxies),
        timeout_keep_alive=KEEP_ALIVE_SECONDS,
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
    await send(message)
