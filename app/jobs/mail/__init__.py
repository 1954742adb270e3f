"""Delivering the outbox and the digests, by SMTP or to a maildir."""

import asyncio
import logging

from aiosmtplib import SMTPException, SMTPRecipientsRefused, SMTPResponseException

from app import metrics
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
        if parcel.attempts < MAX_ATTEMPTS:
            metrics.emails.labels("failed").inc()
            tries = f"try {parcel.attempts} of {MAX_ATTEMPTS}"
            _log.warning("%s failed, %s: %s", parcel.name, tries, _reason(error))
            await parcel.put_off()
        else:
            metrics.emails.labels("dropped").inc()
            _log.error("%s failed its last try and is dropped: %s", parcel.name, _reason(error))
            await parcel.give_up()
    else:
        metrics.emails.labels("sent").inc(bool(envelope))
        await parcel.done()


def _reason(error: Exception) -> str:
    """A mail server's reply may quote the address, or a link with its token."""
    if isinstance(error, SMTPRecipientsRefused):
        error = error.recipients[0]
    if isinstance(error, SMTPResponseException):
        return f"{type(error).__name__} {error.code}"
    return f"{type(error).__name__} {error if isinstance(error, SMTPException | OSError) else ''}"
