"""Declaring root fields. Every argument passes the same checks before a resolver sees it."""

from collections.abc import Awaitable, Callable, Iterable
from dataclasses import is_dataclass
from functools import wraps
from types import ModuleType
from typing import Any, overload
from uuid import UUID

import strawberry
from strawberry.types.field import StrawberryField
from strawberry.types.maybe import Some
from strawberry.utils.str_converters import to_camel_case

from app.domain.inputs import check_value
from app.domain.refusals import Refusal
from app.schema.execution import ON_REFUSAL
from app.schema.fields import described
from app.services.changes import mutate
from app.services.outcomes import Outcome

Resolver = Callable[..., Awaitable[Any]]
Declare = Callable[[Resolver], StrawberryField]

_ROOT = "root"
_NO_SUCH_ID = UUID(int=(1 << 128) - 1)


@overload
def key(id: str) -> UUID: ...
@overload
def key(id: None) -> None: ...
def key(id: str | None) -> UUID | None:
    """A malformed id is one that never existed."""
    try:
        return None if id is None else UUID(id)
    except ValueError:
        return _NO_SUCH_ID


def _check(value: Any, *path: str) -> None:
    check_value(value, *path)
    if isinstance(value, Some):
        _check(value.value, *path)
    elif isinstance(value, list):
        for index, item in enumerate(value):
            _check(item, *path, str(index))
    elif isinstance(value, dict):
        for name, item in value.items():
            if item is not None and name != "info":
                _check(item, *path, to_camel_case(name))
    elif is_dataclass(value):
        _check(vars(value), *path)


def _refused(refusal: Refusal) -> Outcome:
    return Outcome(None, refusal.deal_id, refusal.offer_id, errors=[refusal])


def _declare(root: str, returns: Any, *, has_payload: bool) -> Declare:
    def declare(resolver: Resolver) -> StrawberryField:
        name = to_camel_case(resolver.__name__)

        @wraps(resolver)
        async def checked(**arguments: Any) -> Any:
            async def resolve() -> Any:
                _check(arguments)
                return await resolver(**arguments)

            if root == "Query":
                return await resolve()
            given = dict(arguments)
            return await mutate(given.pop("info").context, name, given, resolve)

        metadata = {_ROOT: root, ON_REFUSAL: _refused if has_payload else None}
        return strawberry.field(
            checked, description=described(resolver), graphql_type=returns, metadata=metadata
        )

    return declare


def query(returns: Any) -> Declare:
    return _declare("Query", returns, has_payload=False)


def preview(payload: type) -> Declare:
    """A query that answers as a mutation would, with refusals in its payload."""
    return _declare("Query", payload, has_payload=True)


def mutation(payload: type) -> Declare:
    return _declare("Mutation", payload, has_payload=True)


def root_fields(root: str, modules: Iterable[ModuleType]) -> list[StrawberryField]:
    return [
        field
        for module in modules
        for field in vars(module).values()
        if isinstance(field, StrawberryField) and field.metadata[_ROOT] == root
    ]
