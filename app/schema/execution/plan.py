"""An operation as a tree of fields, with fragments expanded and every look-up already made."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from operator import attrgetter
from typing import Any

from graphql import (
    GRAPHQL_MAX_INT,
    GRAPHQL_MIN_INT,
    FieldNode,
    FragmentSpreadNode,
    GraphQLEnumType,
    GraphQLField,
    GraphQLIncludeDirective,
    GraphQLInterfaceType,
    GraphQLList,
    GraphQLNonNull,
    GraphQLObjectType,
    GraphQLScalarType,
    GraphQLSchema,
    GraphQLSkipDirective,
    GraphQLType,
    GraphQLUnionType,
    InlineFragmentNode,
    OperationDefinitionNode,
    SelectionSetNode,
    get_directive_values,
)
from graphql.execution.collect_fields import does_fragment_condition_match
from graphql.execution.values import VariableValues
from strawberry.schema.schema_converter import GraphQLCoreConverter

from app.db.selections import ANY, EVERYTHING, Selection
from app.domain.refusals import Refusal
from app.schema.execution.calls import direct_call
from app.schema.execution.documents import Document
from app.schema.execution.errors import OverLimit

BATCH = "batch"
ON_REFUSAL = "on refusal"
SHORTCUT = "shortcut"
USES = "uses"

MAX_DEPTH = 15
# Fragments can expand exponentially, so the planner counts each selection that it visits.
MAX_SELECTIONS = 10_000
_NOTHING: Selection = frozenset()


@dataclass(frozen=True, slots=True)
class LeafShape:
    required: bool
    type: GraphQLScalarType | GraphQLEnumType
    # For the usual values only: where it raises, the type's own serialiser decides.
    serialize_quickly: Callable[[Any], Any]


@dataclass(frozen=True, slots=True)
class ListShape:
    required: bool
    item: "Shape"


@dataclass(frozen=True, slots=True)
class ObjectShape:
    required: bool
    fields: "Fields"


@dataclass(frozen=True, slots=True)
class AbstractShape:
    required: bool
    type: GraphQLInterfaceType | GraphQLUnionType
    fields_by_type: "dict[str, Fields]"


Shape = LeafShape | ListShape | ObjectShape | AbstractShape


@dataclass(frozen=True, slots=True)
class Shortcut:
    """A batch field with no arguments, as the executor can call it without Strawberry."""

    # From one key for each parent, the context and the selection, to one result for each.
    read: Callable[[list[Any], Any, Selection], Any]
    # None: the parents are the keys.
    key_of: Callable[[Any], Any] | None = None
    # Where nothing has to be read: the same result, from one parent and the context.
    of_one: Callable[[Any, Any], Any] | None = None
    # Whether a parent's own read may bring the result, as the attribute of the field's name.
    is_joinable: bool = False


@dataclass(frozen=True, slots=True)
class Field:
    key: str
    nodes: list[FieldNode]
    definition: GraphQLField
    parent_type: GraphQLObjectType
    shape: Shape
    # The attributes of the parent that it uses.
    uses: tuple[str, ...]
    # What the fields below use of its value.
    selection: Selection
    # Both are set for a field that needs no resolver, though __typename has no attribute.
    attribute: str | None
    read: Callable[[Any], Any] | None
    resolve: Callable[..., Any] | None
    is_batch: bool
    # Set for a field that answers a refusal with a value rather than an error.
    on_refusal: Callable[[Refusal], Any] | None
    shortcut: Shortcut | None
    # The attribute of a parent that came with this relation.
    joined_as: str | None

    @property
    def is_at_hand(self) -> bool:
        """Whether any parent gives its value without a read."""
        return bool(self.read or (self.shortcut and self.shortcut.of_one))


@dataclass(frozen=True, slots=True)
class Builder:
    # From the parents, the columns of `others`, the context and the allowance, to the objects.
    build: Callable[[list[Any], Iterable[list[Any]], Any, Any], list[Any]]
    others: list[Field]
    # Those that differ only in their keys, as a deal's two clubs do, under the first of them.
    twins: dict[str, list[Field]]


class Fields(list[Field]):
    """The fields of one object."""

    __slots__ = ("builders", "fitting_sizes", "key_characters", "times_built")

    def __init__(self, fields: Iterable[Field]) -> None:
        super().__init__(fields)
        self.key_characters = sum(len(field.key) for field in self)
        # By the relations that the parents came with.
        self.builders: dict[tuple[str, ...], Builder] = {}
        self.times_built = 0
        # At the root: the variables for page sizes with which it last kept within the limits.
        self.fitting_sizes: dict[str, Any] | None = None


@dataclass(frozen=True, slots=True)
class Plan:
    document: Document
    operation: OperationDefinitionNode
    fields: Fields
    selections: int


def make_plan(
    schema: GraphQLSchema,
    document: Document,
    operation: OperationDefinitionNode,
    variables: VariableValues,
) -> Plan:
    root_type = schema.get_root_type(operation.operation)
    assert root_type is not None, "validation checks that the schema has this root"
    planner = _Planner(schema, document, variables)
    fields = planner.fields(root_type, [operation.selection_set], depth=1)
    return Plan(document, operation, fields, planner.selections)


class _Planner:
    def __init__(
        self, schema: GraphQLSchema, document: Document, variables: VariableValues
    ) -> None:
        self._schema = schema
        self._fragments = document.fragments
        self._variables = variables
        self.selections = 0

    def fields(
        self, parent_type: GraphQLObjectType, selection_sets: Iterable[SelectionSetNode], depth: int
    ) -> Fields:
        if depth > MAX_DEPTH:
            raise OverLimit(f"The operation is nested more than {MAX_DEPTH} fields deep.")
        nodes_by_key: dict[str, list[FieldNode]] = {}
        spread: set[str] = set()
        for selection_set in selection_sets:
            self._collect(parent_type, selection_set, nodes_by_key, spread)
        return Fields(
            self._field(parent_type, key, nodes, depth) for key, nodes in nodes_by_key.items()
        )

    def _collect(
        self,
        parent_type: GraphQLObjectType,
        selection_set: SelectionSetNode,
        nodes_by_key: dict[str, list[FieldNode]],
        spread: set[str],
    ) -> None:
        for node in selection_set.selections:
            assert isinstance(node, FieldNode | FragmentSpreadNode | InlineFragmentNode)
            self._count(node)
            if node.directives and self._is_switched_off(node):
                continue
            if isinstance(node, FieldNode):
                nodes_by_key.setdefault((node.alias or node.name).value, []).append(node)
                continue
            if isinstance(node, FragmentSpreadNode):
                if node.name.value in spread:
                    continue
                spread.add(node.name.value)
            fragment = (
                node if isinstance(node, InlineFragmentNode) else self._fragments[node.name.value]
            )
            if does_fragment_condition_match(self._schema, fragment, parent_type):
                self._collect(parent_type, fragment.selection_set, nodes_by_key, spread)

    def _count(self, node: FieldNode | FragmentSpreadNode | InlineFragmentNode) -> None:
        # Until it is validated, a selection can have any number of arguments and directives.
        self.selections += 1 + len(getattr(node, "arguments", None) or ())
        for directive in node.directives or ():
            self.selections += 1 + len(directive.arguments or ())
        if self.selections > MAX_SELECTIONS:
            raise OverLimit(
                f"With its fragments expanded, the operation has more than {MAX_SELECTIONS:,} "
                "selections and arguments."
            )

    def _is_switched_off(self, node: FieldNode | FragmentSpreadNode | InlineFragmentNode) -> bool:
        skip = get_directive_values(GraphQLSkipDirective, node, self._variables)
        include = get_directive_values(GraphQLIncludeDirective, node, self._variables)
        return bool(skip and skip["if"]) or bool(include and not include["if"])

    def _field(
        self, parent_type: GraphQLObjectType, key: str, nodes: list[FieldNode], depth: int
    ) -> Field:
        name = nodes[0].name.value
        definition = self._schema.get_field(parent_type, name)
        assert definition is not None, "validation checks that the field exists"
        declared = definition.extensions.get(GraphQLCoreConverter.DEFINITION_BACKREF)
        metadata = declared.metadata if declared is not None else {}
        read: Callable[[Any], Any] | None = None
        attribute, uses = None, metadata.get(USES, (ANY,))
        if name == "__typename":
            read, uses = _constant(parent_type.name), ()
        elif declared is not None and declared.is_basic_field:
            attribute = declared.python_name
            read, uses = attrgetter(attribute), (attribute,)
        shortcut = metadata.get(SHORTCUT)
        joined_as = declared.python_name if declared and shortcut and shortcut.is_joinable else None
        below = [node.selection_set for node in nodes if node.selection_set]
        shape = self._shape(definition.type, below, depth + 1)
        return Field(
            key,
            nodes,
            definition,
            parent_type,
            shape,
            (*uses, joined_as) if joined_as else uses,
            _selection(shape),
            attribute,
            read,
            _resolver(parent_type, name) if declared and not read else definition.resolve,
            BATCH in metadata,
            metadata.get(ON_REFUSAL),
            shortcut,
            joined_as,
        )

    def _shape(self, type_: GraphQLType, below: list[SelectionSetNode], depth: int) -> Shape:
        required = isinstance(type_, GraphQLNonNull)
        match type_.of_type if isinstance(type_, GraphQLNonNull) else type_:
            case GraphQLList() as list_type:
                return ListShape(required, self._shape(list_type.of_type, below, depth))
            case GraphQLObjectType() as object_type:
                return ObjectShape(required, self.fields(object_type, below, depth))
            case GraphQLInterfaceType() | GraphQLUnionType() as abstract_type:
                fields_by_type = {
                    concrete.name: self.fields(concrete, below, depth)
                    for concrete in self._schema.get_possible_types(abstract_type)
                }
                return AbstractShape(required, abstract_type, fields_by_type)
            case leaf_type:
                assert isinstance(leaf_type, GraphQLScalarType | GraphQLEnumType)
                return LeafShape(required, leaf_type, _quick_serializer(leaf_type))


def _selection(shape: Shape) -> Selection:
    while isinstance(shape, ListShape):
        shape = shape.item
    if isinstance(shape, LeafShape):
        return _NOTHING
    if isinstance(shape, AbstractShape):
        return EVERYTHING
    paths = {name for field in shape.fields for name in field.uses}
    for field in shape.fields:
        if attribute := field.attribute or field.joined_as:
            paths.update(f"{attribute}.{path}" for path in field.selection)
    return frozenset(paths)


@cache
def _resolver(parent_type: GraphQLObjectType, name: str) -> Callable[..., Any] | None:
    definition: GraphQLField = parent_type.fields[name]
    if definition.subscribe:
        return definition.resolve
    return direct_call(
        definition.extensions[GraphQLCoreConverter.DEFINITION_BACKREF], definition.args
    )


def _constant(value: str) -> Callable[[Any], str]:
    return lambda _parent: value


@cache
def _quick_serializer(type_: GraphQLScalarType | GraphQLEnumType) -> Callable[[Any], Any]:
    if isinstance(type_, GraphQLEnumType):
        return {member.value: name for name, member in type_.values.items()}.__getitem__
    if type_.name == "ID":
        return str
    if type_.name == "String":
        return str.__str__  # Raises for anything but text.
    if type_.name == "Int":
        return _small_integer
    return type_.coerce_output_value


def _small_integer(value: Any) -> int:
    if type(value) is int and GRAPHQL_MIN_INT <= value <= GRAPHQL_MAX_INT:
        return value
    raise ValueError
