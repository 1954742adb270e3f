"""What one server process shares between its requests."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager
from datetime import UTC, datetime

from app.db.database import Database, open_database
from app.db.pool import DEFAULT_POOLING, Pooling
from app.domain.addresses import Ranges
from app.domain.rates import RateLimits, Tally
from app.services.hub import EventHub
from app.services.turns import Turns

Clock = Callable[[], datetime]


def system_clock() -> datetime:
    return datetime.now(UTC)


class Platform:
    def __init__(self, db: Database, clock: Clock, rate_limits: RateLimits | None) -> None:
        self.db, self.clock, self.hub = db, clock, EventHub(db, clock)
        self.long_work = Turns()
        # Addresses that are not public, and that the operator lets webhooks reach.
        self.webhook_ranges: Ranges = ()
        self.limit_rates(rate_limits)

    def limit_rates(self, limits: RateLimits | None) -> None:
        self.rate_limits = limits
        self.by_credential: Tally | None = None
        self.by_address: Tally | None = None
        if limits:
            self.by_credential = Tally(limits.credential, "requests with one credential")
            self.by_address = Tally(limits.anonymous, "requests without a credential")


@asynccontextmanager
async def open_platform(
    url: str,
    clock: Clock = system_clock,
    rate_limits: RateLimits | None = None,
    pooling: Pooling = DEFAULT_POOLING,
) -> AsyncIterator[Platform]:
    async with open_database(url, pooling) as db:
        platform = Platform(db, clock, rate_limits)
        waking = asyncio.create_task(platform.hub.run())
        try:
            yield platform
        finally:
            waking.cancel()
            await asyncio.wait([waking])
