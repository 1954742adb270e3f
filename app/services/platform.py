"""What one server process shares between its requests."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from dataclasses import dataclass
from datetime import UTC, datetime

from app.db.database import Database, open_database
from app.services.hub import EventHub

Clock = Callable[[], datetime]


def system_clock() -> datetime:
    return datetime.now(UTC)


@dataclass(frozen=True)
class Platform:
    db: Database
    clock: Clock
    hub: EventHub


@asynccontextmanager
async def open_platform(url: str, clock: Clock = system_clock) -> AsyncIterator[Platform]:
    async with open_database(url) as db:
        hub = EventHub(db, clock)
        polling = asyncio.create_task(hub.poll_forever())
        try:
            yield Platform(db, clock, hub)
        finally:
            polling.cancel()
            await asyncio.wait([polling])
