"""Tells other servers which parties have new events. A hint that is lost costs only time."""

import asyncio
import logging
import secrets
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import Any
from uuid import UUID

import asyncpg

from app.db.database import Database
from app.db.pool import CONNECT_SECONDS
from app.errors import DatabaseUnavailable

LISTENER_NAME = "mercato-listener"

_CHANNEL = "mercato_events"
# A payload has fewer than 8,000 bytes.
_PARTIES_IN_A_HINT = 200
# NOTIFY takes a lock on the whole cluster, so a busy server sends many parties at a time.
_GATHER_SECONDS = 0.01
_RECONNECT_SECONDS = 0.5
_PING_SECONDS = 10
_log = logging.getLogger(__name__)


class Hints:
    def __init__(self, db: Database, on_hint: Callable[[Iterable[UUID]], None]) -> None:
        self._db, self._on_hint = db, on_hint
        self._sender = secrets.token_hex(8)
        self._unsent: set[UUID] = set()
        self._has_unsent = asyncio.Event()

    def send(self, parties: Iterable[UUID]) -> None:
        """For after a commit. It does not wait."""
        self._unsent.update(parties)
        if self._unsent:
            self._has_unsent.set()

    async def send_forever(self) -> None:
        while True:
            await self._has_unsent.wait()
            self._has_unsent.clear()
            parties, self._unsent = [party.hex for party in self._unsent], set()
            payloads = [
                " ".join([self._sender, *parties[at : at + _PARTIES_IN_A_HINT]])
                for at in range(0, len(parties), _PARTIES_IN_A_HINT)
            ]
            try:
                with suppress(DatabaseUnavailable):
                    await self._db.notify(_CHANNEL, payloads)
            except Exception as error:
                _log.warning("Other servers could not be told of new events: %r", error)
            await asyncio.sleep(_GATHER_SECONDS)

    async def listen_forever(self) -> None:
        has_complained = False
        while self._db.direct_url:
            try:
                await self._listen(self._db.direct_url)
                has_complained = False
            except Exception as error:
                if not has_complained:
                    _log.warning(
                        "Cannot listen for other servers (%s), so their events come more slowly.",
                        type(error).__name__,
                    )
                has_complained = True
            await asyncio.sleep(_RECONNECT_SECONDS)

    async def _listen(self, url: str) -> None:
        """Until the connection is lost."""
        lost = asyncio.Event()
        connection = await asyncpg.connect(
            url, timeout=CONNECT_SECONDS, server_settings={"application_name": LISTENER_NAME}
        )
        try:
            connection.add_termination_listener(lambda _: lost.set())
            async with asyncio.timeout(CONNECT_SECONDS):
                await connection.add_listener(_CHANNEL, self._hear)
            while not lost.is_set():
                # A network can drop an idle connection without a word.
                async with asyncio.timeout(CONNECT_SECONDS):
                    await connection.execute("SELECT 1")
                with suppress(TimeoutError):
                    async with asyncio.timeout(_PING_SECONDS):
                        await lost.wait()
        finally:
            connection.terminate()

    def _hear(self, connection: Any, pid: int, channel: str, payload: Any) -> None:
        sender, *parties = payload.split(" ")
        if sender != self._sender:
            self._on_hint(map(UUID, parties))
