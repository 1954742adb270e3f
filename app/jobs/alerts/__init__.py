"""Telling those whom a new listing or need matches, and clubs of the people they watch.

Everything is judged as any member club sees it, so an alert rests on nothing that is withheld.
"""

from collections.abc import Awaitable, Callable
from uuid import UUID

from app.db.database import Transaction
from app.db.log import write_events
from app.domain.events import Event, Stream
from app.jobs.alerts.listings import of_new_listings
from app.jobs.alerts.needs import of_new_need
from app.jobs.alerts.windows import of_opened_windows
from app.policies.audiences import ANY_CLUB
from app.services.platform import Platform
from app.services.sessions import Caller, Session


async def send_alerts(platform: Platform) -> None:
    while await _send(platform, of_new_listings) | await _send(platform, of_new_need):
        pass


async def tell_of_free_windows(platform: Platform) -> None:
    while await _send(platform, of_opened_windows):
        pass


async def _send(
    platform: Platform, take_batch: Callable[[Session], Awaitable[list[Event] | None]]
) -> bool:
    """A batch is taken and told in one transaction. It is None when nothing waits."""

    async def work(tx: Transaction) -> set[UUID] | None:
        session = Session(platform, Caller(), platform.clock(), ANY_CLUB).within(tx)
        events = await take_batch(session)
        if events is None:
            return None
        return await write_events(tx, events, None, session.now, Stream.MARKET)

    told = await platform.db.transact(work)
    platform.hub.wake(told or ())
    return told is not None
