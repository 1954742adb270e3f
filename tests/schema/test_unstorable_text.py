"""Text that cannot be stored is refused in every string, id and cursor of the schema."""

import asyncio
import json
from io import BytesIO

import pytest
from graphql import (
    GraphQLID,
    GraphQLString,
    get_named_type,
    get_nullable_type,
    is_enum_type,
    is_input_object_type,
    is_leaf_type,
    is_list_type,
    is_non_null_type,
    is_object_type,
    print_ast,
    value_to_literal,
)

from app.domain.squads import Upload
from app.schema.root import schema
from app.services.sessions import Caller, open_session
from tests.api.needs.steps import save
from tests.support.client import SERVED
from tests.support.market import bid

FILE = Upload("", BytesIO())
MARK = "the place under test"
SAMPLES = {
    "String": "x",
    "ID": "x",
    "Int": 1,
    "Boolean": True,
    "Decimal": "1",
    "Date": "2027-06-30",
    "DateTime": "2027-06-30T12:00:00Z",
    "Upload": None,
}
# The way to each type that has a field that takes text.
WAYS = {
    "Query": "query { %s }",
    "Mutation": "mutation { %s }",
    "Subscription": "subscription { %s }",
    "Club": "query { clubs { nodes { %s } } }",
    "SearchResults": "query { search { %s } }",
    "Need": "query { ownNeeds { nodes { %s } } }",
    "Deal": "query { deals { nodes { %s } } }",
    "Request": "query { deals { nodes { clubLeg { %s } } } }",
    "Offer": "query { deals { nodes { clubLeg { latestOffer { %s } } } } }",
}


def sample(kind):
    kind = get_nullable_type(kind)
    if is_list_type(kind):
        return []
    if is_input_object_type(kind):
        first = next(iter(kind.fields))
        return {first: sample(kind.fields[first].type)} if kind.is_one_of else required(kind.fields)
    return next(iter(kind.values)) if is_enum_type(kind) else SAMPLES[kind.name]


def required(members):
    return {
        name: sample(each.type) for name, each in members.items() if is_non_null_type(each.type)
    }


def marked(kind):
    """For each text in the type: its path, and a value that has the mark there."""
    kind = get_nullable_type(kind)
    if kind in (GraphQLString, GraphQLID):
        yield [], MARK
    elif is_list_type(kind):
        yield from ((["0", *path], [value]) for path, value in marked(kind.of_type))
    elif is_input_object_type(kind):
        yield from marked_among(kind.fields)


def marked_among(members):
    for name, member in members.items():
        for path, value in marked(member.type):
            yield [name, *path], required(members) | {name: value}


PLACES = [
    (kind.name, name, field, path, arguments)
    for kind in SERVED.type_map.values()
    if is_object_type(kind) and not kind.name.startswith("__")
    for name, field in kind.fields.items()
    for path, arguments in marked_among(field.args)
]


def selection(field):
    kind = get_named_type(field.type)
    if is_leaf_type(kind):
        return ""
    return "{ errors { code message field } }" if "errors" in kind.fields else "{ __typename }"


def by_variables(kind, name, field, arguments, text):
    declared = ", ".join(f"${key}: {field.args[key].type}" for key in arguments)
    passed = ", ".join(f"{key}: ${key}" for key in arguments)
    way = WAYS[kind].replace("{", f"({declared}) {{", 1)
    variables = json.loads(json.dumps(arguments).replace(f'"{MARK}"', json.dumps(text)))
    return way % f"{name}({passed}) {selection(field)}", variables


def by_literals(kind, name, field, arguments, text):
    passed = ", ".join(
        f"{key}: {print_ast(value_to_literal(value, field.args[key].type))}"
        for key, value in arguments.items()
        if key != "file"
    )
    way = WAYS[kind]
    if "file" in arguments:  # It has no literal.
        way, passed = way.replace("{", "($file: Upload!) {", 1), f"{passed}, file: $file"
    query = way % f"{name}({passed}) {selection(field)}"
    return query.replace(f'"{MARK}"', json.dumps(text)), None


async def first_result(query, variables, session):
    results = await schema.stream(query, (variables or {}) | {"file": FILE}, session)
    try:
        async with asyncio.timeout(20):
            return await anext(results)
    finally:
        await results.aclose()


@pytest.mark.parametrize(
    ("write", "text", "code", "words"),
    [
        (by_variables, "a\0b", "INVALID", "NUL character"),
        (by_variables, "\udfff", "INVALID", "lone surrogate"),
        (by_variables, "x" * 10_001, "INVALID", "10,000 characters"),
        (by_literals, "a\0b", "INVALID", "NUL character"),
        (by_literals, "\ud800", "BAD_REQUEST", "Invalid Unicode escape"),
    ],
    ids=["NUL", "surrogate", "too long", "literal NUL", "literal surrogate"],
)
async def test_every_text_is_checked(platform, buyer, player, write, text, code, words):
    await bid(buyer, player)
    await save(buyer)
    session = await open_session(platform, Caller(buyer.token))
    assert len(PLACES) > 200
    for kind, name, field, path, arguments in PLACES:
        result = await first_result(*write(kind, name, field, arguments, text), session)
        if result.errors:
            found = {"message": result.errors[0].message, **result.errors[0].extensions}
            assert code == "BAD_REQUEST" or "errors" not in selection(field), (name, path)
        else:
            (found,) = result.data[name]["errors"]
            assert found["field"] == path, name
        assert found["code"] == code and words in found["message"], (name, path, found)
