"""Digests."""

from app.domain.digests import DigestInterval
from app.schema.fields import Info
from app.schema.operations import mutation, query
from app.schema.types.digests import Digest, DigestPayload
from app.services import digests
from app.services.outcomes import Outcome
from app.services.reads.digests import next_digest


@query(Digest)
async def digest(info: Info) -> object:
    """What your seat's next digest holds so far. Reading it changes nothing."""
    return await next_digest(info.context)


@mutation(DigestPayload)
async def digest_set(info: Info, interval: DigestInterval | None = None) -> Outcome:
    """Emails your seat a digest at this interval from now, unless it is empty. Null stops it."""
    return await digests.set_interval(info.context, interval)


@mutation(DigestPayload)
async def digest_send(info: Info) -> Outcome:
    """Emails your seat its digest now, unless it is empty. An interval then counts from now."""
    return await digests.send_now(info.context)
