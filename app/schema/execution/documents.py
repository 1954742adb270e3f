"""From the text of a document to its valid operations."""

from dataclasses import dataclass

from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    GraphQLSchema,
    GraphQLSyntaxError,
    InlineFragmentNode,
    OperationDefinitionNode,
    SelectionSetNode,
    VariableNode,
    parse,
    specified_rules,
    validate,
)
from graphql.validation.rules import overlapping_fields_can_be_merged
from graphql.validation.validate import ValidationAbortedError
from strawberry.schema.validation_rules.maybe_null import MaybeNullValidationRule

from app.schema.execution.errors import BadOperation, Fault

MAX_CHARACTERS = 100_000
MAX_TOKENS = 5_000

# A parsed token takes about as much memory as this many characters of source.
_CHARACTERS_PER_TOKEN = 100
_RULES = (*specified_rules, MaybeNullValidationRule)

# Comparing repeated fields is quadratic: on the default budget, 10 KB holds the loop for a second.
overlapping_fields_can_be_merged.MAX_COMPLEXITY_BUDGET = 100_000


@dataclass(frozen=True, slots=True)
class Document:
    operations: dict[str | None, OperationDefinitionNode]
    fragments: dict[str, FragmentDefinitionNode]
    # The variables that @skip and @include read: the only ones that can change a plan.
    switches: tuple[str, ...]
    weight: int

    def operation(self, name: str | None) -> OperationDefinitionNode:
        if name is None:
            if len(self.operations) > 1:
                raise BadOperation.because(
                    "The document has several operations: choose one with operationName."
                )
            return next(iter(self.operations.values()))
        if name not in self.operations:
            raise BadOperation.because(f"The document has no operation named {name!r}.")
        return self.operations[name]


def read_document(schema: GraphQLSchema, text: str) -> Document:
    tree = _parse(text)
    if errors := validate(schema, tree, _RULES, allow_empty_selection_sets=False):
        if isinstance(errors[0], ValidationAbortedError):
            raise BadOperation.because(
                "The document repeats or nests its fields and fragments too much to be validated.",
                Fault.LIMIT_EXCEEDED,
            )
        raise BadOperation(*errors)
    operations = [node for node in tree.definitions if isinstance(node, OperationDefinitionNode)]
    fragments = [node for node in tree.definitions if isinstance(node, FragmentDefinitionNode)]
    selection_sets = [node.selection_set for node in operations]
    selection_sets += [node.selection_set for node in fragments]
    return Document(
        operations={node.name.value if node.name else None: node for node in operations},
        fragments={node.name.value: node for node in fragments},
        switches=_directive_variables(selection_sets),
        weight=tree.token_count + len(text) // _CHARACTERS_PER_TOKEN,
    )


def _parse(text: str) -> DocumentNode:
    try:
        return parse(
            text,
            max_source_length=MAX_CHARACTERS,
            max_lexical_tokens=MAX_TOKENS,
            max_comments=MAX_TOKENS,
            allow_empty_selection_sets=False,
        )
    except GraphQLSyntaxError as error:
        # graphql-core tells its limits from true syntax errors by these words alone.
        if error.description.endswith("Parsing aborted."):
            raise BadOperation.because(error.description, Fault.LIMIT_EXCEEDED) from None
        raise BadOperation(error) from None


def _directive_variables(pending: list[SelectionSetNode]) -> tuple[str, ...]:
    names: set[str] = set()
    while pending:
        for selection in pending.pop().selections:
            names.update(
                argument.value.name.value
                for directive in selection.directives or ()
                for argument in directive.arguments or ()
                if isinstance(argument.value, VariableNode)
            )
            if isinstance(selection, FieldNode | InlineFragmentNode) and selection.selection_set:
                pending.append(selection.selection_set)
    return tuple(sorted(names))
