"""Refuses a plan that would cost too much to run, and stops one that was underestimated."""

from collections.abc import Callable
from itertools import accumulate
from typing import Any

from graphql import GraphQLSchema, IntValueNode, Undefined, VariableNode
from graphql.execution.values import VariableValues
from strawberry.schema.schema_converter import GraphQLCoreConverter

from app.schema.execution import introspection
from app.schema.execution.errors import OverLimit
from app.schema.execution.plan import (
    AbstractShape,
    Field,
    Fields,
    LeafShape,
    ListShape,
    ObjectShape,
    Shape,
)
from app.services.reads.paging import PageRequest

SEARCHES = "searches"

MAX_ALIASES = 50
# Enough for one figure for each position.
MAX_SEARCHES = 16
MAX_OBJECTS = 50_000
# Lists that are not paged are short: the lines of an offer, a person's listings.
ASSUMED_LIST_SIZE = 3
MAX_ANSWER_CHARACTERS = 16_000_000
# What a value takes in an answer, besides its key and any text.
CHARACTERS_PER_VALUE = 8


class Allowance:
    """What one answer may still hold. No estimate knows a stored text or an unpaged list."""

    def __init__(self) -> None:
        self._objects, self._characters = MAX_OBJECTS, MAX_ANSWER_CHARACTERS

    @property
    def left(self) -> tuple[int, int]:
        return self._objects, self._characters

    def spend(self, characters: int, objects: int = 0) -> None:
        self._objects -= objects
        self._characters -= characters
        if self._objects < 0:
            raise OverLimit(f"The answer has more than {MAX_OBJECTS:,} objects. Ask for less.")
        if self._characters < 0:
            raise OverLimit(
                f"The answer has more than {MAX_ANSWER_CHARACTERS:,} characters. Ask for less."
            )


def characters_of(fields: Fields) -> int:
    """What each object takes besides its texts."""
    return fields.key_characters + CHARACTERS_PER_VALUE * len(fields)


def check_repeats(fields: list[Field]) -> None:
    if _how_many(_is_aliased, fields) > MAX_ALIASES:
        raise OverLimit(f"The operation has more than {MAX_ALIASES} aliases.")
    if _how_many(_searches, fields) > MAX_SEARCHES:
        raise OverLimit(
            f"The operation has more than {MAX_SEARCHES} searches, facets, matches and market "
            "figures. Send the others in another."
        )


class _Sizes(dict[str, Any]):
    """Notes the variables that an estimate reads."""

    def __init__(self, variables: VariableValues) -> None:
        self._given = variables.coerced

    def __missing__(self, name: str) -> Any:
        return self.setdefault(name, self._given.get(name, Undefined))


def check_objects(schema: GraphQLSchema, fields: Fields, variables: VariableValues) -> None:
    known, given = fields.fitting_sizes, variables.coerced
    if known is not None and all(given.get(name, Undefined) == known[name] for name in known):
        return
    sizes = _Sizes(variables)
    objects = _objects_below(fields, ASSUMED_LIST_SIZE, sizes)
    if objects > MAX_OBJECTS:
        raise OverLimit(
            f"The operation could return about {objects:,} objects, and the limit is "
            f"{MAX_OBJECTS:,}. Ask for smaller pages with `first`."
        )
    if roots := [field for field in fields if field.nodes[0].name.value in introspection.ROOTS]:
        counts = introspection.value_counts(schema, roots, [None], variables)
        if any(total > MAX_OBJECTS for total in accumulate(counts)):
            raise OverLimit(f"The introspection would return more than {MAX_OBJECTS:,} values.")
    else:
        fields.fitting_sizes = dict(sizes)


def _is_aliased(field: Field) -> bool:
    return field.key != field.nodes[0].name.value


def _searches(field: Field) -> bool:
    declared = field.definition.extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF)
    return declared is not None and SEARCHES in declared.metadata


def _how_many(counts: Callable[[Field], bool], fields: list[Field]) -> int:
    return sum(
        counts(field)
        + max((_how_many(counts, each) for each in alternatives(field.shape)), default=0)
        for field in fields
    )


def alternatives(shape: Shape) -> list[list[Field]]:
    """The selections of which one applies to each object in this place."""
    match shape:
        case LeafShape():
            return []
        case ListShape():
            return alternatives(shape.item)
        case ObjectShape():
            return [shape.fields]
        case AbstractShape():
            return list(shape.fields_by_type.values())


def _objects_below(fields: list[Field], list_size: int, sizes: _Sizes) -> int:
    """`list_size` is the page size among the fields of a connection: `nodes` and `edges`."""
    total = 0
    for field in fields:
        shape = field.shape
        if isinstance(shape, LeafShape):
            continue
        size, size_below = list_size, ASSUMED_LIST_SIZE
        if "first" in field.definition.args:
            if isinstance(shape, ListShape):
                size = _page_size(field, sizes)
            else:
                size_below = _page_size(field, sizes)
        count = 1
        while isinstance(shape, ListShape):
            count, size, shape = count * size, ASSUMED_LIST_SIZE, shape.item
        total += count * max(
            (1 + _objects_below(each, size_below, sizes) for each in alternatives(shape)),
            default=0,
        )
    return total


def _page_size(field: Field, sizes: _Sizes) -> int:
    """Refuses a size that is out of range."""
    first = field.definition.args["first"].default_value
    for argument in field.nodes[0].arguments or ():
        if argument.name.value == "first":
            match argument.value:
                case VariableNode(name=name):
                    first = first if sizes[name.value] is Undefined else sizes[name.value]
                case IntValueNode(value=digits):
                    first = int(digits)
                case _:
                    first = None
    return PageRequest(first if isinstance(first, int) else None).size
