"""Keyset pages of a short list that was ranked outside the database."""

from collections.abc import Callable, Iterable
from heapq import nsmallest
from operator import itemgetter
from typing import Any
from uuid import UUID

from app.db.statements import Row
from app.services.reads import cursors
from app.services.reads.paging import Page, PageRequest


def start_of(request: PageRequest, order: str, kinds: tuple[type, ...]) -> tuple[Any, ...] | None:
    if request.after is None:
        return None
    start = cursors.decode(request.after, order, kinds)
    if None in start:
        raise cursors.bad_cursor()
    return start


def page_of(
    rows: Iterable[Row],
    key: Callable[[Row], tuple[Any, ...]],
    kinds: tuple[type, ...],
    order: str,
    request: PageRequest,
    total: int | None = None,
) -> Page[Row]:
    """`total` is the list's length, if `rows` are only those near this page."""
    keyed = following = [(key(row), row) for row in rows]
    if start := start_of(request, order, kinds):
        following = [each for each in keyed if each[0] > start]
    kept = nsmallest(request.size, following, itemgetter(0))

    async def count() -> dict[UUID | None, int]:
        return {None: len(keyed) if total is None else total}

    return Page(
        nodes=[row for _, row in kept],
        order=order,
        keys=[keys for keys, _ in kept],
        has_next_page=len(following) > len(kept),
        has_previous_page=request.after is not None,
        count=count,
    )
