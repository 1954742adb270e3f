"""What an answer uses of the rows that it is made from, so that a read can fetch no more."""

from dataclasses import fields
from functools import lru_cache
from inspect import getattr_static
from typing import Any

# Paths of attributes, such as "nodes.asking.amount". A path that ends in ANY may use anything.
Selection = frozenset[str]
ANY = "*"
EVERYTHING: Selection = frozenset({ANY})


@lru_cache(1024)
def below(selection: Selection, *places: str) -> Selection:
    """What is used of the objects at any of those paths."""
    found = set()
    for path in selection:
        for place in places:
            if path.startswith(f"{place}."):
                found.add(path.removeprefix(f"{place}."))
            elif path.endswith(ANY) and place.startswith(path.removesuffix(ANY)):
                return EVERYTHING
    return frozenset(found)


def fields_used(row_class: Any, selection: Selection) -> set[str]:
    """A property or a method uses each of the class's attributes that its code names."""
    names = {field.name for field in fields(row_class)}
    if ANY in selection:
        return names
    pending, used = {path.partition(".")[0] for path in selection}, set()
    while pending:
        used.add(name := pending.pop())
        member = getattr_static(row_class, name, None)
        if code := getattr(getattr(member, "fget", member), "__code__", None):
            pending |= _names_in(code) - used
    return used & names


def _names_in(code: Any) -> set[str]:
    inner = (each for each in code.co_consts if hasattr(each, "co_names"))
    return set(code.co_names).union(*map(_names_in, inner))
