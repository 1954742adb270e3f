"""Calls a resolver as Strawberry would, with all that depends only on types worked out once."""

from collections.abc import Callable, Mapping
from dataclasses import MISSING
from functools import cache, partial
from typing import Any

import strawberry
from graphql import (
    GraphQLArgument,
    GraphQLInputField,
    GraphQLInputObjectType,
    GraphQLList,
    GraphQLResolveInfo,
    get_nullable_type,
)
from strawberry.schema.config import StrawberryConfig
from strawberry.schema.schema_converter import GraphQLCoreConverter
from strawberry.types.arguments import convert_argument
from strawberry.types.base import StrawberryMaybe
from strawberry.types.field import StrawberryField

Convert = Callable[[Any], Any]
# By the name in the schema: the name in Python, and what makes the value that the resolver gets.
Inputs = dict[str, tuple[str, Convert | None]]
_DECLARED = GraphQLCoreConverter.DEFINITION_BACKREF


def direct_call(
    declared: StrawberryField, arguments: Mapping[str, GraphQLArgument]
) -> Callable[..., Any]:
    resolver, inputs = declared.base_resolver, _inputs(arguments)
    assert resolver and not declared.extensions, "the executor runs no field extensions"
    function: Any = resolver.wrapped_func
    as_parent = resolver.self_parameter or resolver.root_parameter or resolver.parent_parameter
    as_info = resolver.info_parameter

    def call(parent: Any, info: GraphQLResolveInfo[Any], /, **given: Any) -> Any:
        values = _converted(inputs, given)
        if as_parent:
            values[as_parent.name] = parent
        if as_info:
            values[as_info.name] = strawberry.Info(info, declared)
        return function(**values)

    return call


def _converted(inputs: Inputs, given: dict[str, Any]) -> dict[str, Any]:
    values = {}
    for key, value in given.items():
        name, convert = inputs[key]
        values[name] = convert(value) if convert else value
    return values


def _inputs(places: Mapping[str, GraphQLArgument | GraphQLInputField]) -> Inputs:
    inputs: Inputs = {}
    for key, place in places.items():
        declared, convert = place.extensions[_DECLARED], _converter(place.type)
        if isinstance(declared.type, StrawberryMaybe):
            convert = partial(_some, declared.type, convert)
        inputs[key] = declared.python_name, convert
    return inputs


def _converter(type_: Any) -> Convert | None:
    match get_nullable_type(type_):
        case GraphQLList(of_type=item):
            return partial(_list, _converter(item))
        case GraphQLInputObjectType() as input_type:
            return partial(_object, input_type)
    return None


def _some(type_: StrawberryMaybe, convert: Convert | None, value: Any) -> Any:
    if value is None:  # Strawberry says whether this one may be null.
        return convert_argument(None, type_, {}, StrawberryConfig())
    return strawberry.Some(convert(value) if convert else value)


def _list(convert: Convert | None, values: Any) -> Any:
    # A copy, because every request is given the same default.
    return None if values is None else list(map(convert, values) if convert else values)


def _object(type_: GraphQLInputObjectType, given: Any) -> Any:
    if given is None:
        return None
    make, inputs = _maker(type_)
    return make(**_converted(inputs, given))


@cache
def _maker(type_: GraphQLInputObjectType) -> tuple[Callable[..., Any], Inputs]:
    declared = type_.extensions[_DECLARED]
    bare = (
        each for each in declared.fields if each.default_value is each.default_factory is MISSING
    )
    nulls = dict.fromkeys(each.python_name for each in bare)
    return partial(declared.origin, **nulls), _inputs(type_.fields)
