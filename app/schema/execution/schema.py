"""A Strawberry schema that runs its operations on the planning executor."""

from collections.abc import Callable, Iterable
from typing import Any

import strawberry
from graphql import GraphQLError, GraphQLInputObjectType
from strawberry.schema.exceptions import InvalidOperationTypeError
from strawberry.schema.schema_converter import GraphQLCoreConverter
from strawberry.types.execution import ExecutionResult
from strawberry.types.graphql import OperationType

from app.domain.refusals import Refusal
from app.schema.execution.cache import WeightedCache
from app.schema.execution.documents import Document, check_no_cycles, check_valid, read_document
from app.schema.execution.errors import BadOperation, OverLimit
from app.schema.execution.executor import Executor
from app.schema.execution.limits import check_objects, check_repeats
from app.schema.execution.plan import Plan, make_plan
from app.schema.execution.subscriptions import Results, answer_batches, ended_by
from app.schema.execution.variables import Variables, read_variables

# In tokens and selections: a few hundred ordinary operations.
_CACHE_CAPACITY = 40_000

_TYPES = dict(OperationType.__members__)

# The document, the operation's name, and the values that @skip and @include read.
_PlanKey = tuple[str, str | None, tuple[bool | None, ...]]


class Schema(strawberry.Schema):
    """`execute`, `stream` and `subscribe` use the planning executor.

    A `PreExecutionError` means that the operation is over without an answer: it was refused before
    running, or its subscription's source failed. `execute_sync` is still Strawberry's, which knows
    no batch fields and no limits: it is good for `introspect` only.
    """

    def __init__(
        self, *args: Any, begin: Callable[[Any, bool], None] | None = None, **kwargs: Any
    ) -> None:
        """`begin` gets each operation's context, and whether it is a query."""
        super().__init__(*args, **kwargs)
        self._begin = begin
        if self.extensions or self.directives:
            raise TypeError("The planning executor runs no schema extensions or custom directives.")
        self._documents: WeightedCache[str, Document] = WeightedCache(_CACHE_CAPACITY)
        self._plans: WeightedCache[_PlanKey, Plan] = WeightedCache(_CACHE_CAPACITY)
        # Let graphql-core check @oneOf: Strawberry's own rule crashes on variables in fragments.
        for type_ in self._schema.type_map.values():
            if isinstance(type_, GraphQLInputObjectType):
                declared = type_.extensions[GraphQLCoreConverter.DEFINITION_BACKREF]
                type_.is_one_of = declared.is_one_of

    async def execute(
        self,
        query: str | None,
        variable_values: dict[str, Any] | None = None,
        context_value: Any | None = None,
        root_value: Any | None = None,
        operation_name: str | None = None,
        allowed_operation_types: Iterable[OperationType] | None = None,
        operation_extensions: dict[str, Any] | None = None,
    ) -> ExecutionResult:
        result = await self.answer(
            query or "",
            variable_values,
            context_value,
            root_value,
            operation_name,
            allowed_operation_types,
        )
        assert isinstance(result, ExecutionResult)
        return result

    async def answer(
        self,
        query: str,
        inputs: dict[str, Any] | None,
        context: object,
        root: object,
        operation_name: str | None,
        allowed: Iterable[OperationType] | None,
        *,
        can_stream: bool = False,
    ) -> ExecutionResult | Results:
        """One result, or the results to come of a subscription that has begun."""
        try:
            plan, variables = self._prepare(query, operation_name, inputs or {})
            if self._begin:
                self._begin(context, _type_of(plan) is OperationType.QUERY)
            executor = Executor(self._schema, plan, variables, context, root)
            if _type_of(plan) is OperationType.SUBSCRIPTION:
                if can_stream:
                    return answer_batches(executor, await executor.events())
                raise BadOperation.because(
                    "A subscription needs Accept: text/event-stream, "
                    "or a WebSocket with the graphql-transport-ws protocol."
                )
        except Exception as error:
            return ended_by(error)
        if allowed is not None and _type_of(plan) not in allowed:
            raise InvalidOperationTypeError(_type_of(plan))
        return await executor.run()

    async def stream(
        self,
        query: str | None,
        variable_values: dict[str, Any] | None = None,
        context_value: Any | None = None,
        root_value: Any | None = None,
        operation_name: str | None = None,
        operation_extensions: dict[str, Any] | None = None,
        allowed_operation_types: Iterable[OperationType] | None = None,
    ) -> Results:
        # Begun at once, so that a long subscription keeps only the variables that it uses.
        try:
            answer = await self.answer(
                query or "",
                variable_values,
                context_value,
                root_value,
                operation_name,
                allowed_operation_types,
                can_stream=True,
            )
        except InvalidOperationTypeError as error:
            kind = error.operation_type.value
            answer = ended_by(BadOperation.because(f"A {kind} is not allowed here."))
        return _only(answer) if isinstance(answer, ExecutionResult) else answer

    def _prepare(
        self, text: str, operation_name: str | None, inputs: dict[str, Any]
    ) -> tuple[Plan, Variables]:
        document = self._documents.get(text)
        if document is not None:
            return self._plan(text, document, operation_name, inputs, is_valid=True)
        # The limits come first, because validation costs several times as much as they do.
        document = read_document(text)
        try:
            prepared = self._plan(text, document, operation_name, inputs, is_valid=False)
        except (OverLimit, Refusal):
            check_no_cycles(self._schema, document)
            raise
        except Exception:
            check_valid(self._schema, document)  # It has the better words for whatever failed.
            raise
        check_valid(self._schema, document)
        self._documents.add(text, document, document.weight)
        return prepared

    def _plan(
        self,
        text: str,
        document: Document,
        operation_name: str | None,
        inputs: dict[str, Any],
        *,
        is_valid: bool,
    ) -> tuple[Plan, Variables]:
        operation = document.operation(operation_name)
        variables = read_variables(self._schema, document, operation, inputs)
        values = variables.values
        # A switch is a Boolean in the operation that reads it, but the name may be reused.
        switches = tuple(_as_switch(values.coerced.get(name)) for name in document.switches)
        plan = self._plans.get((text, operation_name, switches))
        try:
            if plan is None:
                plan = make_plan(self._schema, document, operation, values)
                check_repeats(plan.fields)
                if is_valid:
                    weight = document.weight + plan.selections
                    self._plans.add((text, operation_name, switches), plan, weight)
            check_objects(self._schema, plan.fields, values)
        except GraphQLError as error:  # A variable that has a default was sent as null.
            raise BadOperation(error) from None
        return plan, variables


async def _only(result: ExecutionResult) -> Results:
    yield result


def _as_switch(value: object) -> bool | None:
    return value if isinstance(value, bool) else None


def _type_of(plan: Plan) -> OperationType:
    return _TYPES[plan.operation.operation.name]
