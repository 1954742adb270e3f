"""Values as arrays of unsigned numbers, in which 0 is empty and the order is SQL's."""

from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Sequence
from datetime import date, datetime, timedelta
from decimal import Decimal
from itertools import chain, count
from typing import Any
from uuid import UUID

import numpy as np
from asyncpg.pgproto import pgproto
from numpy.typing import NDArray

from app.domain.calendar import NEVER
from app.domain.money import decimals_of
from app.services.reads.index import beginnings

Array = NDArray[Any]
# Arrays of one length, by field. But "ties" has those of all rows end to end, by "tie_counts".
Block = dict[str, Array]

# Ids and the beginnings of names, which compare as their bytes do.
BYTES = np.dtype("S16")
WORDS = ("profile_type", "position", "nationalities", "foot", "club_country", "competition_id")
FEW_IDS = 100
_MICROSECOND = timedelta(microseconds=1)
_DECIMALS, _CURRENCY_BASE = 4, 36
CURRENCY_NUMBERS = _CURRENCY_BASE**3
_AS_NUMBER: dict[type, Callable[[Any], int]] = {
    # A birth date after the day in question makes an age negative.
    int: lambda number: number + 10_000,
    date: date.toordinal,
    datetime: lambda instant: (instant - NEVER) // _MICROSECOND + 2**62,
    Decimal: lambda amount: int(amount.scaleb(_DECIMALS)) + 1,
    str: lambda currency: int(currency, _CURRENCY_BASE),
}


def number_of(value: Any) -> int:
    return _AS_NUMBER[type(value)](value)


def amounts_of(numbers: list[int], currency: str | None) -> list[Decimal | None]:
    """Written with the currency's own decimals."""
    decimals = decimals_of(currency or "")
    unit = 10 ** (_DECIMALS - decimals)
    return [Decimal((each - 1) // unit).scaleb(-decimals) if each else None for each in numbers]


def currency_of(number: int) -> str | None:
    return np.base_repr(number, _CURRENCY_BASE) if number else None


def unpack(ids: bytes) -> Array:
    return np.frombuffer(ids, BYTES)


def _first_half(ids: Array) -> Array:
    return ids.view(">u8")[::2].astype(np.uint64)


def in_order(ids: Array) -> Array:
    # Sorting bytes is slow unless they are nearly in order, as they are by their first half.
    return np.sort(ids[_first_half(ids).argsort()], kind="stable")


def distinct(ids: Array) -> Array:
    """In order. `np.unique` would import another megabyte of NumPy."""
    ids = in_order(ids)
    return np.delete(ids, np.flatnonzero(ids[1:] == ids[:-1]))


def as_uuids(ids: Array) -> list[UUID]:
    packed, size = ids.tobytes(), BYTES.itemsize
    # The driver's subclass, which its rows also hold, is made in C.
    return [pgproto.UUID(packed[at : at + size]) for at in range(0, len(packed), size)]


def narrow(numbers: Sequence[int]) -> Array:
    wide = np.array(numbers, np.uint64)
    return wide.astype(np.min_scalar_type(wide.max(initial=0)))


class Vocabulary(dict[Any, int]):
    """Numbers a field's values as it meets them. A value is a word, or a tuple of words."""

    def __init__(self) -> None:
        super().__init__({None: 0})
        self.numbers_with: defaultdict[Any, list[int]] = defaultdict(list)

    def __missing__(self, value: Any) -> int:
        number = self[value] = len(self)
        for word in value if isinstance(value, tuple) else [value]:
            self.numbers_with[word].append(number)
        return number


class Encoder:
    def __init__(self) -> None:
        self.vocabularies = {name: Vocabulary() for name in WORDS}
        self.parties: defaultdict[UUID | None, int] = defaultdict(count(1).__next__, {None: 0})

    def block(self, names: Iterable[str], rows: Sequence[tuple[Any, ...]]) -> Block:
        columns = zip(*rows, strict=True)
        values = {name: next(columns, ()) for name in names}
        block = {name: self.column(name, each) for name, each in values.items()}
        if "ties" in values:
            block["tie_counts"] = narrow([len(each or ()) for each in values["ties"]])
        return block

    def column(self, name: str, values: Sequence[Any]) -> Array:
        if name in ("id", "person"):
            return unpack(b"".join([id.bytes for id in values]))
        if name == "sort_name":
            return np.array([text.encode() for text in values], BYTES)
        if name == "beginnings":
            return np.array(list(map(beginnings.encode, values)), beginnings.DTYPE)
        if name in WORDS:
            return narrow(list(map(self.vocabularies[name].__getitem__, values)))
        if name == "ties":
            return narrow([self.parties[id] for id in chain.from_iterable(filter(None, values))])
        if name == "holder":
            return narrow(list(map(self.parties.__getitem__, values)))
        if name.startswith("withheld"):
            return narrow(values)
        # Most values recur.
        numbers = {value: 0 if value is None else number_of(value) for value in set(values)}
        return narrow(list(map(numbers.__getitem__, values)))


def _runs(starts: Array, counts: Array) -> Array:
    """So many numbers from each start on."""
    runs: Array = np.arange(counts.sum()) + (starts + counts - counts.cumsum()).repeat(counts)
    return runs


def places_of(people: Array, block: Block) -> Array:
    """Of the rows about these people, who are in order, as the block's are."""
    held = block["person"]
    if not (len(held) and len(people)):
        return np.empty(0, np.intp)
    near = people[people.searchsorted(held[0]) : people.searchsorted(held[-1], "right")]
    # Numbers are searched several times as fast as bytes, but making them takes a while.
    keys, sought = (held, near) if len(near) < FEW_IDS else map(_first_half, (held, near))
    starts = keys.searchsorted(sought)
    counts = keys.searchsorted(sought, "right") - starts
    places = _runs(starts, counts)
    return places.compress(held[places] == near.repeat(counts))


def _gathered(names: Collection[str], column: Callable[[str], Array], places: Array) -> Block:
    """A column at a time, so that no whole block is copied on the way."""
    rows = {name: column(name)[places] for name in names if name != "ties"}
    if "ties" in names:
        counts = column("tie_counts").astype(np.intp)
        rows["ties"] = column("ties")[_runs((counts.cumsum() - counts)[places], counts[places])]
    return rows


def joined(blocks: Sequence[Block]) -> Block:
    """One block, in the order of its people."""

    def whole(name: str) -> Array:
        return np.concatenate([block[name] for block in blocks])

    return _gathered(blocks[0], whole, whole("person").argsort(kind="stable"))


def shared(block: Block) -> Block:
    """With one copy of equal columns, such as a person's id, or the bits of two onlookers."""
    copies: Block = {}
    for name, column in block.items():
        alike = (each for each in copies.values() if each.dtype == column.dtype)
        copies[name] = next((each for each in alike if _are_equal(each, column)), column)
    return copies


def _are_equal(one: Array, other: Array) -> bool:
    # Nearly all that differ do so at once.
    return one[:64].tobytes() == other[:64].tobytes() and one.tobytes() == other.tobytes()


def about(people: Array, block: Block) -> Block:
    return _gathered(block, block.__getitem__, places_of(people, block))


def without(people: Array, block: Block) -> Block:
    others = np.delete(np.arange(len(block["person"])), places_of(people, block))
    return _gathered(block, block.__getitem__, others)
