"""One walk measures a variable and coerces it. graphql-core, which would take seconds over a
megabyte, gets only those that are absent or do not fit, once they are known to be small.
"""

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
    ListValueNode,
    ObjectFieldNode,
    ObjectValueNode,
    OperationDefinitionNode,
    Undefined,
    ValueNode,
    VariableNode,
    get_nullable_type,
    get_variable_values,
    is_required_input_field,
)
from graphql.execution.get_variable_signature import get_variable_signature
from graphql.execution.values import VariableValues, VariableValueSource
from graphql.utilities.coerce_input_value import coerce_default_value

from app.domain.inputs import check_length, check_value
from app.domain.limits import MAX_LINES, MAX_LIST_LENGTH, MAX_PAYMENTS
from app.domain.refusals import Refusal, within
from app.schema.execution.documents import Document
from app.schema.execution.errors import MAX_INPUT_ERRORS, BadOperation, OverLimit

# The largest offer has about 36,000.
MAX_VALUES = 50_000
_CHARACTERS_PER_VALUE = 100
_USUAL_DEPTH = 20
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
    walk, refusals, sources, coerced, others = _Walk(), {}, {}, {}, []
    for definition in operation.variable_definitions or ():
        name, value = definition.variable.name.value, Undefined
        signature = get_variable_signature(schema, definition)
        if name in inputs and not isinstance(signature, GraphQLError):
            try:
                value = walk.read(inputs[name], signature.type, document.uses(operation, name) or 1)
            except Refusal as refusal:
                refusals[name] = replace(refusal)  # Without the frames that hold the value.
                continue
            sources[name] = VariableValueSource(signature, inputs[name])
        if value is Undefined:
            others.append(definition)
        else:
            coerced[name] = value
    if others:
        rest = get_variable_values(schema, others, inputs, MAX_INPUT_ERRORS)
        if isinstance(rest, list):
            raise BadOperation(*rest)
        sources, coerced = sources | rest.sources, coerced | rest.coerced
    return Variables(VariableValues(sources, coerced), refusals)


class _Walk:
    """Follows a value only as far as it fits its type."""

    def __init__(self) -> None:
        self._total, self._fits = 0, True

    def read(self, given: object, type_: object, uses: int) -> Any:
        """Undefined for a misfit. A refused value counts once, however often it is used."""
        before, self._fits = self._total, True
        value = self._value(given, type_, ())
        self._count((self._total - before) * (uses - 1))
        return value if self._fits else Undefined

    def _value(self, given: object, type_: Any, path: tuple[str, ...]) -> Any:
        if given is None:
            self._fits &= not isinstance(type_, GraphQLNonNull)
            return None
        if isinstance(type_, GraphQLNonNull):
            type_ = type_.of_type
        if isinstance(type_, GraphQLInputObjectType):
            return self._object(given, type_, path)
        if isinstance(type_, GraphQLList):
            return self._list(given, type_.of_type, path)
        if isinstance(given, str) and type_ in (GraphQLString, GraphQLID):
            check_value(given, *path)
            self._count(len(given) // _CHARACTERS_PER_VALUE)
        try:
            return type_.coerce_input_value(given) if self._fits else None
        except Exception:
            self._fits = False

    def _list(self, given: object, item_type: Any, path: tuple[str, ...]) -> list[Any]:
        if not isinstance(given, list):  # One item stands for a list of it.
            return [self._value(given, item_type, (*path, "0"))]
        name = getattr(get_nullable_type(item_type), "name", "")
        check_length(given, _LONGEST_LIST_OF.get(name, MAX_LIST_LENGTH), *path)
        self._count(len(given))
        return [self._value(item, item_type, (*path, str(at))) for at, item in enumerate(given)]

    def _object(self, given: object, type_: GraphQLInputObjectType, path: tuple[str, ...]) -> Any:
        if not isinstance(given, dict):
            self._fits = False
            return None
        self._count(len(given))
        types, defaults, required = _fields_of(type_)
        is_chosen = not type_.is_one_of or (len(given) == 1 and None not in given.values())
        is_whole = required <= given.keys() <= types.keys()
        self._fits &= is_chosen and is_whole and len(path) < _USUAL_DEPTH
        return defaults | {
            name: self._value(each, types[name], (*path, name))
            for name, each in given.items()
            if name in types
        }

    def _count(self, values: int) -> None:
        self._total += values
        if self._total > MAX_VALUES:
            raise OverLimit(
                f"The variables hold more than {MAX_VALUES:,} values, counted at each use."
            )


@cache
def _fields_of(type_: GraphQLInputObjectType) -> tuple[dict[str, Any], dict[str, Any], set[str]]:
    """Their types, their defaults, and which must be given."""
    fields = type_.fields.items()
    defaults = ((name, coerce_default_value(each)) for name, each in fields)
    return (
        {name: each.type for name, each in fields},
        {name: default for name, default in defaults if default is not Undefined},
        {name for name, each in fields if is_required_input_field(each)},
    )
