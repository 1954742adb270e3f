"""GraphQL over HTTP."""

import json

import pytest

from app.web.messages import MAX_MESSAGE_BYTES
from tests.schema.toy import SECRET

JSON = "application/json"
GRAPHQL_RESPONSE = "application/graphql-response+json"


@pytest.fixture
def post(toy_http):
    async def post(body, **headers):
        headers = {name.replace("_", "-"): value for name, value in headers.items()}
        content = json.dumps(body) if isinstance(body, dict) else body
        return await toy_http.post(
            "/graphql", content=content, headers={"content-type": JSON, **headers}
        )

    return post


def refusal(response):
    assert "data" not in response.json()
    (error,) = response.json()["errors"]
    return response.status_code, error["extensions"]["code"]


async def test_an_answer_is_private_and_closed_to_other_origins(post):
    response = await post({"query": "{ caller }"}, origin="https://elsewhere.example")
    assert response.json() == {"data": {"caller": "None en"}}
    assert response.headers["cache-control"] == "no-store"
    assert "access-control-allow-origin" not in response.headers


async def test_get_runs_a_query_with_variables(toy_http):
    parameters = {"query": "query Q($t: String!) { echo(text: $t) }", "variables": '{"t": "a"}'}
    response = await toy_http.get("/graphql", params={**parameters, "operationName": "Q"})
    assert response.json() == {"data": {"echo": "'a'"}}


async def test_get_never_runs_a_mutation(toy_http, doorman):
    response = await toy_http.get(
        "/graphql", params={"query": "mutation { sign(number: 1) { id } }"}
    )
    assert refusal(response) == (405, "BAD_REQUEST")
    assert response.headers["allow"] == "POST"
    assert doorman.sessions[-1].log == []


async def test_other_methods_are_refused(toy_http):
    assert refusal(await toy_http.put("/graphql")) == (405, "BAD_REQUEST")


@pytest.mark.parametrize(
    ("accept", "media_type", "status"),
    [
        ("", JSON, 200),
        ("*/*", JSON, 200),
        (GRAPHQL_RESPONSE, GRAPHQL_RESPONSE, 400),
        (f"{GRAPHQL_RESPONSE};q=0.5, {JSON}", JSON, 200),
        (f"{JSON};q=0.9, {GRAPHQL_RESPONSE}; charset=utf-8", GRAPHQL_RESPONSE, 400),
        ("text/csv", JSON, 406),
    ],
)
async def test_the_status_of_an_invalid_operation_follows_the_media_type(
    post, accept, media_type, status
):
    response = await post({"query": "{ nonsense }"}, accept=accept)
    assert refusal(response) == (status, "BAD_REQUEST")
    assert response.headers["content-type"] == f"{media_type}; charset=utf-8"


async def test_an_operation_that_ran_is_200_even_when_its_data_is_null(post):
    response = await post(
        {"query": "mutation { sign(number: -1) { id } }"}, accept=GRAPHQL_RESPONSE
    )
    assert (response.status_code, response.json()["data"]) == (200, None)


@pytest.mark.parametrize(
    "body",
    [
        b"",
        b"{",
        b'{"query": "\xff"}',
        b'[{"query": "{ caller }"}]',
        b'{"query": "{ caller }", "variables": {"n": NaN}}',
        b"[" * 100_000,
        b"9" * 5_000,
        {},
        {"query": 1},
        {"query": "{ caller }", "variables": "{}"},
        {"query": "{ caller }", "operationName": 1},
        {"query": "{ caller }", "extensions": []},
    ],
    ids=lambda body: repr(body)[:50],
)
async def test_a_malformed_request_is_400(post, body):
    assert refusal(await post(body)) == (400, "BAD_REQUEST")


async def test_a_body_that_is_not_declared_as_json_is_415(post):
    response = await post({"query": "{ caller }"}, content_type="text/plain")
    assert refusal(response) == (415, "BAD_REQUEST")


async def test_the_body_stops_at_one_megabyte_with_or_without_a_length(post):
    body = b'{"query": "{ caller }"}'.ljust(MAX_MESSAGE_BYTES)

    async def chunks():
        yield body
        yield b" "

    assert (await post(body)).status_code == 200
    assert refusal(await post(body + b" ")) == (413, "LIMIT_EXCEEDED")
    assert refusal(await post(chunks())) == (413, "LIMIT_EXCEEDED")


@pytest.mark.parametrize("text", ["\ud800", "\x00"], ids=ascii)
async def test_a_surrogate_or_nul_in_a_variable_is_invalid(post, text):
    query = "query ($t: String!) { echo(text: $t) }"
    response = await post({"query": query, "variables": {"t": text}})
    assert [error["extensions"]["code"] for error in response.json()["errors"]] == ["INVALID"]


@pytest.mark.parametrize("text", ["\ud800", "\x00"], ids=ascii)
async def test_a_surrogate_or_nul_anywhere_else_is_refused(post, text):
    for body in [
        {"query": f"{{ {text} }}"},
        {"query": "{ caller }", "operationName": text},
        {"query": "query ($by: Pick!) { pick(by: $by) }", "variables": {"by": {text: 1}}},
        {"query": "query ($n: Int!) { team(number: $n) { id } }", "variables": {"n": text}},
    ]:
        response = await post(body, accept=GRAPHQL_RESPONSE)
        assert response.status_code == 400
        assert response.json()["errors"][0]["extensions"]["code"] == "BAD_REQUEST"


@pytest.mark.parametrize("authorization", ["Bearer credential", "Bearer", "Basic a2V5", "key", ""])
async def test_a_bad_credential_is_401_and_never_anonymous(post, authorization):
    response = await post({"query": "{ caller }"}, authorization=authorization)
    assert refusal(response) == (401, "UNAUTHENTICATED")
    assert response.headers["www-authenticate"] == "Bearer"


@pytest.mark.parametrize(
    ("token", "expected"), [("database", (503, "UNAVAILABLE")), ("bug", (500, "INTERNAL"))]
)
async def test_a_failure_while_authenticating_is_not_blamed_on_the_token(post, token, expected):
    response = await post({"query": "{ caller }"}, authorization=f"Bearer {token}")
    assert refusal(response) == expected
    assert SECRET not in response.text


@pytest.mark.parametrize(
    ("accept_language", "language"),
    [
        ("ar-EG", "ar"),
        ("en;q=0.4, AR;q=0.8", "ar"),
        ("fr, ar;q=0.5, en;q=0.7", "en"),
        ("ar;q=0", "en"),
        ("fr;q=x,,;", "en"),
    ],
)
async def test_the_session_gets_the_token_and_the_preferred_language(
    post, accept_language, language
):
    response = await post(
        {"query": "{ caller }"}, authorization="bearer my_key", accept_language=accept_language
    )
    assert response.json() == {"data": {"caller": f"my_key {language}"}}


async def test_a_browser_gets_graphiql_with_the_examples_and_the_demo_token(toy_http):
    response = await toy_http.get("/graphql", headers={"accept": "text/html,*/*;q=0.8"})
    assert response.headers["content-type"].startswith("text/html")
    assert "query WhoAmI" in response.text
    assert "Bearer demo-key" in response.text


async def test_the_demo_token_is_shown_only_under_a_loopback_name(toy_http):
    headers = {"accept": "text/html", "host": "localhost.elsewhere.example"}
    response = await toy_http.get("/graphql", headers=headers)
    assert "query WhoAmI" in response.text
    assert "demo-key" not in response.text
