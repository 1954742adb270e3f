"""The outbox, delivered to a real SMTP server on loopback."""

import asyncio
from email import message_from_bytes, policy

import pytest
from aiosmtpd.smtp import SMTP

from app.jobs.mail import Mailer, deliver_mail

SENDER = "Transfers <desk@example.test>"


class PostOffice:
    def __init__(self):
        self.received, self.tries, self.refused = [], 0, set()

    async def handle_DATA(self, server, session, envelope):
        self.tries += 1
        if self.refused & set(envelope.rcpt_tos):
            return "451 Try again later"
        self.received.append(envelope)
        return "250 OK"

    @property
    def recipients(self):
        return [address for envelope in self.received for address in envelope.rcpt_tos]


@pytest.fixture
async def office():
    office = PostOffice()
    async with await asyncio.get_running_loop().create_server(
        lambda: SMTP(office, hostname="localhost"), "127.0.0.1", 0
    ) as server:
        office.address = f"127.0.0.1:{server.sockets[0].getsockname()[1]}"
        yield office


@pytest.fixture
def mailer(office, tmp_path):
    return Mailer(tmp_path / "mail", f"smtp://{office.address}", SENDER)


@pytest.fixture
def invite(market):
    async def invite(email):
        club = await market.shadow_club("Puerto Alto")
        return (await market.admin.invite_create(email=email, role="OWNER", club_id=club)).token

    return invite


async def test_an_invitation_goes_by_smtp_once(platform, invite, office, mailer):
    token = await invite("owner@example.test")
    await deliver_mail(platform, mailer)
    await deliver_mail(platform, mailer)

    [envelope] = office.received
    message = message_from_bytes(envelope.content, policy=policy.default)
    assert (envelope.mail_from, envelope.rcpt_tos) == ("desk@example.test", ["owner@example.test"])
    assert (message["From"], message["Subject"]) == (SENDER, "Your invitation to Mercato")
    assert token in message.get_content()
    assert not mailer.maildir.exists()


async def test_a_failed_delivery_is_retried_later_and_holds_no_other_up(
    platform, clock, invite, office, mailer
):
    office.refused = {"first@example.test"}
    await invite("first@example.test")
    await invite("second@example.test")
    await deliver_mail(platform, mailer)
    office.refused = set()
    await deliver_mail(platform, mailer)
    assert office.recipients == ["second@example.test"]

    clock.advance(minutes=1)
    await deliver_mail(platform, mailer)
    assert office.recipients == ["second@example.test", "first@example.test"]


async def test_delivery_is_given_up_after_twelve_tries(platform, clock, invite, office, mailer):
    office.refused = {"owner@example.test"}
    await invite("owner@example.test")
    for _ in range(14):
        await deliver_mail(platform, mailer)
        clock.advance(days=2)
    assert office.tries == 12


async def test_a_password_is_not_sent_to_a_server_without_tls(
    platform, invite, office, tmp_path, caplog
):
    await invite("owner@example.test")
    await deliver_mail(platform, Mailer(tmp_path, f"smtp://desk:hunter2@{office.address}", SENDER))
    assert office.tries == 0
    assert "STARTTLS" in caplog.text
    assert "hunter2" not in caplog.text
