"""The first letters of a name's words. PostgreSQL would read a row for each name that has them."""

from collections.abc import Iterable

import numpy as np
from numpy.typing import NDArray

from app.domain.names import LETTERS, beginnings, words_of

# A name has so many slots of four bytes, with one byte to a letter.
_SLOTS, _SLOT = 6, np.dtype("<u4")
DTYPE = np.dtype((np.bytes_, _SLOTS * _SLOT.itemsize))
_AS_BYTE = str.maketrans({letter: number for number, letter in enumerate(LETTERS, 1)})
_TOO_MANY = b"\xff"


def _bytes(letters: str) -> bytes:
    return letters.translate(_AS_BYTE).encode("latin-1")


def encode(names: Iterable[str | None]) -> bytes:
    every = {each for name in names if name for each in beginnings(words_of(name))}
    if len(every) > _SLOTS:
        return _TOO_MANY
    return _bytes("".join([each.ljust(_SLOT.itemsize, "\0") for each in every]))


def with_letters(column: NDArray[np.bytes_], letters: str) -> NDArray[np.intp]:
    """The places of the names that have a word with this beginning, some of them repeated."""
    mask, start = 256 ** len(letters) - 1, int.from_bytes(_bytes(letters), "little")
    return np.flatnonzero(column.view(_SLOT) & mask == start) // _SLOTS


def unknown(column: NDArray[np.bytes_]) -> NDArray[np.intp]:
    """The places of the names whose beginnings are too many to hold."""
    return np.flatnonzero(column.view(np.uint8)[:: DTYPE.itemsize] == ord(_TOO_MANY))
