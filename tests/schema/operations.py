"""Random operations for any schema, and graphql-core's own answer to them."""

import random
from inspect import isawaitable

import graphql

from app.schema.execution import BATCH

SWITCHES = {"yes": True, "no": False}


def generate_query(schema, seed, literals, depth=4):
    """A valid query and its variables.

    `literals` maps an argument's name, or else its type's name, to GraphQL literals to choose from.
    A field with a required argument that has none is never selected.
    """
    rng = random.Random(seed)
    while True:
        writer = _Writer(schema._schema, rng, literals)
        body = writer.selection_set(schema._schema.query_type, depth)
        variables = {name: SWITCHES[name] for name in sorted(writer.switches)}
        header = ", ".join(f"${name}: Boolean!" for name in variables)
        query = "\n".join([f"query {header and f'({header})'} {body}", *writer.definitions])
        # Chance can put two different fields under one key.
        overlap = [graphql.OverlappingFieldsCanBeMergedRule]
        if not graphql.validate(schema._schema, graphql.parse(query), overlap):
            return query, variables


class _Writer:
    def __init__(self, schema, rng, literals):
        self.schema, self.rng, self.literals = schema, rng, literals
        self.definitions = []
        self.fragments = []
        self.switches = set()

    def selection_set(self, type_, depth):
        selections = [self.selection(type_, depth) for _ in range(self.rng.randint(1, 4))]
        return "{ " + " ".join(selections) + " }"

    def selection(self, type_, depth):
        if depth > 0 and self.rng.random() < (0.5 if graphql.is_abstract_type(type_) else 0.15):
            return self.fragment(type_, depth)
        fields = [
            (name, field)
            for name, field in getattr(type_, "fields", {}).items()
            if self.can_select(field, depth)
        ]
        if not fields or self.rng.random() < 0.05:
            return "__typename"
        name, field = self.rng.choice(fields)
        arguments = ", ".join(
            f"{key}: {self.rng.choice(self.choices(key, argument))}"
            for key, argument in field.args.items()
            if graphql.is_required_argument(argument)
            or (self.choices(key, argument) and self.rng.random() < 0.5)
        )
        alias = f"{name}{self.rng.randrange(99)}: " if arguments or self.rng.random() < 0.1 else ""
        named = graphql.get_named_type(field.type)
        below = "" if graphql.is_leaf_type(named) else self.selection_set(named, depth - 1)
        return f"{alias}{name}{arguments and f'({arguments})'} {self.directives()} {below}"

    def can_select(self, field, depth):
        return (depth > 0 or graphql.is_leaf_type(graphql.get_named_type(field.type))) and all(
            self.choices(key, argument)
            for key, argument in field.args.items()
            if graphql.is_required_argument(argument)
        )

    def choices(self, name, argument):
        return self.literals.get(name) or self.literals.get(str(argument.type).rstrip("!"))

    def fragment(self, type_, depth):
        if graphql.is_abstract_type(type_):
            on = self.rng.choice([type_, *self.schema.get_possible_types(type_)])
        else:
            on = self.rng.choice([type_, *type_.interfaces])
        written = [name for name, *place in self.fragments if place == [on, depth]]
        if written and self.rng.random() < 0.5:
            return f"...{self.rng.choice(written)} {self.directives()}"
        body = self.selection_set(on, depth - 1)
        if self.rng.random() < 0.5:
            condition = "" if on is type_ and self.rng.random() < 0.5 else f"on {on.name}"
            return f"... {condition} {self.directives()} {body}"
        name = f"F{len(self.fragments)}"
        self.fragments.append((name, on, depth))
        self.definitions.append(f"fragment {name} on {on.name} {body}")
        return f"...{name} {self.directives()}"

    def directives(self):
        names = [name for name in ("skip", "include") if self.rng.random() < 0.08]
        return " ".join(f"@{name}(if: {self.condition()})" for name in names)

    def condition(self):
        condition = self.rng.choice(["true", "false", "$yes", "$no"])
        if condition.startswith("$"):
            self.switches.add(condition[1:])
        return condition


async def run_reference(schema, query, variables, context):
    """graphql-core's executor, calling each batch field with a list of one."""
    for type_ in schema._schema.type_map.values():
        if graphql.is_object_type(type_):
            type_.is_type_of = None  # Rows are not instances of the Strawberry classes.
    result = graphql.execute(
        schema._schema,
        graphql.parse(query),
        variable_values=variables,
        context_value=context,
        middleware=[_one_at_a_time],
    )
    return await result if isawaitable(result) else result


def _one_at_a_time(resolve, parent, info, **arguments):
    field = info.schema.get_field(info.parent_type, info.field_name)
    declared = field.extensions.get("strawberry-definition")
    if declared is None or not declared.metadata.get(BATCH):
        return resolve(parent, info, **arguments)
    results = resolve([parent], info, **arguments)
    return _only_one(results) if isawaitable(results) else results[0]


async def _only_one(results):
    return (await results)[0]


def nulls_explained(result):
    """Where the result is null because of an error.

    Which of several errors below one null gets reported depends on timing, so against resolvers
    that wait, this is as much as two executors must agree on.
    """
    places = set()
    for error in result.errors or ():
        value, place = result.data, ()
        for step in error.path:
            if value is None:
                break
            value, place = value[step], (*place, step)
        assert value is None, f"{error.path} has both a value and an error"
        places.add(place)
    return places
