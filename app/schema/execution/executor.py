"""Runs a plan a column at a time: one field for all the parents that share its place."""

from collections import defaultdict
from collections.abc import AsyncGenerator, Callable, Iterable, Sequence
from itertools import chain
from operator import attrgetter
from typing import Any

from graphql import (
    GraphQLError,
    GraphQLResolveInfo,
    GraphQLSchema,
    GraphQLString,
    get_argument_values,
)
from graphql.pyutils import Path, is_awaitable, is_iterable
from strawberry.types import ExecutionResult

from app.db.making import JOINED
from app.db.selections import Selection
from app.domain.inputs import check_deeply
from app.domain.refusals import Refusal
from app.schema.execution.builders import make_builder
from app.schema.execution.errors import BadOperation, ErrorReporter, OverLimit
from app.schema.execution.failures import Failure, extract_errors
from app.schema.execution.limits import CHARACTERS_PER_VALUE, Allowance, characters_of
from app.schema.execution.plan import (
    AbstractShape,
    Builder,
    Field,
    Fields,
    LeafShape,
    ListShape,
    ObjectShape,
    Plan,
    Shape,
)
from app.schema.execution.variables import Variables

# One value for each parent, in the parents' order. Any of them may be None or a Failure.
Column = list[Any]
# Writing a builder costs as much as going field by field some times over.
TIMES_BEFORE_A_BUILDER = 8
NEW_BUILDERS_A_RUN = 1


class ResolveInfo(GraphQLResolveInfo[Any]):
    selection: Selection


