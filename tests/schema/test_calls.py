"""A resolver that is called directly gets what Strawberry would have given it."""

import random
from types import SimpleNamespace

import graphql
from strawberry.exceptions import StrawberryInputCoercionError
from strawberry.types.arguments import convert_arguments
from strawberry.types.fields.resolver import StrawberryResolver

from app.schema.execution.calls import direct_call
from app.schema.root import schema

ECHO = SimpleNamespace(base_resolver=StrawberryResolver(lambda **given: given), extensions=())


def given_for(places, rng):
    wanted = [n for n in places if rng.random() < 0.6 or graphql.is_non_null_type(places[n].type)]
    return {name: value_of(places[name].type, rng) for name in wanted}


def value_of(type_, rng):
    if not graphql.is_non_null_type(type_) and rng.random() < 0.05:
        return None
    type_ = graphql.get_nullable_type(type_)
    if graphql.is_list_type(type_):
        return [value_of(type_.of_type, rng) for _ in range(rng.randrange(3))]
    return given_for(type_.fields, rng) if graphql.is_input_object_type(type_) else rng.random()


def outcome(call, *arguments, **given):
    try:
        return call(*arguments, **given)
    except StrawberryInputCoercionError as error:
        return str(error)


def test_every_field_gets_the_arguments_that_strawberry_would_give_it():
    rng, outcomes = random.Random(1), set()
    scalars = schema.schema_converter.scalar_registry
    for type_ in filter(graphql.is_object_type, schema._schema.type_map.values()):
        for field in type_.fields.values():
            if not (field.args and (declared := field.extensions.get("strawberry-definition"))):
                continue
            call = direct_call(ECHO, field.args)
            for _ in range(8):
                given = given_for(field.args, rng)
                theirs = outcome(
                    convert_arguments, given, declared.arguments, scalars, schema.config
                )
                assert outcome(call, None, None, **given) == theirs, (declared.name, given)
                outcomes.add(type(theirs))
    assert outcomes == {dict, str}
