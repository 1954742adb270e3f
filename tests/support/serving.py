"""An app in the tests' own process, behind a socket or without one."""

import asyncio
import socket
from contextlib import asynccontextmanager

import httpx
import uvicorn

from app.web.protocols import BoundedHttp, BoundedWebSocket


@asynccontextmanager
async def on_a_socket(app):
    """Serves the app on loopback, and yields a client of it."""
    config = uvicorn.Config(
        app,
        http=BoundedHttp,
        ws=BoundedWebSocket,
        ws_per_message_deflate=False,
        log_config=None,
        timeout_keep_alive=600,
    )
    server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        url = f"http://127.0.0.1:{listener.getsockname()[1]}"
        serving = asyncio.create_task(server.serve([listener]))
        async with httpx.AsyncClient(base_url=url, timeout=30, trust_env=False) as http:
            yield http
        server.should_exit = True
        await serving


def client_of(app, address="127.0.0.1"):
    """Calls the app directly, as if from that address."""
    transport = httpx.ASGITransport(app, client=(address, 1))
    return httpx.AsyncClient(transport=transport, base_url="http://localhost")
