"""From the text of a document to its operations, and whether they are valid."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass

from graphql import (
    DocumentNode,
    FieldNode,
    FragmentDefinitionNode,
    GraphQLSchema,
    GraphQLSyntaxError,
    InlineFragmentNode,
    NoFragmentCyclesRule,
    OperationDefinitionNode,
    SelectionSetNode,
    TokenKind,
    VariableNode,
    parse,
    specified_rules,
    validate,
)
from graphql.validation.rules import overlapping_fields_can_be_merged
from graphql.validation.validate import ValidationAbortedError
from strawberry.schema.validation_rules.maybe_null import MaybeNullValidationRule

from app.schema.execution.errors import MAX_INPUT_ERRORS, BadOperation, OverLimit

MAX_CHARACTERS = 100_000
MAX_TOKENS = 4_000
MAX_DOCUMENT_LINES = 4_000

# A parsed token takes about as much memory as this many characters of source.
_CHARACTERS_PER_TOKEN = 100
# Looking for names to suggest would double the cost of refusing a long document.
_MAX_TOKENS_FOR_SUGGESTIONS = 500
_RULES = (*specified_rules, MaybeNullValidationRule)

# Comparing repeated fields is quadratic: on the default budget, 10 KB holds the loop for a second.
overlapping_fields_can_be_merged.MAX_COMPLEXITY_BUDGET = 25_000


@dataclass(frozen=True, slots=True)
class Document:
    tree: DocumentNode
    operations: dict[str | None, OperationDefinitionNode]
    fragments: dict[str, FragmentDefinitionNode]
    # The variables that @skip and @include read: the only ones that can change a plan.
    switches: tuple[str, ...]
    uses_in_operations: dict[str | None, Counter[str]]
    uses_in_fragments: Counter[str]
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

    def uses(self, operation: OperationDefinitionNode, variable: str) -> int:
        """How often the operation, or any of the document's fragments, names the variable."""
        name = operation.name.value if operation.name else None
        return self.uses_in_operations[name][variable] + self.uses_in_fragments[variable]


def check_valid(schema: GraphQLSchema, document: Document) -> None:
    if errors := validate(
        schema,
        document.tree,
        _RULES,
        MAX_INPUT_ERRORS,
        hide_suggestions=document.tree.token_count > _MAX_TOKENS_FOR_SUGGESTIONS,
        allow_empty_selection_sets=False,
    ):
        if isinstance(errors[0], ValidationAbortedError):
            raise OverLimit(
                "The document repeats or nests its fields and fragments too much to be validated."
            )
        raise BadOperation(*errors)


def check_no_cycles(schema: GraphQLSchema, document: Document) -> None:
    """The one part of validation that is cheap, and whose fault would pass for depth."""
    fragments = DocumentNode(definitions=tuple(document.fragments.values()))
    errors = validate(schema, fragments, [NoFragmentCyclesRule], MAX_INPUT_ERRORS)
    if errors and not isinstance(errors[0], ValidationAbortedError):
        raise BadOperation(*errors)


def read_document(text: str) -> Document:
    tree = _parse(text)
    operations = [node for node in tree.definitions if isinstance(node, OperationDefinitionNode)]
    fragments = [node for node in tree.definitions if isinstance(node, FragmentDefinitionNode)]
    by_name = {node.name.value if node.name else None: node for node in operations}
    in_fragments = Counter(name for node in fragments for name in _variables(node.selection_set))
    selection_sets = [node.selection_set for node in operations]
    selection_sets += [node.selection_set for node in fragments]
    return Document(
        tree=tree,
        operations=by_name,
        fragments={node.name.value: node for node in fragments},
        switches=_directive_variables(selection_sets),
        uses_in_operations={
            name: Counter(_variables(node.selection_set)) for name, node in by_name.items()
        },
        uses_in_fragments=in_fragments,
        weight=tree.token_count + len(text) // _CHARACTERS_PER_TOKEN,
    )


def _parse(text: str) -> DocumentNode:
    # Each place that an error names is found by counting the lines before it.
    if text.count("\n") + text.count("\r") - text.count("\r\n") > MAX_DOCUMENT_LINES:
        raise OverLimit(f"The document has more than {MAX_DOCUMENT_LINES:,} lines.")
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
            raise OverLimit(error.description) from None
        raise BadOperation(error) from None


def _variables(selection_set: SelectionSetNode) -> Iterator[str]:
    assert selection_set.loc is not None
    token, last = selection_set.loc.start_token, selection_set.loc.end_token
    is_variable = False
    while token is not last:
        assert token.next is not None
        token = token.next
        if is_variable and token.kind is TokenKind.NAME:
            yield str(token.value)
        if token.kind is not TokenKind.COMMENT:
            is_variable = token.kind is TokenKind.DOLLAR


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
