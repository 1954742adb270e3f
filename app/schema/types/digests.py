"""Digests."""

from datetime import datetime

import strawberry

from app.domain.digests import DigestInterval
from app.schema.fields import of_session, output, plain
from app.schema.types.common import Payload
from app.schema.types.deals import Deal, Event
from app.services.reads.digests import next_digest

strawberry.enum(DigestInterval, description=DigestInterval.__doc__)


@output
class Digest:
    """The alerts since your seat's last digest, and the work that it owes. Each list has the
    newest 20."""

    interval: DigestInterval | None = plain("How often it is emailed. Null if only on demand.")
    next_at: datetime | None = plain("When it is next due.")
    listings: list[Event] = plain("Listings that fit your needs, and news of your shortlist.")
    needs: list[Event] = plain("Needs that fit those whom you list.")
    work_owed: list[Deal] = plain("Deals that wait for your side.")
    has_more: bool = plain("Whether a list was cut short.")
    is_empty: bool = plain("Whether it holds nothing, and so would not be sent.")


@output
class DigestPayload(Payload):
    """The answer to asking for digests."""

    digest: Digest = of_session("Your next digest.", next_digest)
