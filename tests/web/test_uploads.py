"""Files arrive by the GraphQL multipart request specification."""

import json

import pytest

QUERY = "query($file: Upload!) { squadPreview(file: $file) { errors { code } } }"
OPERATIONS = json.dumps({"query": QUERY, "variables": {"file": None}})
MAP = '{"0": ["variables.file"]}'
MB = 2**20


async def send(client, content=b"name\nA", headers=None, **fields):
    signed = {"authorization": f"Bearer {client.token}"} if headers is None else headers
    form = {"operations": OPERATIONS, "map": MAP} | fields
    return await client.http.post("/graphql", data=form, files={"0": content}, headers=signed)


async def test_a_file_may_pass_1_mb_and_nothing_else_may(seller):
    large = await send(seller, b"name\nA" + b"\n" * 2 * MB)
    assert large.json() == {"data": {"squadPreview": {"errors": []}}}
    for fields in (
        {"content": bytes(20 * MB + 1)},
        {"content": bytes(22 * MB)},
        {"operations": OPERATIONS + " " * MB},
        {"operations": OPERATIONS + " " * (MB // 2), "map": MAP + " " * (MB // 2)},
    ):
        assert (await send(seller, **fields)).status_code == 413


async def test_a_form_on_another_site_cannot_post_one(anonymous):
    assert (await send(anonymous, headers={})).status_code == 415


async def test_no_large_file_is_taken_without_a_good_credential(anonymous):
    preflighted = {"apollo-require-preflight": "true"}
    assert (await send(anonymous, bytes(2 * MB), preflighted)).status_code == 413
    assert (await send(anonymous, headers={"authorization": "Bearer no"})).status_code == 401


@pytest.mark.parametrize(
    "fields",
    [
        *({"map": each} for each in ("[]", "{", '{"1": ["variables.file"]}', '{"0": 1}')),
        *({"map": json.dumps({"0": [each]})} for each in ("query", "variables.a.b", 7)),
        {"operations": f"[{OPERATIONS}]"},
        {"another": "field"},
    ],
)
async def test_a_malformed_one_is_a_bad_request(seller, fields):
    assert (await send(seller, **fields)).status_code == 400


@pytest.mark.parametrize("kind", ["multipart/form-data", "multipart/form-data; boundary=x"])
async def test_so_is_a_body_that_is_not_multipart(seller, kind):
    headers = {"authorization": f"Bearer {seller.token}", "content-type": kind}
    assert (await seller.http.post("/graphql", content="{}", headers=headers)).status_code == 400


async def test_a_string_is_no_file(seller):
    (error,) = (await seller.post(QUERY, {"file": "name\nA"})).errors
    assert "multipart" in error.message
