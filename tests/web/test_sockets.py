"""GraphQL over WebSocket."""

import asyncio
import json
import logging
from contextlib import AsyncExitStack

import pytest
from websockets.asyncio.client import connect
from websockets.exceptions import ConnectionClosed, InvalidStatus

from app.web import keep_alive, protocols
from app.web.messages import MAX_MESSAGE_BYTES
from tests.schema.toy import SECRET
from tests.web.following import FOREVER, until


class Client:
    def __init__(self, connection):
        self.connection = connection

    async def send(self, type, **message):
        await self.connection.send(json.dumps({"type": type, **message}))

    async def receive(self):
        text = await asyncio.wait_for(self.connection.recv(), 10)
        assert isinstance(text, str)
        return json.loads(text)

    async def initialise(self, payload=None):
        await self.send("connection_init", payload=payload)
        assert await self.receive() == {"type": "connection_ack"}
        return self

    async def run(self, query, **payload):
        """Every message of one operation, the last included."""
        await self.send("subscribe", id="1", payload={"query": query, **payload})
        messages = [await self.receive()]
        while messages[-1]["type"] == "next":
            messages.append(await self.receive())
        return messages

    async def closure(self):
        with pytest.raises(ConnectionClosed) as closed:
            await self.receive()
        return closed.value.rcvd.code, closed.value.rcvd.reason


@pytest.fixture
async def dial(toy_address, caplog):
    async def dial(protocol="graphql-transport-ws", **options):
        url = f"ws://{toy_address}/graphql"
        opening = connect(url, subprotocols=[protocol], proxy=None, **options)
        return Client(await stack.enter_async_context(opening))

    async with AsyncExitStack() as stack:
        yield dial
    complaints = [each for each in caplog.get_records("call") if each.levelno >= logging.ERROR]
    assert [each for each in complaints if not each.name.startswith("app.")] == []


@pytest.fixture
async def client(dial):
    return await (await dial()).initialise()


def code_of_last(messages):
    assert messages[-1]["type"] == "error"
    return messages[-1]["payload"][0]["extensions"]["code"]


@pytest.mark.parametrize(
    ("headers", "payload", "caller"),
    [
        ({}, None, "None en"),
        ({}, {"authorization": "Bearer a"}, "a en"),
        ({}, {"AUTHORIZATION": "bearer a", "Accept-Language": "ar"}, "a ar"),
        ({"Authorization": "Bearer b", "Accept-Language": "ar"}, {}, "b ar"),
        ({"Authorization": "Bearer b"}, {"Authorization": "Bearer a"}, "a en"),
    ],
)
async def test_the_caller_comes_from_the_payload_or_the_upgrade(dial, headers, payload, caller):
    client = await (await dial(additional_headers=headers)).initialise(payload)
    assert await client.run("{ caller }") == [
        {"id": "1", "type": "next", "payload": {"data": {"caller": caller}}},
        {"id": "1", "type": "complete"},
    ]


@pytest.mark.parametrize(
    ("authorization", "code", "words"),
    [
        ("Bearer credential", 4403, "This key was revoked."),
        ("Bearer \ud800", 4403, "Bearer"),
        (["Bearer a"], 4403, "Bearer"),
        ("Bearer database", 1013, "Try again"),
        ("Bearer bug", 4500, "Something went wrong"),
    ],
    ids=ascii,
)
async def test_a_failed_authentication_closes_with_its_reason(dial, authorization, code, words):
    client = await dial()
    await client.send("connection_init", payload={"authorization": authorization})
    closed_with, reason = await client.closure()
    assert closed_with == code
    assert words in reason


async def test_the_legacy_protocol_is_refused(dial):
    assert (await (await dial("graphql-ws")).closure())[0] == 4406


async def test_a_page_of_another_origin_is_refused(dial):
    with pytest.raises(InvalidStatus, match="403"):
        await dial(origin="https://elsewhere.example")


async def test_nothing_runs_before_connection_init(dial):
    client = await dial()
    await client.send("subscribe", id="1", payload={"query": "{ caller }"})
    assert (await client.closure())[0] == 4401


async def test_each_operation_is_authenticated_again_in_a_session_of_its_own(dial, doorman):
    client = await (await dial()).initialise({"authorization": "Bearer short-lived"})
    for number in (1, 2):
        await client.run(f"mutation {{ sign(number: {number}) {{ id }} }}")
        assert doorman.sessions[-1].log == [("sign", number)]
    doorman.revoked.add("short-lived")
    assert code_of_last(await client.run("{ caller }")) == "UNAUTHENTICATED"


