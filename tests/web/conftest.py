"""Both transports in front of the toy schema, and `mercato serve` itself."""

import asyncio
import socket
import sys
from dataclasses import dataclass, field

import httpx
import pytest
import uvicorn
from starlette.applications import Starlette
from starlette.routing import Route, WebSocketRoute

from app.web.graphiql import GraphiQL
from app.web.http import GraphQLOverHttp
from app.web.protocols import BoundedHttp, BoundedWebSocket
from app.web.sockets import GraphQLOverWebSocket
from benchmarks.limits.target import capped_server
from tests.schema.toy import World, failure, schema


@pytest.fixture(scope="session")
def served(tmp_path_factory):
    if sys.platform != "linux":
        pytest.skip("Capping a server's memory needs Linux.")
    with capped_server(tmp_path_factory.mktemp("served")) as target:
        yield target


@dataclass
class Doorman:
    """Lets in every token but those that name a kind of failure or were revoked."""

    revoked: set = field(default_factory=set)
    sessions: list = field(default_factory=list)

    async def authenticate(self, caller):
        token, language = caller.token, caller.language
        if token in ("credential", "database", "bug"):
            raise failure(token)
        if token in self.revoked:
            raise failure("credential")
        self.sessions.append(World(token=token, language=language))
        return self.sessions[-1]


@pytest.fixture(scope="module")
def doorman():
    return Doorman()


@pytest.fixture(scope="module")
async def toy_address(doorman):
    app = Starlette(
        routes=[
            Route("/graphql", GraphQLOverHttp(schema, doorman.authenticate, GraphiQL("demo-key"))),
            WebSocketRoute("/graphql", GraphQLOverWebSocket(schema, doorman.authenticate)),
        ]
    )
    config = uvicorn.Config(
        app, http=BoundedHttp, ws=BoundedWebSocket, ws_per_message_deflate=False, log_config=None
    )
    toy_server = uvicorn.Server(config)
    with socket.create_server(("127.0.0.1", 0)) as listener:
        listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
        serving = asyncio.create_task(toy_server.serve([listener]))
        yield f"127.0.0.1:{listener.getsockname()[1]}"
        toy_server.should_exit = True
        await serving


@pytest.fixture(scope="module")
async def toy_http(toy_address):
    async with httpx.AsyncClient(base_url=f"http://{toy_address}", trust_env=False) as client:
        yield client
