"""Introspection's cost is counted exactly: its lists are long, and all are known beforehand."""

from collections.abc import Iterator
from types import SimpleNamespace
from typing import Any

from graphql import GraphQLSchema, get_argument_values
from graphql.execution.values import VariableValues

from app.schema.execution.plan import Field, ListShape, ObjectShape

ROOTS = ("__schema", "__type")


def value_counts(
    schema: GraphQLSchema, fields: list[Field], parents: list[Any], variables: VariableValues
) -> Iterator[int]:
    """How many values each field gives. Each takes a resolver's call, so leaves count too."""
    info = SimpleNamespace(schema=schema)
    for field in fields if parents else ():
        yield len(parents)
        shape = field.shape.item if isinstance(field.shape, ListShape) else field.shape
        if not isinstance(shape, ObjectShape):
            continue
        resolve = field.definition.resolve
        assert resolve is not None, "every introspection field has a resolver"
        arguments = get_argument_values(field.definition, field.nodes[0], variables)
        found = [each for parent in parents if (each := resolve(parent, info, **arguments))]
        if isinstance(field.shape, ListShape):
            found = [item for each in found for item in each]
        yield from value_counts(schema, shape.fields, found, variables)
