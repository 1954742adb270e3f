"""A frozen dataclass's own __init__ is slow, which tells where a page makes hundreds."""

from collections.abc import Callable
from dataclasses import fields
from typing import Any, TypeVar

Frozen = TypeVar("Frozen")


def maker_of(kind: type[Frozen]) -> Callable[..., Frozen]:
    """It takes every field in order, and fills the slots directly."""
    names = [field.name for field in fields(kind)]  # type: ignore[arg-type]
    scope: dict[str, Any] = {f"set_{name}": getattr(kind, name).__set__ for name in names}
    scope |= {"new": object.__new__, "kind": kind}
    filling = [f"set_{name}(made, {name})" for name in names]
    lines = [f"def make({', '.join(names)}):", "made = new(kind)", *filling, "return made"]
    exec("\n ".join(lines), scope)
    make: Callable[..., Frozen] = scope["make"]
    return make
