"""The ways to declare a type and its fields. Parents are rows from the services."""

from collections.abc import Awaitable, Callable, Sequence
from inspect import cleandoc
from typing import Any, TypeVar, dataclass_transform

import strawberry

from app.schema.execution import BATCH
from app.services.reads.paging import PageRequest
from app.services.sessions import Session

Info = strawberry.Info[Session, None]
Class = TypeVar("Class")
Reader = Callable[[Session, list[Any]], Awaitable[Sequence[Any]]]


def described(thing: object) -> str:
    return " ".join(cleandoc(thing.__doc__ or "").split())


def output(cls: type[Class]) -> type[Class]:
    return strawberry.type(cls, description=described(cls))


def interface(cls: type[Class]) -> type[Class]:
    return strawberry.interface(cls, description=described(cls))


@dataclass_transform(kw_only_default=True)
def input_type(cls: type[Class]) -> type[Class]:
    return strawberry.input(cls, description=described(cls))


def plain(description: str, *, name: str | None = None) -> Any:
    """The parent's attribute of this name, or a required input."""
    return strawberry.field(description=description, name=name)


def optional(description: str, default: Any = None) -> Any:
    return strawberry.field(description=description, default=default)


def batch_field(description: str, resolver: Callable[..., Any]) -> Any:
    """The resolver takes the list of all parents as `root`, and returns one answer for each."""
    return strawberry.field(resolver=resolver, description=description, metadata={BATCH: True})


def computed(description: str, of_parent: Callable[[Any], Any]) -> Any:
    def resolve(root: Any) -> Any:
        return list(map(of_parent, root))

    return batch_field(description, resolve)


def batched(description: str, read: Reader, by: str | None = None) -> Any:
    """Read once for all parents: from their attribute `by`, or from the parents themselves."""

    async def resolve(root: Any, info: Info) -> Any:
        return await read(info.context, [getattr(parent, by) for parent in root] if by else root)

    return batch_field(description, resolve)


def paged(
    description: str, read: Callable[[Session, list[Any], PageRequest], Awaitable[Sequence[Any]]]
) -> Any:
    async def resolve(
        root: Any, info: Info, first: int | None = None, after: str | None = None
    ) -> Any:
        return await read(info.context, root, PageRequest(first, after))

    return batch_field(description, resolve)


def of_session(description: str, read: Callable[[Session], Awaitable[Any]]) -> Any:
    """The same for every parent, because it is about the viewer."""

    async def resolve(root: Any, info: Info) -> Any:
        return [await read(info.context)] * len(root)

    return batch_field(description, resolve)
