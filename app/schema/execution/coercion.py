"""Coerces a value that fits its type as graphql-core would, with each type looked at only once."""

from collections.abc import Callable
from functools import cache
from typing import Any

from graphql import (
    GraphQLInputObjectType,
    GraphQLList,
    GraphQLNonNull,
    Undefined,
    is_required_input_field,
)
from graphql.utilities.coerce_input_value import coerce_default_value


def coerced_if_usual(given: object, type_: Any) -> Any:
    """Else Undefined, and graphql-core is to decide."""
    try:
        return _coerced(given, type_)
    except Exception:
        return Undefined


def _coerced(given: Any, type_: Any) -> Any:
    if isinstance(type_, GraphQLNonNull):
        if given is None:
            raise ValueError
        type_ = type_.of_type
    elif given is None:
        return None
    if isinstance(type_, GraphQLInputObjectType):
        return _object_coercer(type_)(given)
    if isinstance(type_, GraphQLList):
        items = given if isinstance(given, list) else [given]
        return [_coerced(item, type_.of_type) for item in items]
    return type_.coerce_input_value(given)


@cache
def _object_coercer(type_: GraphQLInputObjectType) -> Callable[[Any], dict[str, Any]]:
    fields = type_.fields.items()
    types = {name: each.type for name, each in fields}
    required = {name for name, each in fields if is_required_input_field(each)}
    found = ((name, coerce_default_value(each)) for name, each in fields)
    defaults = {name: default for name, default in found if default is not Undefined}

    def coerce(given: Any) -> dict[str, Any]:
        is_chosen = not type_.is_one_of or (len(given) == 1 and None not in given.values())
        if not (is_chosen and required <= given.keys() <= types.keys()):
            raise ValueError
        return defaults | {name: _coerced(each, types[name]) for name, each in given.items()}

    return coerce
