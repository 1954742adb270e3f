"""Delivering the outbox and the digests, by SMTP or to a maildir."""

import asyncio
import logging

from aiosmtplib import SMTPException

from app.jobs.mail.digests import take_digest
from app.jobs.mail.outbox import take_mail
from app.jobs.mail.parcels import MAX_ATTEMPTS, SEND_SECONDS, Parcel
from app.jobs.mail.posting import Mailer, Post
from app.services.platform import Platform

__all__ = ["Mailer", "deliver_mail"]

_SENDERS = 4
_LOOK_AGAIN_SECONDS = 1
_log = logging.getLogger(__name__)


async def deliver_mail(platform: Platform, mailer: Mailer) -> None:
    """Until nothing is due. While one sender waits for a slow answer, others take what comes."""
    busy: set[asyncio.Task[None]] = set()
    try:
        while True:
            while len(busy) < _SENDERS and (parcel := await _take(platform)):
                busy.add(asyncio.create_task(_send_from(platform, mailer, parcel)))
            if not busy:
                return
            done, busy = await asyncio.wait(busy, timeout=_LOOK_AGAIN_SECONDS)
            await asyncio.gather(*done)
    finally:
        for sender in busy:
            sender.cancel()
        await asyncio.gather(*busy, return_exceptions=True)


async def _take(platform: Platform) -> Parcel | None:
    """Someone waits for a reset or an invitation, and nobody for a digest."""
    return await take_mail(platform) or await take_digest(platform)


async def _send_from(platform: Platform, mailer: Mailer, parcel: Parcel | None) -> None:
    async with Post(mailer) as post:
        while parcel:
            await _send(post, parcel)
            parcel = await _take(platform)


async def _send(post: Post, parcel: Parcel) -> None:
    try:
        async with asyncio.timeout(SEND_SECONDS):
            if envelope := await parcel.write():
                await post.send(envelope)
    except Exception as error:
        post.hang_up()
        # The words of any other error might quote the email.
        why = str(error) if isinstance(error, SMTPException | OSError) else ""
        tries = f"try {parcel.attempts} of {MAX_ATTEMPTS}"
        _log.warning("%s failed, %s: %s %s", parcel.name, tries, type(error).__name__, why)
        await (parcel.put_off() if parcel.attempts < MAX_ATTEMPTS else parcel.give_up())
    else:
        await parcel.done()
