"""Variables are measured before they are coerced: coercing a megabyte takes seconds."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

from graphql import (
    ArgumentNode,
    GraphQLError,
    GraphQLID,
    GraphQLInputObjectType,
    GraphQLList,
    GraphQLNonNull,
    GraphQLSchema,
    GraphQLString,
    GraphQLType,
    ListValueNode,
    ObjectFieldNode,
    ObjectValueNode,
    OperationDefinitionNode,
    Undefined,
    ValueNode,
    VariableDefinitionNode,
    VariableNode,
    get_nullable_type,
    get_variable_values,
)
from graphql.execution.get_variable_signature import get_variable_signature
from graphql.execution.values import VariableValues, VariableValueSource

from app.domain.inputs import check_length, check_value
from app.domain.limits import MAX_LINES, MAX_LIST_LENGTH, MAX_PAYMENTS
from app.domain.refusals import Refusal, within
from app.schema.execution.coercion import coerced_if_usual
from app.schema.execution.documents import Document
from app.schema.execution.errors import MAX_INPUT_ERRORS, BadOperation, OverLimit

# The largest offer has about 36,000.
MAX_VALUES = 50_000
_CHARACTERS_PER_VALUE = 100
_LONGEST_LIST_OF = {"LineInput": MAX_LINES, "PaymentInput": MAX_PAYMENTS}


@dataclass(frozen=True, slots=True)
class Variables:
    values: VariableValues
    # These have no value. Each field that is given one answers with its refusal.
    refusals: dict[str, Refusal]

    def check_used_in(self, arguments: Iterable[ArgumentNode | ObjectFieldNode]) -> None:
        for argument in arguments:
            with within(argument.name.value):
                self._check_used(argument.value)

    def _check_used(self, node: ValueNode) -> None:
        match node:
            case VariableNode() if node.name.value in self.refusals:
                raise replace(self.refusals[node.name.value])
            case ObjectValueNode():
                self.check_used_in(node.fields)
            case ListValueNode():
                for index, item in enumerate(node.values):
                    with within(str(index)):
                        self._check_used(item)


def read_variables(
    schema: GraphQLSchema,
    document: Document,
    operation: OperationDefinitionNode,
    inputs: dict[str, Any],
) -> Variables:
    scale, refusals, accepted = _Scale(), {}, []
    for definition in operation.variable_definitions or ():
        name, signature = definition.variable.name.value, get_variable_signature(schema, definition)
        try:
            if name in inputs and not isinstance(signature, GraphQLError):
                scale.add(inputs[name], signature.type, document.uses(operation, name) or 1)
        except Refusal as refusal:
            refusals[name] = replace(refusal)  # Without the frames that hold the value.
        else:
            accepted.append((name, definition, signature))
    return Variables(_coerce(schema, accepted, inputs), refusals)


def _coerce(
    schema: GraphQLSchema,
    variables: list[tuple[str, VariableDefinitionNode, Any]],
    inputs: dict[str, Any],
) -> VariableValues:
    """graphql-core gets those that are absent or unusual, so every error is its own."""
    sources, coerced, others = {}, {}, []
    for name, definition, signature in variables:
        is_given = name in inputs and not isinstance(signature, GraphQLError)
        value = coerced_if_usual(inputs[name], signature.type) if is_given else Undefined
        if value is Undefined:
            others.append(definition)
        else:
            sources[name], coerced[name] = VariableValueSource(signature, inputs[name]), value
    if not others:
        return VariableValues(sources, coerced)
    rest = get_variable_values(schema, others, inputs, MAX_INPUT_ERRORS)
    if isinstance(rest, list):
        raise BadOperation(*rest)
    return VariableValues(sources | rest.sources, coerced | rest.coerced)


class _Scale:
    """Follows a value only as far as it fits its type. Coercion explains any misfit."""

    def __init__(self) -> None:
        self._total = 0

    def add(self, value: object, type_: GraphQLType | None, uses: int) -> None:
        """A refused value is never coerced, so it counts once however often it is used."""
        before = self._total
        self._visit(value, type_.of_type if isinstance(type_, GraphQLNonNull) else type_, ())
        self._count((self._total - before) * (uses - 1))

    def _visit(self, value: object, type_: GraphQLType | None, path: tuple[str, ...]) -> None:
        if isinstance(type_, GraphQLInputObjectType):
            if isinstance(value, dict):
                self._count(len(value))
                for name, below in _measured_fields(type_):
                    if name in value:
                        self._visit(value[name], below, (*path, name))
        elif isinstance(type_, GraphQLList):
            item_type = get_nullable_type(type_.of_type)
            if not isinstance(value, list):  # One item stands for a list of it.
                self._visit(value, item_type, (*path, "0"))
                return
            most = _LONGEST_LIST_OF.get(getattr(item_type, "name", ""), MAX_LIST_LENGTH)
            check_length(value, most, *path)
            self._count(len(value))
            for index, item in enumerate(value):
                self._visit(item, item_type, (*path, str(index)))
        elif isinstance(value, str) and type_ in (GraphQLString, GraphQLID):
            check_value(value, *path)
            self._count(len(value) // _CHARACTERS_PER_VALUE)

    def _count(self, values: int) -> None:
        self._total += values
        if self._total > MAX_VALUES:
            raise OverLimit(
                f"The variables hold more than {MAX_VALUES:,} values, counted at each use."
            )


@cache
def _measured_fields(type_: GraphQLInputObjectType) -> list[tuple[str, GraphQLType]]:
    """The fields whose values can be large."""
    types = {name: get_nullable_type(field.type) for name, field in type_.fields.items()}
    return [
        (name, below)
        for name, below in types.items()
        if isinstance(below, GraphQLList | GraphQLInputObjectType)
        or below in (GraphQLString, GraphQLID)
    ]
