"""The ways to declare a type and its fields. Parents are rows from the services."""

from collections.abc import Awaitable, Callable, Sequence
from functools import cache
from inspect import cleandoc, signature
from operator import attrgetter
from typing import Any, TypeVar, dataclass_transform

import strawberry

from app.db.selections import ANY, EVERYTHING, Selection
from app.schema.execution import BATCH, SEARCHES, SHORTCUT, USES, Shortcut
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


def searching(field: Any) -> Any:
    """For a field that costs a pass over the market, however small its answer."""
    field.metadata = {**field.metadata, SEARCHES: True}
    return field


def selected(info: Info) -> Selection:
    """What the operation uses of this field's value. graphql-core's own executor does not say."""
    selection: Selection = getattr(info._raw_info, "selection", EVERYTHING)
    return selection


def asked_page(info: Info, first: int | None, after: str | None) -> PageRequest:
    """For a field whose value is the page, which then holds only what the answer uses."""
    return PageRequest(first, after, selected(info))


def _with_shortcut(
    description: str, resolver: Callable[..., Any], shortcut: Shortcut, uses: Sequence[str]
) -> Any:
    metadata = {BATCH: True, SHORTCUT: shortcut, USES: tuple(uses)}
    return strawberry.field(resolver=resolver, description=description, metadata=metadata)


def computed(description: str, of_parent: Callable[[Any], Any]) -> Any:
    return _at_hand(description, lambda parent, _: of_parent(parent), [ANY])


def at_now(description: str, method: str) -> Any:
    """What the parent's method of that name says of the present moment."""
    return _at_hand(description, lambda row, session: getattr(row, method)(session.now), [method])


def _at_hand(description: str, of_one: Callable[[Any, Session], Any], uses: Sequence[str]) -> Any:
    def read(parents: list[Any], session: Session, _: Selection = EVERYTHING) -> list[Any]:
        return [of_one(parent, session) for parent in parents]

    def resolve(root: Any, info: Info) -> Any:
        return read(root, info.context)

    return _with_shortcut(description, resolve, Shortcut(read, of_one=of_one), uses)


def batched(
    description: str,
    read: Reader,
    by: str | None = None,
    *,
    uses: Sequence[str] = (ANY,),
    joinable: bool = False,
) -> Any:
    """Read once for all parents: from their attribute `by`, or from the parents themselves.

    A reader that has a parameter `selection` is told what is used of its results.
    A `joinable` field is also a `Relation` of its name, which the parents' own read may bring.
    """

    async def resolve(root: Any, info: Info) -> Any:
        keys = [getattr(parent, by) for parent in root] if by else root
        return await _selective(read)(keys, info.context, selected(info))

    shortcut = Shortcut(_selective(read), attrgetter(by) if by else None, is_joinable=joinable)
    return _with_shortcut(description, resolve, shortcut, [by] if by else uses)


@cache
def _selective(read: Any) -> Callable[[list[Any], Session, Selection], Any]:
    if "selection" in signature(read).parameters:
        return lambda keys, session, selection: read(session, keys, selection=selection)
    return lambda keys, session, _: read(session, keys)


def paged(
    description: str,
    read: Callable[[Session, list[Any], PageRequest], Awaitable[Sequence[Any]]],
) -> Any:
    async def resolve(
        root: Any, info: Info, first: int | None = None, after: str | None = None
    ) -> Any:
        return await read(info.context, root, asked_page(info, first, after))

    return batch_field(description, resolve)


def of_session(description: str, read: Callable[[Session], Awaitable[Any]]) -> Any:
    """The same for every parent, because it is about the viewer."""

    async def resolve(root: Any, info: Info) -> Any:
        return [await read(info.context)] * len(root)

    return batch_field(description, resolve)
