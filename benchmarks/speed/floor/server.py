"""Replays scripts. It imports nothing of Mercato, and decides nothing: `server SCRIPTS_FILE`."""

import gc
import json
import os
import pickle
import socket
import sys
from pathlib import Path
from typing import Any

import asyncpg
import orjson
import uvicorn
import uvloop
from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

# The method of an asyncpg connection, its SQL and its arguments.
Step = tuple[str, str, tuple[Any, ...]]
_POOL_SIZE = 10


async def _learn_array_types(connection: Any) -> None:
    await connection.execute("SELECT $1::uuid[]", [])


async def _keep_session(connection: Any) -> None:
    """The pool's own reset would cost a round trip."""


async def serve(scripts_file: Path) -> None:
    scripts: dict[str, list[Step]] = {}
    pool = await asyncpg.create_pool(
        os.environ["PEER_DATABASE"],
        min_size=_POOL_SIZE,
        max_size=_POOL_SIZE,
        max_cacheable_statement_size=0,
        server_settings=json.loads(os.environ["PEER_SETTINGS"]),
        init=_learn_array_types,
        reset=_keep_session,
    )

    async def load(request: Request) -> Response:
        scripts.update(pickle.loads(scripts_file.read_bytes()))
        gc.freeze()
        return Response()

    async def counter(request: Request) -> Response:
        script = scripts.pop(orjson.loads(await request.body())["variables"]["offerId"])
        async with pool.acquire() as connection:
            for method, sql, arguments in script:
                rows = await getattr(connection, method)(sql, *arguments)
        offer = {name: rows[0][name] for name in ("id", "number", "state")}
        data = {"offerCounter": {"errors": [], "offer": offer}}
        return Response(orjson.dumps({"data": data}, default=str), media_type="application/json")

    routes = [Route("/graphql", counter, methods=["POST"]), Route("/load", load, methods=["POST"])]
    config = uvicorn.Config(
        Starlette(routes=routes), access_log=False, log_level="warning", server_header=False
    )
    listener = socket.create_server(("127.0.0.1", 0))
    print(f"Serving http://127.0.0.1:{listener.getsockname()[1]}/graphql", flush=True)
    await uvicorn.Server(config).serve([listener])


if __name__ == "__main__":
    uvloop.run(serve(Path(sys.argv[1])))
