"""What a sender takes on. It holds a lease and no lock, so sending needs no connection."""

from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Protocol
from uuid import UUID

from sqlalchemy import bindparam

from app.db.tables import Instant
from app.domain.mails import Written

MAX_ATTEMPTS = 12
SEND_SECONDS = 60
# Longer than any try, so that only a dead server's work is taken over.
LEASE = timedelta(seconds=2 * SEND_SECONDS)
LEASED_UNTIL = bindparam("lease_ends", type_=Instant)


def retry_at(now: datetime, attempts: int) -> datetime:
    return now + timedelta(minutes=2 ** (attempts - 1))


@dataclass(frozen=True, slots=True)
class Envelope:
    # The same on every try, so that a mailbox can drop a second copy.
    id: UUID
    address: str
    written: Written


class Parcel(Protocol):
    name: str
    # This one included.
    attempts: int

    async def write(self) -> Envelope | None:
        """None if there is nothing to send."""

    async def done(self) -> None: ...

    async def put_off(self) -> None: ...

    async def give_up(self) -> None: ...
