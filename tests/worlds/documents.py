"""A document for any root field, which selects every field below it."""

import json
import re
from functools import cache

from graphql import (
    get_named_type,
    get_nullable_type,
    is_abstract_type,
    is_enum_type,
    is_leaf_type,
    is_list_type,
    is_required_argument,
)

from tests.support.market import NEVER_EXISTED
from tests.worlds.arguments import Arguments

PAGING = ("first", "after")
# A document serves every world, so it takes ids through variables only.
_WITHOUT_IDS = Arguments(None)


def nested_ids(text):
    """The variables through which a document's nested fields take ids, with field and argument."""
    return dict.fromkeys(re.findall(r"\$(id_([^_]+)_(\w+)):", text))


def cursor_variable(field_name):
    return f"after_{field_name}"


@cache
def _records(schema):
    """The types that a root field looks up or lists. Any other is a part of one of these."""
    found = set()
    for field in schema.query_type.fields.values():
        kind = get_named_type(field.type)
        fields = getattr(kind, "fields", {})
        if "nodes" in fields:
            found.add(get_named_type(fields["nodes"].type))
        elif "id" in fields:
            found.add(kind)
    return found


def _literal(value, kind):
    kind = get_nullable_type(kind)
    if is_list_type(kind):
        return f"[{', '.join(_literal(each, kind.of_type) for each in value)}]"
    if isinstance(value, dict):
        parts = (f"{key}: {_literal(each, kind.fields[key].type)}" for key, each in value.items())
        return f"{{{', '.join(parts)}}}"
    return value if is_enum_type(kind) else json.dumps(value, default=str)


class _Writer:
    def __init__(self, schema, nested_rows):
        self.schema, self.nested_rows = schema, nested_rows
        self.variables, self.fragments = {}, {}
        self._in_record, self._spelled_out = None, set()

    def selection(self, kind, depth, above=()):
        if is_leaf_type(kind):
            return ""
        if is_abstract_type(kind):
            # Once in each record, or the document would pass the server's limit on selections.
            place = (kind, self._in_record)
            if place in self._spelled_out:
                shared = getattr(kind, "fields", {}).items()
                return f"{{ __typename {' '.join(key for key, f in shared if _is_plain(f))} }}"
            self._spelled_out.add(place)
            each = self.schema.get_possible_types(kind)
            # Members may give one name different types, so each answers under its own.
            parts = [self._spread(one, depth, above, f"{one.name}_") for one in each]
            return f"{{ __typename {' '.join(parts)} }}"
        is_record = kind in _records(self.schema)
        if kind in above or (is_record and depth == 0):
            leaves = [name for name, field in kind.fields.items() if _is_plain(field)]
            return f"{{ {'id' if 'id' in leaves else ' '.join(leaves)} }}"
        outer = self._in_record
        self._in_record = object() if is_record else outer
        spread = self._spread(kind, depth - is_record, above)
        self._in_record = outer
        return f"{{ {spread} }}"

    def _spread(self, kind, depth, above, prefix=""):
        # Every value of a nested argument is tried by a look-up and by the deepest reading.
        in_all_ways = not above or (depth > 0 and _records(self.schema).isdisjoint(above))
        parts = []
        for name, field in kind.fields.items():
            # `nodes` has already read the rows that `edges` would.
            below = self.selection(
                get_named_type(field.type), 0 if name == "edges" else depth, (*above, kind)
            )
            for at, given in enumerate(self._calls(name, field)[: None if in_all_ways else 1]):
                clashes = prefix and self._is_ambiguous(kind, name)
                alias = f"{prefix}{name}_{at}: " if at or clashes else ""
                parts.append(f"{alias}{name}{given and f'({given})'} {below}")
        text = f"on {kind.name} {{ {' '.join(parts)} }}"
        return f"...{self.fragments.setdefault(text, f'f{len(self.fragments)}')}"

    def _is_ambiguous(self, kind, name):
        own = str(kind.fields[name].type)
        return not own.endswith("!") and any(
            str(other.fields[name].type) != own
            for other in self.schema.type_map.values()
            if getattr(other, "interfaces", None) == kind.interfaces and name in other.fields
        )

    def _calls(self, name, field):
        """The required arguments alone, and then each value of each argument."""
        base, options = {}, []
        for key, argument in field.args.items():
            if key == "first":
                base[key] = self.nested_rows
            elif key == "after":
                base[key] = self.cursor(name)
            elif str(argument.type).rstrip("!") == "ID":
                self.variables[f"id_{name}_{key}"] = f'ID! = "{NEVER_EXISTED}"'
                base[key] = f"$id_{name}_{key}"
            else:
                values = _WITHOUT_IDS.values(argument.type, name, key)
                literals = [_literal(value, argument.type) for value in values]
                options += [{key: literal} for literal in literals]
                if is_required_argument(argument):
                    base[key] = literals[0]
        calls = (base | option for option in ({}, *options))
        return list(dict.fromkeys(", ".join(f"{k}: {v}" for k, v in c.items()) for c in calls))

    def cursor(self, name):
        self.variables[cursor_variable(name)] = "String"
        return f"${cursor_variable(name)}"


def _is_plain(field):
    needs_arguments = any(map(is_required_argument, field.args.values()))
    return is_leaf_type(get_named_type(field.type)) and not needs_arguments


@cache
def root_fields(schema):
    """Each root field's name, with its kind of operation and its definition."""
    return {
        name: (keyword, field)
        for keyword in ("query", "subscription", "mutation")
        for name, field in getattr(schema, f"{keyword}_type").fields.items()
    }


@cache
def document(schema, name, depth, nested_rows):
    """Reads `depth` levels of records in full, and the next by id. Arguments are variables."""
    keyword, field = root_fields(schema)[name]
    writer, passed = _Writer(schema, nested_rows), []
    for key, argument in field.args.items():
        if key == "after":
            passed.append(f"after: {writer.cursor(name)}")
        else:
            required = is_required_argument(argument)
            writer.variables[key] = argument.type if required else get_nullable_type(argument.type)
            passed.append(f"{key}: ${key}")
    selection = writer.selection(get_named_type(field.type), depth)
    declared = ", ".join(f"${key}: {kind}" for key, kind in writer.variables.items())
    passed = ", ".join(passed)
    fragments = " ".join(f"fragment {key} {text}" for text, key in writer.fragments.items())
    return (
        f"{keyword}{declared and f'({declared})'} "
        f"{{ {name}{passed and f'({passed})'} {selection} }} {fragments}"
    )
