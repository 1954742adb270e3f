"""The whole application, on the real schema and database."""

import asyncio
import json
from mailbox import Maildir

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed

from app.jobs.mail import Mailer
from app.services.platform import open_platform
from app.web.app import build_app, create_app
from tests.cli.commands import eventually
from tests.support.client import Client
from tests.support.serving import client_of

BAD_TOKEN = "The token is unknown, expired or revoked."


@pytest.mark.parametrize("check", ["live", "ready"])
async def test_a_healthy_server_says_so(market, check):
    response = await market.http.get(f"/health/{check}")
    assert (response.status_code, response.json()) == (200, {"status": check})


async def test_without_its_database_a_server_is_live_but_not_ready(tmp_path):
    async with (
        open_platform(f"postgresql://u@/m?host={tmp_path}") as platform,
        client_of(build_app(platform)) as http,
    ):
        assert (await http.get("/health/live")).status_code == 200
        assert (await http.get("/health/ready")).status_code == 503


async def test_a_browser_gets_graphiql_with_no_credential(market):
    response = await market.http.get("/graphql", headers={"accept": "text/html"})
    assert "query WhoAmI" in response.text
    assert "Bearer mercato_" not in response.text


async def test_a_bad_token_is_refused_over_http(market):
    response = await market.http.post(
        "/graphql", json={"query": "{ __typename }"}, headers={"authorization": "Bearer wrong"}
    )
    assert response.status_code == 401
    assert [error["message"] for error in response.json()["errors"]] == [BAD_TOKEN]
    assert "data" not in response.json()


async def test_a_bad_token_is_refused_on_a_socket(market):
    url = str(market.http.base_url.copy_with(scheme="ws", path="/graphql"))
    hello = {"type": "connection_init", "payload": {"authorization": "Bearer wrong"}}
    async with connect(url, subprotocols=["graphql-transport-ws"], proxy=None) as socket:
        await socket.send(json.dumps(hello))
        with pytest.raises(ConnectionClosed) as closed:
            await socket.recv()
    assert (closed.value.rcvd.code, closed.value.rcvd.reason) == (4403, BAD_TOKEN)


async def test_the_server_delivers_an_invitation_unaided(market, database_url, clock, tmp_path):
    club = await market.shadow_club("Puerto Alto")
    maildir = Maildir(tmp_path / "mail")
    mailer = Mailer(tmp_path / "mail", None, "desk@example.test")
    app = create_app(database_url, mailer=mailer, clock=clock)
    async with app.router.lifespan_context(app), client_of(app) as http:
        invited = await Client(http, market.admin.token).invite_create(
            email="owner@example.test", role="OWNER", club_id=club
        )
        assert await asyncio.to_thread(eventually, lambda: len(maildir))

    [message] = maildir
    assert message["To"] == "owner@example.test"
    assert invited.token in message.get_payload(decode=True).decode()
