"""For a selection that is asked for often, one function that writes each object whole, with all
below it that needs no read.

It knows the usual values only. Where it raises, the executor goes a field at a time, and that
way alone decides what is an error.
"""

from collections import defaultdict
from collections.abc import Collection, Iterable, Iterator
from itertools import count
from typing import Any

from graphql import GraphQLString

from app.schema.execution.limits import CHARACTERS_PER_VALUE, alternatives, characters_of
from app.schema.execution.plan import (
    AbstractShape,
    Builder,
    Field,
    Fields,
    LeafShape,
    ListShape,
    ObjectShape,
    Shape,
)

# Fragments can expand to thousands of fields, whose source would take long to compile.
_MOST_FIELDS_WITHIN = 300
_SPEND_ALL = "allowance.spend(characters, objects)"
_WITHIN_ALLOWANCE = f"if objects > most_objects or characters > most_characters: {_SPEND_ALL}"


def make_builder(fields: Fields, joined: Collection[str]) -> Builder:
    """For parents that came with the `joined` relations."""
    writer, others, room = _Writer(), [], _MOST_FIELDS_WITHIN
    given: dict[str, str] = {}
    for field in fields:
        is_at_hand = field.is_at_hand or field.joined_as in joined
        if is_at_hand and (size := _fields_at_hand(field.shape)) <= room:
            room -= int(size)
        else:
            others.append(field)
            given[field.key] = writer.variable()
    source = [
        "def build(parents, columns, context, allowance):",
        " rows, characters, objects = [], 0, 0",
        " most_objects, most_characters = allowance.left",
        f" for parent, {', '.join(given.values())} in zip(parents, *columns):"
        if given
        else " for parent in parents:",
        *_indented(writer.object(fields, "parent", given), 2),
        "  rows.append(parent)",
        f"  {_WITHIN_ALLOWANCE}",
        f" {_SPEND_ALL}",
        " return rows",
    ]
    exec("\n".join(source), writer.scope)
    return Builder(writer.scope["build"], others, _twins(others, joined))


def _fields_at_hand(shape: Shape) -> float:
    """How many lie below. If one of them needs a read, infinity."""
    return sum(
        1 + _fields_at_hand(field.shape) if field.is_at_hand else float("inf")
        for fields in alternatives(shape)
        for field in fields
    )


def _twins(fields: list[Field], joined: Collection[str]) -> dict[str, list[Field]]:
    alike = defaultdict(list)
    for field in fields:
        if field.shortcut and field.shortcut.key_of and field.joined_as not in joined:
            alike[field.shortcut.read, field.selection].append(field)
    return {each[0].key: each for each in alike.values() if len(each) > 1}


def _indented(lines: Iterable[str], depth: int = 1) -> Iterator[str]:
    return (" " * depth + line for line in lines)


class _Writer:
    """Each method gives lines that replace a variable's value by its answer.

    They hold only names: the schema's own, and keys that the parser has accepted.
    """

    def __init__(self) -> None:
        self.scope: dict[str, Any] = {}
        self._numbers = count()

    def variable(self) -> str:
        return f"v{next(self._numbers)}"

    def _named(self, thing: object) -> str:
        self.scope[name := self.variable()] = thing
        return name

    def object(self, fields: Fields, parent: str, given: dict[str, str]) -> Iterator[str]:
        values = dict(given)
        for field in fields:
            if field.key in given:
                continue
            if field.nodes[0].name.value == "__typename":
                values[field.key] = repr(field.parent_type.name)
                yield f"characters += {len(field.parent_type.name)}"
            else:
                value = values[field.key] = self.variable()
                yield f"{value} = {self._source(field, parent)}"
                yield from self._value(field.shape, value)
        yield f"{parent} = {{{', '.join(f'{each.key!r}: {values[each.key]}' for each in fields)}}}"

    def _source(self, field: Field, parent: str) -> str:
        if attribute := field.attribute or field.joined_as:
            return f"{parent}.{attribute}"
        assert field.shortcut
        return f"{self._named(field.shortcut.of_one)}({parent}, context)"

    def _value(self, shape: Shape, value: str) -> Iterator[str]:
        match shape:
            case LeafShape():
                lines = self._leaf(shape, value)
            case ListShape():
                lines = self._list(shape.item, value)
            case ObjectShape():
                lines = self._counted(shape.fields, value)
            case AbstractShape():
                lines = self._abstract(shape, value)
        if shape.required:
            yield f"if {value} is None: raise ValueError"
            yield from lines
        else:
            yield f"if {value} is not None:"
            yield from _indented(lines)

    def _leaf(self, shape: LeafShape, value: str) -> Iterator[str]:
        serializing = f"{value} = {self._named(shape.serialize_quickly)}({value})"
        if shape.type is GraphQLString:
            yield f"if type({value}) is not str: {serializing}"
            yield f"characters += len({value})"
        else:
            yield serializing

    def _list(self, item: Shape, value: str) -> Iterator[str]:
        items, each = self.variable(), self.variable()
        yield f"if type({value}) is not tuple and type({value}) is not list: raise TypeError"
        yield f"characters += {CHARACTERS_PER_VALUE} * len({value})"
        yield f"{items}, {value} = {value}, []"
        yield f"for {each} in {items}:"
        yield from _indented([*self._value(item, each), f"{value}.append({each})"])
        if not isinstance(item, LeafShape):
            yield f" {_WITHIN_ALLOWANCE}"

    def _counted(self, fields: Fields, value: str) -> Iterator[str]:
        yield f"objects += 1; characters += {characters_of(fields)}"
        yield from self.object(fields, value, {})

    def _abstract(self, shape: AbstractShape, value: str) -> Iterator[str]:
        name, resolve = self.variable(), self._named(shape.type.resolve_type)
        yield f"{name} = {resolve}({value}, None, {self._named(shape.type)})"
        # The types that the operation names are the likeliest.
        by_size = sorted(shape.fields_by_type.items(), key=lambda each: -len(each[1]))
        for at, (type_name, fields) in enumerate(by_size):
            yield f"{'elif' if at else 'if'} {name} == {type_name!r}:"
            yield from _indented(self._counted(fields, value))
        yield "else: raise TypeError"
