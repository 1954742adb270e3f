"""A real SMTP server on loopback."""

import asyncio
from contextlib import asynccontextmanager
from email import message_from_bytes, policy

from aiosmtpd.smtp import SMTP

from app.jobs.mail import Mailer

SENDER = "Transfers <desk@example.test>"
PUBLIC_URL = "https://market.example.test"


class PostOffice:
    def __init__(self):
        self.received, self.sessions, self.tries, self.refused = [], [], 0, set()
        # An address that is answered only once `released` is set.
        self.slow, self.waiting, self.released = None, asyncio.Event(), asyncio.Event()
        self.arrived = asyncio.Event()

    async def handle_DATA(self, server, session, envelope):
        self.tries += 1
        if self.refused & set(envelope.rcpt_tos):
            return "451 Try again later"
        self.received.append(envelope)
        self.sessions.append(session)
        if self.slow in envelope.rcpt_tos:
            self.waiting.set()
            await self.released.wait()
        else:
            self.arrived.set()
        return "250 OK"

    @property
    def recipients(self):
        return [address for envelope in self.received for address in envelope.rcpt_tos]

    def messages(self, address=None):
        return [
            message_from_bytes(envelope.content, policy=policy.default)
            for envelope in self.received
            if address is None or envelope.rcpt_tos == [address]
        ]

    def mailer(self, maildir, start="smtp://"):
        return Mailer(maildir, f"{start}{self.address}", SENDER, PUBLIC_URL)


@asynccontextmanager
async def post_office(ssl=None, **options):
    office = PostOffice()
    async with await asyncio.get_running_loop().create_server(
        lambda: SMTP(office, hostname="localhost", **options), "127.0.0.1", 0, ssl=ssl
    ) as server:
        office.address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield office
        office.released.set()


def text_of(message, kind="plain"):
    return message.get_body([kind]).get_content().replace("\r\n", "\n")
