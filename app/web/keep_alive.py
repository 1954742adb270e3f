"""Keep-alives, for both kinds of long connection."""

import asyncio
from collections.abc import Awaitable, Callable

KEEP_ALIVE_SECONDS = 15.0


class KeepAlive:
    """Calls `send` at intervals while it is entered. A timer weighs far less than a task."""

    __slots__ = ("_pending", "_send")
    _pending: asyncio.TimerHandle | asyncio.Task[None]

    def __init__(self, send: Callable[[], Awaitable[None]]) -> None:
        self._send = send

    def __enter__(self) -> None:
        self._pending = asyncio.get_running_loop().call_later(KEEP_ALIVE_SECONDS, self._begin)

    def __exit__(self, *raised: object) -> None:
        self._pending.cancel()
        del self._pending

    def _begin(self) -> None:
        self._pending = asyncio.create_task(self._beat())

    async def _beat(self) -> None:
        await self._send()
        self.__enter__()
