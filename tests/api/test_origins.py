"""A page on another origin gets in only once the operator names it."""

import pytest
from starlette.datastructures import Headers

from app.settings import load_settings
from app.web.app import build_app
from tests.support.serving import client_of

DESK = "https://desk.example.test"


async def allowed_origin(app, origin):
    headers = {
        "origin": origin,
        "access-control-request-method": "POST",
        "access-control-request-headers": "authorization, content-type, idempotency-key",
    }
    async with client_of(app) as http:
        asked = await http.options("/graphql", headers=headers)
        answered = await http.post("/graphql", json={"query": "{ __typename }"}, headers=headers)
    (allowed,) = {each.headers.get("access-control-allow-origin") for each in (asked, answered)}
    assert (asked.status_code == 200) is bool(allowed)
    return allowed


async def opens_socket(app, origin):
    incoming = iter([{"type": "websocket.connect"}, {"type": "websocket.disconnect", "code": 1000}])
    sent = []

    async def receive():
        return next(incoming)

    async def send(message):
        sent.append(message["type"])

    headers = {"host": "x", "origin": origin, "sec-websocket-protocol": "graphql-transport-ws"}
    scope = {"type": "websocket", "path": "/graphql", "subprotocols": ["graphql-transport-ws"]}
    await app(scope | {"headers": Headers(headers).raw}, receive, send)
    return "websocket.accept" in sent


async def test_every_other_origin_is_refused_by_default(platform):
    app = build_app(platform, load_settings().cors_origins)
    assert await allowed_origin(app, DESK) is None
    assert not await opens_socket(app, DESK)


@pytest.mark.parametrize("typed", [DESK, "http://localhost:3000, HTTPS://Desk.example.test:443/"])
async def test_a_named_origin_is_let_in_and_no_other(platform, monkeypatch, typed):
    monkeypatch.setenv("MERCATO_CORS_ORIGINS", typed)
    app = build_app(platform, load_settings().cors_origins)
    assert await allowed_origin(app, DESK) == DESK
    assert await opens_socket(app, DESK)
    assert await allowed_origin(app, f"{DESK}.evil.test") is None
    assert not await opens_socket(app, f"{DESK}.evil.test")
