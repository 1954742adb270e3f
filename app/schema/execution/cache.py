"""A cache bounded by the size of what it holds, since clients choose that size."""

from collections import OrderedDict
from typing import Generic, TypeVar

Key = TypeVar("Key")
Value = TypeVar("Value")


class WeightedCache(Generic[Key, Value]):
    """Drops the least recently used entries once their weights add up to more than `capacity`."""

    def __init__(self, capacity: int) -> None:
        self._entries: OrderedDict[Key, tuple[Value, int]] = OrderedDict()
        self._room = capacity

    def get(self, key: Key) -> Value | None:
        entry = self._entries.get(key)
        if entry is None:
            return None
        self._entries.move_to_end(key)
        return entry[0]

    def add(self, key: Key, value: Value, weight: int) -> None:
        """Store a value under a key that `get` did not find."""
        self._entries[key] = (value, weight)
        self._room -= weight
        while self._room < 0:
            _, (_, freed) = self._entries.popitem(last=False)
            self._room += freed
