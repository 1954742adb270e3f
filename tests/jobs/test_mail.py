"""The outbox, delivered to a real SMTP server on loopback."""

import asyncio
import ssl
from mailbox import Maildir

import pytest
import trustme
from aiosmtpd.smtp import AuthResult

from app import metrics
from app.jobs import mail
from app.jobs.mail import Mailer, deliver_mail
from app.services.platform import open_platform
from tests.support.post import PUBLIC_URL, SENDER, post_office, text_of

OWNER = "owner@example.test"


@pytest.fixture
async def office():
    async with post_office() as office:
        yield office


@pytest.fixture
def mailer(office, tmp_path):
    return office.mailer(tmp_path / "mail")


@pytest.fixture
def queue(platform, sql, clock):
    async def queue(*addresses):
        await sql.executemany(
            "INSERT INTO outbox (id, address, subject, body, due_at) "
            "VALUES (gen_random_uuid(), $1, 'Hello', 'A line.', $2)",
            [(address, clock()) for address in addresses],
        )

    return queue


@pytest.fixture(scope="module")
def authority():
    return trustme.CA()


@pytest.fixture
def certificate(authority, tmp_path, monkeypatch):
    """The authority is trusted as an operator would trust his own."""
    authority.cert_pem.write_to_path(tmp_path / "ca.pem")
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "ca.pem"))

    def certificate(name="127.0.0.1", issuer=authority):
        context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
        issuer.issue_cert(name).configure_cert(context)
        return context

    return certificate


async def test_an_invitation_goes_by_smtp_once(platform, market, office, mailer):
    club = await market.shadow_club("Puerto Alto")
    token = (await market.admin.invite_create(email=OWNER, role="OWNER", club_id=club)).token
    await deliver_mail(platform, mailer)
    await deliver_mail(platform, mailer)

    [envelope], [message] = office.received, office.messages()
    assert (envelope.mail_from, envelope.rcpt_tos) == ("desk@example.test", [OWNER])
    assert (message["From"], message["Subject"]) == (SENDER, "Your invitation to Mercato")
    assert {token, f"{PUBLIC_URL}/#/invitation?token={token}"} < set(text_of(message).split("\n"))
    assert not mailer.maildir.exists()


async def test_a_failed_delivery_is_retried_later_and_holds_no_other_up(
    platform, clock, queue, office, mailer
):
    office.refused = {"first@example.test"}
    await queue("first@example.test", "bad\naddress", "مالك@example.test", "second@example.test")
    await deliver_mail(platform, mailer)
    office.refused = set()
    await deliver_mail(platform, mailer)
    assert office.recipients == ["second@example.test"]

    clock.advance(minutes=1)
    await deliver_mail(platform, mailer)
    assert office.recipients == ["second@example.test", "first@example.test"]


async def test_an_address_in_another_script_goes_to_a_server_that_takes_it(
    platform, queue, tmp_path
):
    await queue("مالك@example.test")
    async with post_office(enable_SMTPUTF8=True) as office:
        await deliver_mail(platform, office.mailer(tmp_path))
    assert office.recipients == ["مالك@example.test"]
    assert "To: مالك@example.test".encode() in office.received[0].content


async def test_delivery_is_given_up_after_twelve_tries(platform, clock, queue, office, mailer):
    def counted():
        return [
            metrics.registry.get_sample_value("mercato_emails_total", {"outcome": outcome}) or 0
            for outcome in ("sent", "failed", "dropped")
        ]

    office.refused, before = {OWNER}, counted()
    await queue(OWNER, "other@example.test")
    for _ in range(14):
        await deliver_mail(platform, mailer)
        clock.advance(days=2)
    assert office.tries == 13
    assert [now - then for now, then in zip(counted(), before, strict=True)] == [1, 11, 1]


@pytest.mark.parametrize("step", ["handle_RCPT", "handle_DATA"])
async def test_a_refusal_is_logged_by_its_code_alone(platform, queue, office, mailer, caplog, step):
    async def refuse(server, session, envelope, address=None, options=None):
        return f"550 {OWNER} may not be sent /#/reset?token=abc"

    setattr(office, step, refuse)
    await queue(OWNER)
    await deliver_mail(platform, mailer)
    (line,) = [each.message for each in caplog.records if each.name == "app.jobs.mail"]
    assert line.endswith(" 550") and OWNER not in line


