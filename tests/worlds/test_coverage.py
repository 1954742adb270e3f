"""The operations come from the schema, so they cover it, and whatever is added to it."""

import json
from uuid import UUID

import pytest
import strawberry
from graphql import (
    TypeInfo,
    TypeInfoVisitor,
    Visitor,
    build_schema,
    get_named_type,
    is_input_object_type,
    is_object_type,
    parse,
    visit,
)
from strawberry.tools import create_type

from app.domain.refusals import forbidden
from app.schema.execution import Schema
from app.schema.fields import Info
from app.schema.operations import mutation, query
from app.schema.root import schema
from app.schema.types.common import EmptyPayload
from app.schema.types.professionals import Professional
from app.services.outcomes import Outcome
from tests.worlds.arguments import Arguments, CannotGenerate
from tests.worlds.calls import Calls, Ids
from tests.worlds.documents import root_fields
from tests.worlds.operations import Operation, readings
from tests.worlds.viewers import VIEWERS

SERVED = schema._schema


def in_schema():
    for name, kind in SERVED.type_map.items():
        if not name.startswith("__") and (is_object_type(kind) or is_input_object_type(kind)):
            for key, field in kind.fields.items():
                yield f"{name}.{key}"
                yield from (f"{name}.{key}({each})" for each in getattr(field, "args", ()))


def in_document(text):
    found, types = set(), TypeInfo(SERVED)

    class Collector(Visitor):
        def enter_field(self, node, *_):
            name = f"{types.get_parent_type().name}.{node.name.value}"
            found.add(name)
            # A root field's arguments are variables, which count only if they are given.
            is_root = types.get_parent_type().name in ("Query", "Mutation", "Subscription")
            given = (argument.name.value for argument in node.arguments or ())
            found.update(f"{name}({each})" for each in given if each == "after" or not is_root)

    visit(parse(text), TypeInfoVisitor(types, Collector()))
    return found


def in_value(value, kind):
    kind = get_named_type(kind)
    for each in value if isinstance(value, list) else [value]:
        for key, inner in each.items() if isinstance(each, dict) else ():
            yield f"{kind.name}.{key}"
            yield from in_value(inner, kind.fields[key].type)


def in_variables(operation):
    keyword, field = root_fields(SERVED)[operation.root]
    for key, value in json.loads(operation.variables).items():
        if key in field.args:
            yield f"{keyword.title()}.{operation.root}({key})"
            yield from in_value(value, field.args[key].type)


async def test_every_field_argument_and_input_field_is_tried(worlds):
    tried = {
        each for viewer in VIEWERS for each in await worlds.operations_of(viewer) if each.query
    }
    covered = set().union(
        *map(in_document, {each.query for each in tried}), *map(in_variables, tried)
    )
    assert set(in_schema()) - covered == set()


@pytest.fixture
def grown(worlds, monkeypatch):
    """A schema with three careless additions, each of which reads a salary from its table."""

    async def earns_over(id, amount):
        paid = "SELECT bool_or(salary_amount > $2) FROM tenure WHERE professional_id = $1"
        return bool(await worlds.stage.sql.fetchval(paid, id, amount))

    async def well_paid(root) -> bool:
        return await earns_over(root.id, 20_000_000)

    @query(int)
    async def payroll(info: Info, over: int | None = None) -> object:
        """How many earn more than that."""
        counting = "SELECT count(*) FROM tenure WHERE salary_amount > $1::int"
        return await worlds.stage.sql.fetchval(counting, over)

    @mutation(EmptyPayload)
    async def shortlist_add(info: Info, professional_id: strawberry.ID) -> object:
        """Refuses those who earn too much."""
        if await earns_over(UUID(professional_id), 20_000_000):
            raise forbidden("He earns too much.")
        return Outcome()

    field = strawberry.field(well_paid)
    field.python_name = "well_paid"
    definition = Professional.__strawberry_definition__
    monkeypatch.setattr(definition, "fields", [*definition.fields, field])

    def root(kind, added):
        return create_type(kind.__name__, [*kind.__strawberry_definition__.fields, added])

    grown = Schema(
        query=root(schema.query, payroll),
        mutation=root(schema.mutation, shortlist_add),
        subscription=schema.subscription,
        config=schema.config,
    )
    monkeypatch.setattr(worlds.stage, "schema", grown)


async def test_a_new_field_argument_and_mutation_are_tried_with_no_edit_here(worlds, grown):
    viewer, seen = "rival_owner", {worlds.cast.player.id}
    operations = [each for each in worlds.readings_of(viewer) if each.root == "professionals"]
    operations += worlds.calls_of(viewer, seen, ["shortlistAdd"])
    leaks = await worlds.compare(viewer, operations, ["own_salary"])
    leaks += await worlds.compare(
        "anonymous", worlds.calls_of("anonymous", seen, ["payroll"]), ["own_salary"]
    )
    places = {leak.path.rpartition(".")[2] for leak in leaks}
    assert places == {"wellPaid", "payroll", "errors"}


_SMALL = "scalar Shirt type Mutation { a: Int } type Subscription { b: Int }"


def test_an_argument_of_an_unknown_type_stops_the_test():
    small = build_schema(f"{_SMALL} type Query {{ wearers(shirt: Shirt): Int }}")
    with pytest.raises(CannotGenerate, match=r"wearers\.shirt takes a Shirt"):
        Calls(small, "wearers", Arguments({}), Ids(set(), set(), {}), 0)


def test_so_does_one_on_a_nested_field():
    small = build_schema(
        f"{_SMALL} type Query {{ kit: Kit }} type Kit {{ fits(shirt: Shirt): Int }}"
    )
    with pytest.raises(CannotGenerate, match=r"fits\.shirt takes a Shirt"):
        readings(small)


def test_so_does_a_list_of_ids_that_a_nested_field_takes():
    small = build_schema(f"{_SMALL} type Query {{ kit: Kit }} type Kit {{ worn(by: [ID]): Int }}")
    with pytest.raises(CannotGenerate, match=r"worn\.by takes an id"):
        readings(small)


async def test_an_operation_that_does_not_run_stops_the_test(worlds):
    with pytest.raises(CannotGenerate, match="could not run"):
        await worlds.answers("anonymous", [Operation("shirts", "{}", "{ shirts }")])
