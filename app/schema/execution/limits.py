"""Refuses a plan that would cost too much to run."""

from graphql import VariableNode, value_from_ast_untyped
from graphql.execution.values import VariableValues

from app.domain.limits import DEFAULT_PAGE_SIZE, MAX_PAGE_SIZE
from app.schema.execution.errors import BadOperation, Fault
from app.schema.execution.plan import AbstractShape, Field, LeafShape, ListShape, ObjectShape, Shape

MAX_ALIASES = 50
MAX_OBJECTS = 50_000
# Lists that are not paged are short: the lines of an offer, a person's listings.
ASSUMED_LIST_SIZE = 3


def check_aliases(fields: list[Field]) -> None:
    if _aliases(fields) > MAX_ALIASES:
        raise BadOperation.because(
            f"The operation has more than {MAX_ALIASES} aliases.", Fault.LIMIT_EXCEEDED
        )


def check_objects(fields: list[Field], variables: VariableValues) -> None:
    objects = _objects_below(fields, ASSUMED_LIST_SIZE, variables)
    if objects > MAX_OBJECTS:
        raise BadOperation.because(
            f"The operation could return about {objects:,} objects, and the limit is "
            f"{MAX_OBJECTS:,}. Ask for smaller pages with `first`.",
            Fault.LIMIT_EXCEEDED,
        )


def _aliases(fields: list[Field]) -> int:
    return sum(
        (field.key != field.nodes[0].name.value)
        + max(map(_aliases, _alternatives(field.shape)), default=0)
        for field in fields
    )


def _alternatives(shape: Shape) -> list[list[Field]]:
    """The selections of which one applies to each object in this place."""
    match shape:
        case LeafShape():
            return []
        case ListShape():
            return _alternatives(shape.item)
        case ObjectShape():
            return [shape.fields]
        case AbstractShape():
            return list(shape.fields_by_type.values())


def _objects_below(fields: list[Field], list_size: int, variables: VariableValues) -> int:
    """`list_size` is the page size among the fields of a connection: `nodes` and `edges`."""
    total = 0
    for field in fields:
        shape = field.shape
        if isinstance(shape, LeafShape):
            continue
        size, size_below = list_size, ASSUMED_LIST_SIZE
        if "first" in field.definition.args:
            if isinstance(shape, ListShape):
                size = _page_size(field, variables)
            else:
                size_below = _page_size(field, variables)
        count = 1
        while isinstance(shape, ListShape):
            count, size, shape = count * size, ASSUMED_LIST_SIZE, shape.item
        total += count * max(
            (1 + _objects_below(each, size_below, variables) for each in _alternatives(shape)),
            default=0,
        )
    return total


def _page_size(field: Field, variables: VariableValues) -> int:
    first = field.definition.args["first"].default_value
    for argument in field.nodes[0].arguments or ():
        if argument.name.value == "first":
            match argument.value:
                case VariableNode(name=name):
                    first = variables.coerced.get(name.value, first)
                case literal:
                    first = value_from_ast_untyped(literal)
    if not isinstance(first, int):
        return DEFAULT_PAGE_SIZE
    # The resolver refuses a size out of range, in better words. It must not earn a discount here.
    return min(max(first, 0), MAX_PAGE_SIZE)
