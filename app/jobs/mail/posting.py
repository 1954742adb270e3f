"""Handing emails to the mail server, or to a maildir."""

import asyncio
from contextlib import suppress
from dataclasses import dataclass
from email.utils import parseaddr
from mailbox import Maildir
from pathlib import Path
from typing import Self
from urllib.parse import unquote, urlsplit

from aiosmtplib import SMTP, SMTPException

from app.jobs.mail.message import as_message
from app.jobs.mail.parcels import Envelope

_REPLY_SECONDS = 30
_GOODBYE_SECONDS = 2


@dataclass(frozen=True)
class Mailer:
    maildir: Path
    smtp_url: str | None
    sender: str
    public_url: str = "http://127.0.0.1:8000"


def _client(smtp_url: str) -> SMTP:
    url = urlsplit(smtp_url)
    encrypted = url.scheme == "smtps"
    return SMTP(
        hostname=url.hostname,
        port=url.port or (465 if encrypted else 25),
        username=unquote(url.username) if url.username else None,
        password=unquote(url.password or "") if url.username else None,
        use_tls=encrypted,
        # A password never travels in the clear. None upgrades whenever the server offers to.
        start_tls=True if url.username and not encrypted else None,
        timeout=_REPLY_SECONDS,
    )


class Post:
    """One connection, made for the first email and kept for those that follow."""

    def __init__(self, mailer: Mailer) -> None:
        self._mailer = mailer
        self._smtp = _client(mailer.smtp_url) if mailer.smtp_url else None

    async def send(self, envelope: Envelope) -> None:
        mailer = self._mailer
        message = as_message(envelope, mailer.sender, mailer.public_url)
        if self._smtp is None:
            await asyncio.to_thread(_file, mailer.maildir, message.as_bytes())
            return
        if not self._smtp.is_connected:
            self.hang_up()
            await self._smtp.connect()
        sender = parseaddr(mailer.sender)[1]
        options = [] if (sender + envelope.address).isascii() else ["SMTPUTF8"]
        await self._smtp.sendmail(
            sender, [envelope.address], message.as_bytes(), mail_options=options
        )

    def hang_up(self) -> None:
        if self._smtp:
            self._smtp.close()

    async def __aenter__(self) -> Self:
        return self

    async def __aexit__(self, failure: object, *_: object) -> None:
        try:
            if self._smtp and self._smtp.is_connected and not failure:
                with suppress(SMTPException):
                    await self._smtp.quit(timeout=_GOODBYE_SECONDS)
        finally:
            self.hang_up()


def _file(maildir: Path, message: bytes) -> None:
    # Maildir would make these too, but not safely beside another sender.
    maildir.mkdir(mode=0o700, parents=True, exist_ok=True)
    for folder in ("tmp", "new", "cur"):
        (maildir / folder).mkdir(mode=0o700, exist_ok=True)
    Maildir(maildir).add(message)