async def test_a_slow_answer_holds_no_later_email_and_no_connection(
    platform, sql, queue, office, mailer, monkeypatch
):
    monkeypatch.setattr(mail, "_LOOK_AGAIN_SECONDS", 0.01)
    office.slow = OWNER
    await queue(OWNER)
    delivering = asyncio.create_task(deliver_mail(platform, mailer))
    await asyncio.wait_for(office.waiting.wait(), 20)
    held = "SELECT count(*) FROM pg_stat_activity WHERE state LIKE 'idle in transaction%'"
    assert await sql.fetchval(f"{held} AND datname = current_database()") == 0
    await queue("later@example.test")
    await asyncio.wait_for(office.arrived.wait(), 20)
    office.released.set()
    await delivering
    assert office.recipients == [OWNER, "later@example.test"]


async def test_a_server_that_never_answers_is_left_for_later(
    platform, sql, queue, office, mailer, monkeypatch
):
    monkeypatch.setattr(mail, "SEND_SECONDS", 0.05)
    office.slow = OWNER
    await queue(OWNER)
    await deliver_mail(platform, mailer)
    assert await sql.fetchval("SELECT attempts FROM outbox") == 1


async def test_an_email_whose_sender_died_goes_again_under_the_same_id(
    platform, clock, queue, office, mailer
):
    office.slow = OWNER
    await queue(OWNER)
    dying = asyncio.create_task(deliver_mail(platform, mailer))
    await asyncio.wait_for(office.waiting.wait(), 20)
    dying.cancel()
    await asyncio.wait([dying])
    office.slow = None
    await deliver_mail(platform, mailer)
    assert office.tries == 1
    clock.advance(minutes=2)
    await deliver_mail(platform, mailer)
    first, second = office.messages()
    assert first["Message-ID"] == second["Message-ID"]


async def test_two_servers_share_a_burst_and_send_each_email_once(
    platform, database_url, clock, queue, office, mailer
):
    addresses = [f"user{number:03}@example.test" for number in range(60)]
    await queue(*addresses)
    async with open_platform(database_url, clock) as other:
        await asyncio.gather(deliver_mail(platform, mailer), deliver_mail(other, mailer))
    assert sorted(office.recipients) == addresses
    assert len({session.peer for session in office.sessions}) < 30


async def test_a_maildir_is_made_for_its_owner_alone(platform, queue, tmp_path):
    await queue(*[OWNER] * 4)
    await deliver_mail(platform, Mailer(tmp_path / "data" / "mail", None, SENDER))
    assert len(Maildir(tmp_path / "data" / "mail")) == 4
    assert (tmp_path / "data" / "mail").stat().st_mode & 0o077 == 0


async def test_starttls_is_used_whenever_it_is_offered(platform, queue, certificate, tmp_path):
    await queue(OWNER)
    async with post_office(tls_context=certificate()) as office:
        await deliver_mail(platform, office.mailer(tmp_path))
    assert [bool(session.ssl) for session in office.sessions] == [True]


@pytest.mark.filterwarnings("ignore:Requiring AUTH", "ignore:Session.login_data")
@pytest.mark.parametrize("scheme", ["smtp", "smtps"])
async def test_it_signs_in_under_tls(platform, queue, certificate, tmp_path, scheme):
    def check(server, session, envelope, mechanism, given):
        return AuthResult(success=tuple(given) == (b"desk@club", b"p:ss"), handled=False)

    # aiosmtpd counts only STARTTLS as TLS.
    smtps = {"ssl": certificate(), "auth_require_tls": False}
    tls = smtps if scheme == "smtps" else {"tls_context": certificate()}
    await queue(OWNER)
    async with post_office(authenticator=check, auth_required=True, **tls) as office:
        await deliver_mail(platform, office.mailer(tmp_path, f"{scheme}://desk%40club:p%3Ass@"))
    assert office.recipients == [OWNER]


@pytest.mark.parametrize(("scheme", "option"), [("smtp", "tls_context"), ("smtps", "ssl")])
async def test_nothing_goes_to_a_server_with_a_wrong_certificate(
    platform, clock, queue, certificate, tmp_path, caplog, scheme, option
):
    await queue(OWNER)
    for wrong in (certificate("mail.example.test"), certificate(issuer=trustme.CA())):
        caplog.clear()
        async with post_office(**{option: wrong}) as office:
            await deliver_mail(platform, office.mailer(tmp_path, f"{scheme}://"))
        assert office.tries == 0
        assert "certificate verify failed" in caplog.text
        clock.advance(minutes=1)


async def test_a_password_is_not_sent_to_a_server_without_tls(
    platform, queue, office, tmp_path, caplog
):
    await queue(OWNER)
    await deliver_mail(platform, office.mailer(tmp_path, "smtp://desk:hunter2@"))
    assert office.tries == 0
    assert "STARTTLS" in caplog.text
    assert "hunter2" not in caplog.text
