"""Both transports in front of the toy schema, and `mercato serve` itself."""

import sys
from dataclasses import dataclass, field

import pytest
from starlette.applications import Starlette
from starlette.routing import Route, WebSocketRoute

from app.web.graphiql import GraphiQL
from app.web.http import GraphQLOverHttp
from app.web.sockets import GraphQLOverWebSocket
from benchmarks.limits.target import capped_server
from tests.schema.toy import World, failure, schema
from tests.support.serving import on_a_socket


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
async def toy_http(doorman):
    app = Starlette(
        routes=[
            Route("/graphql", GraphQLOverHttp(schema, doorman.authenticate, GraphiQL("demo-key"))),
            WebSocketRoute("/graphql", GraphQLOverWebSocket(schema, doorman.authenticate)),
        ]
    )
    async with on_a_socket(app) as http:
        yield http


@pytest.fixture
def toy_address(toy_http):
    return toy_http.base_url.netloc.decode()
