"""Serves an app that reports on its own process: `probe WORKERS [alongside]`."""

import gc
import os
import socket
import sys
from contextlib import suppress

import httpx
from starlette.applications import Starlette
from starlette.responses import JSONResponse
from starlette.routing import Route, WebSocketRoute

from app.cli.listener import base_url, listen
from app.cli.server import serve_app, serve_app_in_workers


def no_delay_towards(client):
    for descriptor in range(3, 200):
        with suppress(OSError), socket.fromfd(descriptor, socket.AF_INET, 0) as candidate:
            if candidate.getpeername() == client:
                return bool(candidate.getsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY))
    return None


async def report(request):
    no_delay = no_delay_towards(tuple(request.client))
    return JSONResponse({"pid": os.getpid(), "no_delay": no_delay, "frozen": gc.get_freeze_count()})


async def measure(websocket):
    await websocket.accept()
    async for text in websocket.iter_text():
        await websocket.send_text(str(len(text)))


def make_app():
    return Starlette(routes=[Route("/", report), WebSocketRoute("/", measure)])


async def call_and_fail():
    async with httpx.AsyncClient(trust_env=False) as client:
        response = await client.get(base_url(listener))
    raise RuntimeError(f"the server answered {response.status_code}")


if __name__ == "__main__":
    listener = listen("127.0.0.1", 0)
    print(base_url(listener), flush=True)
    if (workers := int(sys.argv[1])) > 1:
        serve_app_in_workers(make_app, listener, workers)
    else:
        serve_app(make_app(), listener, call_and_fail if "alongside" in sys.argv else None)
