"""Delivering the outbox, by SMTP or to a maildir."""

import asyncio
import logging
import smtplib
import ssl
from dataclasses import dataclass
from datetime import timedelta
from email.message import EmailMessage
from email.utils import formatdate
from mailbox import Maildir
from pathlib import Path
from urllib.parse import unquote, urlsplit
from uuid import UUID

from sqlalchemy import ClauseElement, select

from app.db import tables
from app.db.database import Transaction
from app.db.rows import delete_row, update_row
from app.db.statements import NOW, columns_for, statement
from app.services.platform import Platform

_MAX_ATTEMPTS = 12
_SMTP_SECONDS = 20
_log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Mail:
    id: UUID
    address: str
    subject: str
    body: str
    attempts: int


@dataclass(frozen=True)
class Mailer:
    maildir: Path
    smtp_url: str | None
    sender: str

    def send(self, mail: Mail) -> None:
        message = EmailMessage()
        message["From"], message["To"], message["Subject"] = self.sender, mail.address, mail.subject
        message["Date"], message["Message-ID"] = formatdate(), f"<{mail.id}@mercato>"
        message.set_content(mail.body)
        if self.smtp_url:
            _send_by_smtp(self.smtp_url, message)
        else:
            self.maildir.parent.mkdir(parents=True, exist_ok=True)
            Maildir(self.maildir).add(message)


def _send_by_smtp(smtp_url: str, message: EmailMessage) -> None:
    url, tls = urlsplit(smtp_url), ssl.create_default_context()
    host, port, encrypted = url.hostname or "", url.port or 0, url.scheme == "smtps"
    with (
        smtplib.SMTP_SSL(host, port, timeout=_SMTP_SECONDS, context=tls)
        if encrypted
        else smtplib.SMTP(host, port, timeout=_SMTP_SECONDS)
    ) as server:
        if url.username:
            # A password never travels in the clear.
            if not encrypted:
                server.starttls(context=tls)
            server.login(unquote(url.username), unquote(url.password or ""))
        server.send_message(message)


@statement(Mail)
def _claiming() -> ClauseElement:
    outbox = tables.outbox
    due = select(*columns_for(Mail, outbox)).where(outbox.c.due_at <= NOW)
    return due.order_by(outbox.c.due_at).limit(1).with_for_update(skip_locked=True)


async def deliver_mail(platform: Platform, mailer: Mailer) -> None:
    async def deliver_one(tx: Transaction) -> bool:
        now = platform.clock()
        mail = await tx.first(_claiming(), {"now": now})
        if mail is None:
            return False
        try:
            await asyncio.to_thread(mailer.send, mail)
        except (OSError, ValueError) as error:
            attempts = mail.attempts + 1
            _log.warning(
                "Email %s failed, try %s of %s: %s", mail.id, attempts, _MAX_ATTEMPTS, error
            )
            if attempts < _MAX_ATTEMPTS:
                later = {"attempts": attempts, "due_at": now + timedelta(minutes=2**mail.attempts)}
                await update_row(tx, tables.outbox, mail.id, later)
                return True
        await delete_row(tx, tables.outbox, mail.id)
        return True

    while await platform.db.transact(deliver_one):
        pass
