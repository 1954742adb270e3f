"""For a selection that is asked for often, one function that writes each object whole.

It knows the usual values only. Where it raises, the executor goes a field at a time, and that
way alone decides what is an error.
"""

from typing import Any

from graphql import GraphQLString

from app.schema.execution.plan import Builder, Field, Fields, LeafShape


def make_builder(fields: Fields) -> Builder:
    """Its source holds only names: the schema's own, and keys that the parser has accepted."""
    scope: dict[str, Any] = {}
    lines: list[str] = []
    given = [f"v{at}" for at, field in enumerate(fields) if not field.is_stored_leaf]
    for at, field in enumerate(fields):
        if field.is_stored_leaf:
            assert isinstance(field.shape, LeafShape)
            scope[f"serialize{at}"] = field.shape.serialize_quickly
            lines += _reading(field, field.shape, at)
    pairs = ", ".join(f"{field.key!r}: v{at}" for at, field in enumerate(fields))
    source = [
        "def build(parents, columns):",
        " rows, characters = [], 0",
        f" for parent, {', '.join(given)} in zip(parents, *columns):"
        if given
        else " for parent in parents:",
        *(f"  {line}" for line in lines),
        f"  rows.append({{{pairs}}})",
        " return rows, characters",
    ]
    exec("\n".join(source), scope)
    build: Builder = scope["build"]
    return build


def _reading(field: Field, shape: LeafShape, at: int) -> list[str]:
    value = f"v{at}"
    stored = f"parent.{field.attribute}" if field.attribute else repr(field.parent_type.name)
    lines = [f"{value} = {stored}", f"if {value} is not None:"]
    if shape.type is GraphQLString:
        lines.append(f" if type({value}) is not str: {value} = serialize{at}({value})")
        lines.append(f" characters += len({value})")
    else:
        lines.append(f" {value} = serialize{at}({value})")
    return [*lines, f"if {value} is None: raise ValueError"] if shape.required else lines
