"""Queries that read every field of the schema, so that a new field is covered as it is added."""

from graphql import get_named_type, is_leaf_type, is_required_argument

from tests.support.client import SERVED

_DEPTH = 2
_ARGUMENTS = {"first": "first: 5", "audience": "audience: COUNTERPARTY"}


def _selection(kind, depth):
    parts = ["__typename"]
    for name, field in kind.fields.items():
        below = get_named_type(field.type)
        if is_leaf_type(below):
            parts.append(name)
        elif name != "edges" and depth > 0:
            free = name in ("nodes", "pageInfo") or below.name == "Money"
            given = ", ".join(_ARGUMENTS[key] for key in field.args if key in _ARGUMENTS)
            parts.append(f"{name}{given and f'({given})'} {_selection(below, depth - (not free))}")
    return f"{{ {' '.join(parts)} }}"


def probes(rows=12, **ids):
    """`ids` gives, for each root field that takes an id, the ids to ask for."""
    for name, field in SERVED.query_type.fields.items():
        kind = get_named_type(field.type)
        selection = "" if is_leaf_type(kind) else _selection(kind, _DEPTH)
        required = [key for key, argument in field.args.items() if is_required_argument(argument)]
        if required == ["id"]:
            yield from (f'{{ {name}(id: "{id}") {selection} }}' for id in ids[name])
        elif not required:
            page = f"(first: {rows})" if "first" in field.args else ""
            yield f"{{ {name}{page} {selection} }}"
