"""Runs the manual's GraphQL examples."""

import re

from graphql import OperationType, get_named_type, parse, print_ast
from websockets.asyncio.client import connect

from tests.support.client import SERVED, Stream


async def run_operation(text, scene, learnt):
    named = re.match(r"# As (.+)", text)
    seat = scene.seats[named[1]] if named else scene.buyer
    [operation] = parse(text).definitions
    known = scene.values | learnt | {"after": await scene.cursor()}
    names = [each.variable.name.value for each in operation.variable_definitions or ()]
    variables = {name: known[name] for name in names}
    if operation.operation is OperationType.SUBSCRIPTION:
        answer = await _first_event(scene, seat, text, variables)
    else:
        answer = await seat.post(_with_errors(operation), variables)
    check_answer(answer)
    _learn(answer.data, learnt)


def check_answer(answer):
    assert "errors" not in answer, answer["errors"]
    for root, value in answer["data"].items():
        assert value, f"{root} is empty"
        if isinstance(value, dict):
            assert not value.get("errors"), value["errors"]
            assert value.get("nodes") != [], f"{root} found nothing"


def _with_errors(operation):
    """An example that leaves `errors` out must not hide a refusal."""
    roots = SERVED.get_root_type(operation.operation).fields
    text = print_ast(operation)
    for field in operation.selection_set.selections:
        if "errors" in getattr(get_named_type(roots[field.name.value].type), "fields", ()):
            head = print_ast(field).removesuffix(print_ast(field.selection_set))
            text = f"{text.removesuffix('}')} {head} {{ errors {{ code message }} }} }}"
    return text


def _learn(found, learnt):
    """A record's id takes the name of its field, and a list gives its first in the singular."""
    for name, value in found.items():
        if name in ("token", "secret"):
            learnt[name] = value
        if isinstance(value, dict) and value.get("nodes"):
            name, value = name.removesuffix("s"), value["nodes"][0]
        if isinstance(value, dict):
            if "id" in value:
                learnt[name] = value["id"]
            _learn(value, learnt)


async def _first_event(scene, seat, query, variables):
    url = f"ws{scene.url.removeprefix('http')}/graphql"
    async with connect(url, subprotocols=["graphql-transport-ws"], proxy=None) as socket:
        stream = Stream(socket)
        await stream.send("connection_init", payload={"authorization": f"Bearer {seat.token}"})
        await stream.message()
        await stream.send("subscribe", id="1", payload={"query": query, "variables": variables})
        await scene.cause_event()
        message = await stream.message()
    assert message.type == "next", message
    return message.payload
