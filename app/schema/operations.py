"""Declaring root fields."""

from collections.abc import Awaitable, Callable, Iterable
from functools import partial, wraps
from types import ModuleType
from typing import Any, overload
from uuid import UUID

import strawberry
from strawberry.types.field import StrawberryField
from strawberry.utils.str_converters import to_camel_case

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


def _refused(refusal: Refusal) -> Outcome:
    return Outcome(None, refusal.deal_id, refusal.offer_id, errors=[refusal])


def _declare(root: str, returns: Any, *, has_payload: bool) -> Declare:
    def declare(resolver: Resolver) -> StrawberryField:
        name = to_camel_case(resolver.__name__)

        @wraps(resolver)
        async def mutating(**arguments: Any) -> Any:
            given = dict(arguments)
            return await mutate(
                given.pop("info").context, name, given, partial(resolver, **arguments)
            )

        metadata = {_ROOT: root, ON_REFUSAL: _refused if has_payload else None}
        return strawberry.field(
            mutating if root == "Mutation" else resolver,
            description=described(resolver),
            graphql_type=returns,
            metadata=metadata,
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
