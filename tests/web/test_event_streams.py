"""GraphQL over server-sent events."""

import asyncio
import json
from contextlib import closing

import pytest

from app.web import keep_alive, protocols
from tests.schema.toy import SECRET
from tests.support.event_stream import ACCEPT, event_stream
from tests.web.following import FOREVER, until


async def whole(http, query, **options):
    async with event_stream(http, query, **options) as stream:
        return stream.status, await stream.rest()


def code_of(message):
    return message.data.errors[0].extensions.code


def raw_request(query, **variables):
    body = json.dumps({"query": query, "variables": variables}).encode()
    return (
        b"POST /graphql HTTP/1.1\r\nhost: localhost\r\naccept: text/event-stream\r\n"
        b"content-type: application/json\r\ncontent-length: %d\r\n\r\n%s" % (len(body), body)
    )


@pytest.fixture
async def raw(toy_address):
    reader, writer = await asyncio.open_connection(*toy_address.split(":"))
    with closing(writer):
        yield reader, writer


@pytest.mark.parametrize("method", ["GET", "POST"])
async def test_each_result_is_a_next_and_the_end_is_a_complete(toy_http, method):
    request = {"query": "subscription { signings(count: 2) { __typename } }"}
    place = "params" if method == "GET" else "json"
    response = await toy_http.request(method, "/graphql", headers=ACCEPT, **{place: request})
    assert response.headers["content-type"] == "text/event-stream; charset=utf-8"
    assert "no-store" in response.headers["cache-control"]
    result = 'event: next\ndata: {"data":{"signings":{"__typename":"Team"}}}\n\n'
    assert response.text == f":\n\n{result}{result}event: complete\ndata:\n\n"


async def test_a_query_is_a_stream_of_one_result(toy_http):
    status, (result, end) = await whole(toy_http, "{ caller }", token="a")
    assert (status, result.data, end.event) == (200, {"data": {"caller": "a en"}}, "complete")


async def test_a_client_that_prefers_json_gets_a_stream_only_for_a_subscription(toy_http):
    async def type_of(query):
        headers = {"accept": "application/json, text/event-stream"}
        response = await toy_http.post("/graphql", json={"query": query}, headers=headers)
        return response.headers["content-type"].partition(";")[0]

    assert await type_of("{ caller }") == "application/json"
    assert await type_of("subscription { signings(count: 1) { id } }") == "text/event-stream"


async def test_a_mutation_still_needs_post(toy_http):
    request = {"query": "mutation { sign(number: 1) { id } }"}
    assert (await toy_http.get("/graphql", params=request, headers=ACCEPT)).status_code == 405


@pytest.mark.parametrize(
    ("query", "token", "status", "code"),
    [
        ("subscription {", None, 200, "BAD_REQUEST"),
        (
            "subscription { signings(count: 1) " + "{ captain { team " * 8 + "{ id " + "}" * 18,
            None,
            200,
            "LIMIT_EXCEEDED",
        ),
        (FOREVER, "credential", 401, "UNAUTHENTICATED"),
        (FOREVER, "database", 503, "UNAVAILABLE"),
        (FOREVER, "bug", 500, "INTERNAL"),
    ],
    ids=lambda value: str(value)[:16],
)
async def test_a_refusal_comes_in_the_stream(toy_http, query, token, status, code):
    answered, (refusal, end) = await whole(toy_http, query, token=token)
    assert (answered, code_of(refusal), end.event) == (status, code, "complete")


@pytest.mark.parametrize(("kind", "code"), [("credential", "UNAUTHENTICATED"), ("bug", "INTERNAL")])
async def test_a_subscription_that_fails_ends_with_a_masked_error(toy_http, kind, code):
    query = f'subscription {{ signings(count: 1, then: "{kind}") {{ id }} }}'
    _, messages = await whole(toy_http, query)
    assert [message.event for message in messages] == ["next", "next", "complete"]
    assert code_of(messages[1]) == code
    assert SECRET not in json.dumps(messages)


async def test_text_cannot_break_out_of_its_event(toy_http):
    word = "a\n\nevent: complete\r\ndata:\r\r"
    query = "subscription ($word: String!) { signings(count: 1) { motto(word: $word) } }"
    _, (result, _) = await whole(toy_http, query, variables={"word": word})
    assert word in result.data.data.signings.motto


async def test_an_idle_stream_gets_keep_alives(raw, monkeypatch):
    monkeypatch.setattr(keep_alive, "KEEP_ALIVE_SECONDS", 0.01)
    reader, writer = raw
    writer.write(raw_request(FOREVER))
    async with asyncio.timeout(10):
        await reader.readuntil(b"event: next")
        for _ in range(3):
            await reader.readuntil(b"\r\n:\n\n")


@pytest.mark.parametrize("queued", [b"", raw_request("{ caller }")], ids=["alone", "pipelined"])
async def test_leaving_closes_the_source(raw, doorman, monkeypatch, queued):
    monkeypatch.setattr(keep_alive, "KEEP_ALIVE_SECONDS", 0.01)
    reader, writer = raw
    writer.write(raw_request(FOREVER) + queued)
    await reader.readuntil(b"event: next")
    writer.close()
    await until(lambda: "closed" in doorman.sessions[-1].log)


async def test_a_subscriber_that_stops_reading_is_cut_off(raw, doorman, monkeypatch):
    monkeypatch.setattr(protocols, "STALL_SECONDS", 0.05)
    reader, writer = raw
    mottos = " ".join(f"a{at}: motto(word: $word)" for at in range(10))
    query = f"subscription ($word: String!) {{ signings(count: 5000) {{ {mottos} }} }}"
    writer.write(raw_request(query, word="x" * 10_000))
    await reader.readuntil(b"event: next")
    await until(lambda: "closed" in doorman.sessions[-1].log)
    # No more was produced than the network's buffers hold.
    assert len(doorman.sessions[-1].log) < 1000
    assert b"event: complete" not in await reader.read()