@pytest.mark.parametrize(
    ("kind", "code"),
    [("credential", "UNAUTHENTICATED"), ("refusal", "INVALID"), ("bug", "INTERNAL")],
)
async def test_a_subscription_that_fails_ends_with_an_error(client, kind, code):
    messages = await client.run(f'subscription {{ signings(count: 2, then: "{kind}") {{ id }} }}')
    assert [message["type"] for message in messages] == ["next", "next", "error"]
    assert code_of_last(messages) == code
    assert SECRET not in json.dumps(messages)


async def test_a_refused_operation_leaves_the_socket_usable(client):
    too_deep = "subscription { signings(count: 1) " + "{ captain { team " * 8 + "{ id " + "}" * 18
    assert code_of_last(await client.run(too_deep)) == "LIMIT_EXCEEDED"
    assert code_of_last(await client.run("{")) == "BAD_REQUEST"
    assert code_of_last(await client.run("{ caller }", operationName="\ud800")) == "BAD_REQUEST"
    assert (await client.run("{ caller }"))[-1]["type"] == "complete"


@pytest.mark.parametrize("leaves", [False, True])
async def test_completing_or_leaving_closes_the_source(client, doorman, leaves):
    await client.send("subscribe", id="1", payload={"query": FOREVER})
    await client.receive()
    await (client.connection.close() if leaves else client.send("complete", id="1"))
    await until(lambda: "closed" in doorman.sessions[-1].log)
    assert doorman.sessions[-1].log == [("event", 0), "closed"]


@pytest.mark.parametrize(
    "frame",
    [
        b"{}",
        "{",
        "[]",
        "null",
        "[" * 100_000,
        '{"type": []}',
        json.dumps({"type": "\ud800" + "é" * 200}),
        '{"type": "subscribe", "payload": {"query": "{ caller }"}}',
        '{"type": "subscribe", "id": [], "payload": {"query": "{ caller }"}}',
        '{"type": "subscribe", "id": "1", "payload": null}',
        '{"type": "subscribe", "id": "1", "payload": {"query": "{ caller }", "variables": 1}}',
        '{"type": "complete", "id": {}}',
        '{"type": "connection_init", "payload": "Bearer a"}',
    ],
    ids=lambda frame: ascii(frame)[-40:],
)
async def test_a_malformed_message_closes_with_4400(client, frame):
    await client.connection.send(frame)
    assert (await client.closure())[0] == 4400


async def test_a_message_stops_at_one_megabyte(client):
    await client.connection.send('{"type": "ping"}'.ljust(MAX_MESSAGE_BYTES))
    assert await client.receive() == {"type": "pong"}
    await client.connection.send('{"type": "ping"}'.ljust(MAX_MESSAGE_BYTES + 1))
    assert (await client.closure())[0] == 1009


async def test_an_id_cannot_be_used_twice_at_once(client):
    long_id = "\ud800" * 200
    await client.send("subscribe", id=long_id, payload={"query": FOREVER})
    assert (await client.receive())["id"] == long_id
    await client.send("subscribe", id=long_id, payload={"query": FOREVER})
    assert (await client.closure())[0] == 4409


async def test_a_socket_runs_100_operations_at_once(client):
    idle = {"query": 'subscription { signings(count: 0, then: "wait") { name } }'}
    for number in range(101):
        await client.send("subscribe", id=str(number), payload=idle)
    refusal = await client.receive()
    assert (refusal["id"], code_of_last([refusal])) == ("100", "LIMIT_EXCEEDED")


async def test_an_idle_socket_gets_keep_alives(dial, monkeypatch):
    monkeypatch.setattr(keep_alive, "KEEP_ALIVE_SECONDS", 0.01)
    client = await dial()
    await client.send("connection_init")
    while (first := await client.receive()) == {"type": "ping"}:
        pass
    assert first == {"type": "connection_ack"}
    assert [await client.receive() for _ in range(2)] == [{"type": "ping"}] * 2


async def test_a_subscriber_that_stops_reading_is_cut_off(dial, doorman, monkeypatch):
    monkeypatch.setattr(protocols, "STALL_SECONDS", 0.05)
    client = await dial(max_queue=1)
    await client.send("connection_init")
    mottos = " ".join(f"a{at}: motto(word: $word)" for at in range(10))
    query = f"subscription ($word: String!) {{ signings(count: 5000) {{ {mottos} }} }}"
    known = len(doorman.sessions)
    await client.send(
        "subscribe", id="1", payload={"query": query, "variables": {"word": "x" * 10_000}}
    )
    await until(lambda: any("closed" in session.log for session in doorman.sessions[known:]))
    # No more was produced than the network's buffers hold.
    assert len(doorman.sessions[-1].log) < 1000
    client.connection.transport.abort()
