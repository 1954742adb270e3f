"""Taking turns at work that holds much memory, such as reading or writing a large file."""

import asyncio
from collections.abc import AsyncIterator, Hashable
from contextlib import asynccontextmanager
from weakref import WeakValueDictionary

AT_ONCE = 2


class Turns:
    """A party has one turn at a time, so that it cannot keep all the others waiting."""

    def __init__(self) -> None:
        self._places = asyncio.Semaphore(AT_ONCE)
        self._queues: WeakValueDictionary[Hashable, asyncio.Lock] = WeakValueDictionary()

    @asynccontextmanager
    async def turn_of(self, party: Hashable) -> AsyncIterator[None]:
        queue = self._queues.setdefault(party, asyncio.Lock())
        async with queue, self._places:
            yield