class Executor:
    """Runs one operation. Each field finishes, with all below it, before the next one starts."""

    def __init__(
        self, schema: GraphQLSchema, plan: Plan, variables: Variables, context: Any, root: Any
    ) -> None:
        self._schema = schema
        self._plan = plan
        self._variables = variables
        self._context = context
        self._root = root
        self._reporter = ErrorReporter()
        self._allowance = Allowance()
        # Until something fails, no column needs to be searched for failures.
        self._failed = False
        self._builders_left = NEW_BUILDERS_A_RUN

    async def run(self) -> ExecutionResult:
        """Answer a query or a mutation."""
        (result,) = await self._answer([self._root])
        return result

    async def events(self) -> AsyncGenerator[Any, None]:
        """Open the source of a subscription."""
        (field,) = self._plan.fields
        assert field.definition.subscribe is not None
        source = field.definition.subscribe(self._root, self._info(field), **self._arguments(field))
        events: AsyncGenerator[Any, None] = await source if is_awaitable(source) else source
        return events

    async def run_events(self, events: Sequence[Any]) -> list[ExecutionResult]:
        """They share one allowance."""
        self._reporter = ErrorReporter()
        self._allowance = Allowance()
        self._failed = False
        self._builders_left = NEW_BUILDERS_A_RUN
        return await self._answer(list(events))

    async def _answer(self, roots: list[Any]) -> list[ExecutionResult]:
        try:
            rows = await self._objects(self._plan.fields, roots)
        except OverLimit as error:
            return [ExecutionResult(None, list(error.errors))] * len(roots)
        return list(map(self._result, rows))

    def _result(self, data: Any) -> ExecutionResult:
        if not self._failed:
            return ExecutionResult(data, None)
        errors: list[GraphQLError] = []
        return ExecutionResult(extract_errors(data, [], errors), errors or None)

    async def _objects(self, fields: Fields, parents: list[Any]) -> Column:
        self._allowance.spend(characters_of(fields) * len(parents))
        done: dict[str, Column] = {}
        joined = getattr(type(parents[0]), JOINED, ())
        if builder := fields.builders.get(joined) or self._new_builder(fields, joined):
            ahead: dict[str, Column] = {}
            for field in builder.others:
                if self._failed:
                    break
                if twins := builder.twins.get(field.key):
                    ahead |= await self._read_together(twins, parents)
                if field.key in ahead:
                    done[field.key] = await self._complete(field, field.shape, ahead[field.key])
                else:
                    done[field.key] = await self._column(field, parents)
            if not self._failed:
                try:
                    return builder.build(parents, done.values(), self._context, self._allowance)
                except OverLimit:
                    raise
                except Exception:
                    pass  # The way below finds which values are at fault.
        return await self._field_by_field(fields, parents, done)

    async def _read_together(self, twins: list[Field], parents: list[Any]) -> dict[str, Column]:
        shortcuts: list[Any] = [each.shortcut for each in twins]
        try:
            keys = [key for each in shortcuts for key in map(each.key_of, parents)]
            results = shortcuts[0].read(keys, self._context, twins[0].selection)
            found, size = await _as_column(results, len(keys)), len(parents)
        except Exception as error:
            return {each.key: [self._answer_to(each, error)] * len(parents) for each in twins}
        return {each.key: found[at * size : (at + 1) * size] for at, each in enumerate(twins)}

    def _new_builder(self, fields: Fields, joined: tuple[str, ...]) -> Builder | None:
        fields.times_built += 1
        if fields.times_built > TIMES_BEFORE_A_BUILDER and self._builders_left:
            self._builders_left -= 1
            fields.builders[joined] = make_builder(fields, joined)
        return fields.builders.get(joined)

    async def _field_by_field(
        self, fields: Fields, parents: list[Any], done: dict[str, Column]
    ) -> Column:
        rows: Column = [{} for _ in parents]
        fallen: dict[int, Failure] = {}
        for field in fields:
            key, shape = field.key, field.shape
            column = done[key] if key in done else await self._column(field, parents)
            for row, value in zip(rows, column, strict=True):
                row[key] = value
            if self._failed and shape.required:
                for at, value in enumerate(column):
                    if isinstance(value, Failure) and at not in fallen:
                        fallen[at] = Failure([], remains=dict(rows[at]))
                if len(fallen) == len(rows):
                    break  # Also keeps later mutations from running with no way to answer.
        for at, failure in fallen.items():
            rows[at] = failure
        return rows

    async def _column(self, field: Field, parents: list[Any]) -> Column:
        if field.read is None:
            column = await self._resolve(field, parents)
        else:
            try:
                column = list(map(field.read, parents))
            except Exception:
                column = [self._attempt(field, field.read, parent) for parent in parents]
        if isinstance(field.shape, LeafShape):
            return self._leaves(field, field.shape, column)
        return await self._complete(field, field.shape, column)

    async def _resolve(self, field: Field, parents: list[Any]) -> Column:
        resolve = field.resolve
        assert resolve is not None, "Strawberry and introspection give every field a resolver"
        if field.joined_as and all(hasattr(parent, field.joined_as) for parent in parents):
            return list(map(attrgetter(field.joined_as), parents))
        try:
            if shortcut := field.shortcut:
                keys = list(map(shortcut.key_of, parents)) if shortcut.key_of else parents
                results = shortcut.read(keys, self._context, field.selection)
            else:
                info, arguments = self._info(field), self._arguments(field)
                results = resolve(parents, info, **arguments) if field.is_batch else None
            if field.is_batch:
                return await _as_column(results, len(parents))
        except Exception as error:
            return [self._answer_to(field, error)] * len(parents)
        column = []
        for parent in parents:
            try:
                result = resolve(parent, info, **arguments)
                column.append(await result if is_awaitable(result) else result)
            except Exception as error:
                column.append(self._answer_to(field, error))
        return column

    def _answer_to(self, field: Field, error: Exception) -> Any:
        if field.on_refusal and isinstance(error, Refusal):
            return field.on_refusal(error)
        return self._fail(field, error)

    def _leaves(self, field: Field, shape: LeafShape, values: Column) -> Column:
        if shape.type is GraphQLString:
            self._allowance.spend(sum([len(value) for value in values if type(value) is str]))
        serialize = shape.serialize_quickly
        if not self._failed:
            try:
                column = [None if value is None else serialize(value) for value in values]
            except Exception:
                pass  # The slow way below finds which values are at fault.
            else:
                if not (shape.required and None in column):
                    return column
        column = [
            self._attempt(field, shape.type.coerce_output_value, value)
            if _is_present(value)
            else value
            for value in values
        ]
        return self._without_nulls(field, column) if shape.required else column

    async def _complete(self, field: Field, shape: Shape, values: Column) -> Column:
        if isinstance(shape, LeafShape):
            return self._leaves(field, shape, values)
        if self._failed:
            present = list(filter(_is_present, values))
        else:
            present = [value for value in values if value is not None]
        if not isinstance(shape, ListShape):
            self._allowance.spend(0, objects=len(present))
        if not present:
            completed = []
        elif isinstance(shape, ObjectShape):
            completed = await self._objects(shape.fields, present)
        elif isinstance(shape, ListShape):
            completed = await self._lists(field, shape.item, present)
        else:
            completed = await self._abstract_objects(field, shape, present)
        if len(present) == len(values):
            return completed
        remaining = iter(completed)
        column = [
            value if value is None or type(value) is Failure else next(remaining)
            for value in values
        ]
        return self._without_nulls(field, column) if shape.required else column

    async def _lists(self, field: Field, item: Shape, values: list[Any]) -> Column:
        lists = [
            value if type(value) in (list, tuple) else self._attempt(field, _as_list, value)
            for value in values
        ]
        whole = [each for each in lists if type(each) is not Failure] if self._failed else lists
        items = list(chain.from_iterable(whole))
        self._allowance.spend(CHARACTERS_PER_VALUE * len(items))
        completed, end = await self._complete(field, item, items), 0
        column = [
            each if type(each) is Failure else completed[end : (end := end + len(each))]
            for each in lists
        ]
        if self._failed and item.required:
            return [each if isinstance(each, Failure) else _all_or_none(each) for each in column]
        return column

    async def _abstract_objects(
        self, field: Field, shape: AbstractShape, values: list[Any]
    ) -> Column:
        resolve_type = shape.type.resolve_type
        assert resolve_type is not None, "Strawberry gives every abstract type a resolver"
        info = self._info(field)
        column: Column = [None] * len(values)
        places_by_type: dict[Any, list[int]] = defaultdict(list)
        for at, value in enumerate(values):
            try:
                name = resolve_type(value, info, shape.type)
                if name not in shape.fields_by_type:
                    raise TypeError(f"{name!r} is not a type of {shape.type.name}")
                places_by_type[name].append(at)
            except Exception as error:
                column[at] = self._fail(field, error)
        for name, places in places_by_type.items():
            rows = await self._objects(shape.fields_by_type[name], [values[at] for at in places])
            for at, row in zip(places, rows, strict=True):
                column[at] = row
        return column

    def _without_nulls(self, field: Field, column: Column) -> Column:
        if None not in column:
            return column
        failure = self._fail(field, NullInRequiredField())
        return [failure if value is None else value for value in column]

    def _attempt(self, field: Field, function: Callable[[Any], Any], value: Any) -> Any:
        try:
            return function(value)
        except Exception as error:
            return self._fail(field, error)

    def _fail(self, field: Field, error: Exception) -> Failure:
        self._failed = True
        place = f"{field.parent_type.name}.{field.nodes[0].name.value}"
        errors = self._reporter.report(error, place)
        locations = GraphQLError("", field.nodes).locations
        for each in errors:
            each.locations = locations
        return Failure(errors)

    def _arguments(self, field: Field) -> dict[str, Any]:
        node = field.nodes[0]
        if self._variables.refusals:
            self._variables.check_used_in(node.arguments or ())
        try:
            arguments = get_argument_values(field.definition, node, self._variables.values)
        except GraphQLError as error:
            raise BadOperation(error) from None
        check_deeply(arguments)
        return arguments

    def _info(self, field: Field) -> ResolveInfo:
        """One for the whole column, so its path holds the field's own key and no more."""
        info = ResolveInfo(
            field.nodes[0].name.value,
            field.nodes,
            field.definition.type,
            field.parent_type,
            Path(None, field.key, field.parent_type.name),
            self._schema,
            self._plan.document.fragments,
            self._root,
            self._plan.operation,
            self._variables.values,
            self._context,
            is_awaitable,
            None,
            None,  # type: ignore[arg-type]  # No resolver starts work of its own to be tracked.
        )
        info.selection = field.selection
        return info


class NullInRequiredField(Exception):
    """A resolver or a row gave None where the schema promises a value."""


async def _as_column(results: Any, size: int) -> Column:
    column = list(await results if is_awaitable(results) else results)
    if len(column) != size:
        raise ValueError(f"{len(column)} results for {size} parents")
    return column


def _is_present(value: Any) -> bool:
    return value is not None and not isinstance(value, Failure)


def _as_list(value: Iterable[Any]) -> list[Any]:
    if not is_iterable(value):
        raise TypeError(f"{type(value).__name__} is not a list")
    return list(value)


def _all_or_none(items: list[Any]) -> list[Any] | Failure:
    for at, item in enumerate(items):
        if isinstance(item, Failure):
            return Failure([], remains=items[: at + 1])
    return items
