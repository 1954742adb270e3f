"""The limits of `mercato serve` under a 1 GB cap. `python -m benchmarks.limits` times them."""

import pytest
from graphql import get_introspection_query

from app.web.messages import MAX_MESSAGE_BYTES
from benchmarks.limits.cases import HTTP, SOCKET, frames, operation, request, said
from benchmarks.limits.inputs import BEFORE_RUNNING, WHILE_RUNNING
from benchmarks.limits.transports import chunked, frame, head


def attempts(cases):
    return [
        pytest.param(case, transport, id=f"{case.limit}, {case.input}, {transport}")
        for case in cases
        for transport in case.send
    ]


@pytest.fixture(scope="session")
def served_with_squad(served):
    served.add_squad()
    return served


@pytest.mark.parametrize(("case", "transport"), attempts(BEFORE_RUNNING))
def test_what_is_past_a_limit_is_refused(served, case, transport):
    assert case.is_refused_by(reply := case.send[transport](served)), said(reply)[:300]


@pytest.mark.parametrize(("case", "transport"), attempts(WHILE_RUNNING))
def test_an_answer_that_outgrows_its_estimate_is_stopped(served_with_squad, case, transport):
    reply = case.send[transport](served_with_squad)
    assert case.is_refused_by(reply) and reply.result["data"] is None, said(reply)[:300]


@pytest.mark.parametrize("transport", [HTTP, SOCKET])
def test_a_tool_can_read_the_whole_schema(served, transport):
    query = get_introspection_query(input_value_deprecation=True)
    assert said(operation(query)[transport](served)).endswith("not refused")


def test_the_largest_offer_is_valued(served):
    line = {"instalments": {"payments": [{"amount": "1", "dueOn": "2027-06-30"}] * 120}}
    answer = served.ask(
        """query ($terms: TermsInput!) {
          valuation(terms: $terms) { errors { message } valuation { guaranteed { amount } } }
        }""",
        terms={"dealType": "PERMANENT", "currency": "EUR", "lines": [line] * 100},
    )
    assert answer["valuation"]["guaranteed"]["amount"] == "12000.00"


def kilobytes_of(message):
    whole = message.ljust(MAX_MESSAGE_BYTES)
    return [whole[at : at + 1024] for at in range(0, len(whole), 1024)]


def test_a_megabyte_may_come_in_chunks_of_a_kilobyte(served):
    send = request(lambda: chunked(kilobytes_of(b'{"query": "{ __typename }"}')))
    assert send[HTTP](served).result == {"data": {"__typename": "Query"}}


def test_a_megabyte_may_come_in_frames_of_a_kilobyte(served):
    first, *middle, last = kilobytes_of(
        b'{"type": "subscribe", "id": "1", "payload": {"query": "{ __typename }"}}'
    )
    sent = [frame(first, last=False), *(frame(each, first=False, last=False) for each in middle)]
    send = frames(lambda: b"".join([*sent, frame(last, first=False)]))
    assert send[SOCKET](served).result == {"data": {"__typename": "Query"}}


def test_large_cookies_pass(served):
    body = b'{"query": "{ __typename }"}'
    sent = head(None, f"cookie: {'x' * 60_000}", f"content-length: {len(body)}") + body
    assert request(lambda: sent)[HTTP](served).status == 200
