"""Variables are coerced, and refused, as graphql-core's own function does it."""

from pprint import pformat
from random import Random

import pytest
from graphql import (
    GraphQLEnumType,
    GraphQLInputObjectType,
    GraphQLList,
    GraphQLNonNull,
    get_variable_values,
)

from app.schema.execution.documents import read_document
from app.schema.execution.errors import MAX_INPUT_ERRORS, BadOperation
from app.schema.execution.variables import read_variables
from app.schema.root import schema

SCHEMA = schema._schema
INPUTS = [each for each in SCHEMA.type_map.values() if isinstance(each, GraphQLInputObjectType)]
LEAVES = {
    "String": ["", "text"],
    "ID": ["7", 7],
    "Int": [0, 3, 2.0],
    "Float": [1, 0.5],
    "Boolean": [True, False],
    "Decimal": ["1.50", 2],
    "Date": ["2027-06-30"],
    "DateTime": ["2027-02-02T23:00:00+01:00"],
}
MISFITS = [None, "x", 1.5, True, [], [None], {}, {"unknown": 1}]


def value_of(type_, rng, fault_rate):
    if rng.random() < fault_rate:
        return rng.choice(MISFITS)
    if isinstance(type_, GraphQLNonNull):
        type_ = type_.of_type
    elif rng.random() < 0.1:
        return None
    if isinstance(type_, GraphQLList):
        items = [value_of(type_.of_type, rng, fault_rate) for _ in range(rng.randrange(3))]
        return items[0] if items and rng.random() < 0.2 else items
    if isinstance(type_, GraphQLInputObjectType):
        fields = type_.fields
        names = [n for n in fields if str(fields[n].type).endswith("!") or rng.random() < 0.4]
        if type_.is_one_of:
            names = rng.sample(list(fields), 1 + (rng.random() < fault_rate))
        rng.shuffle(names)
        given = {name: value_of(fields[name].type, rng, fault_rate) for name in names}
        if given and rng.random() < max(fault_rate, 0.1):
            given.popitem()
        return given | ({"unknown": 1} if rng.random() < fault_rate else {})
    is_enum = isinstance(type_, GraphQLEnumType)
    return rng.choice(list(type_.values) if is_enum else LEAVES[type_.name])


@pytest.mark.parametrize("fault_rate", [0, 0.1])
def test_the_same_values_and_errors_for_every_input(fault_rate):
    rng, accepted, refused = Random(1), 0, 0
    for type_ in INPUTS:
        document = read_document(f"query ($a: {type_}!, $b: [{type_}], $c: Int = 4) {{ x }}")
        operation = document.operation(None)
        for _ in range(15):
            inputs = {"a": value_of(GraphQLNonNull(type_), rng, fault_rate)}
            if rng.random() < 0.5:
                inputs["b"] = value_of(GraphQLList(type_), rng, fault_rate)
            definitions = operation.variable_definitions
            theirs = get_variable_values(SCHEMA, definitions, inputs, MAX_INPUT_ERRORS)
            if isinstance(theirs, list):
                with pytest.raises(BadOperation) as raised:
                    read_variables(SCHEMA, document, operation, inputs)
                assert [e.message for e in raised.value.errors] == [e.message for e in theirs]
                refused += 1
            else:
                ours = read_variables(SCHEMA, document, operation, inputs).values
                # As text, so that the kinds of number count.
                assert pformat(ours.coerced, width=9999) == pformat(theirs.coerced, width=9999)
                assert {name: each.value for name, each in ours.sources.items()} == {
                    name: each.value for name, each in theirs.sources.items()
                }
                accepted += 1
    assert min(accepted, refused) > len(INPUTS)
