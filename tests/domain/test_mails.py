import re
from datetime import timedelta

import pytest

from app.domain import mails
from app.domain.digests import DigestInterval, next_due
from app.domain.language import Language
from app.domain.parties import Role
from tests.domain.story import START

ARABIC_LETTER = re.compile("[\u0621-\u064a]")


@pytest.mark.parametrize(
    ("write", "arguments", "facts", "in_english"),
    [
        (
            mails.invitation,
            (Role.SCOUT, "Valdora", "t0ken", START),
            ["Valdora", "t0ken", "2027-01-15"],
            "scout at Valdora",
        ),
        (mails.sign_up, (Role.AGENT, "t0ken"), ["t0ken"], "agent"),
        (mails.claim_verified, (Role.AGENT, "Ada"), ["Ada"], "the agent Ada"),
        (mails.claim_rejected, ("No {licence}",), ["No {licence}"], "rejected"),
        (mails.password_reset, ("t0ken",), ["t0ken"], "an hour"),
        (mails.password_reset, (None,), [], "no password"),
        (mails.password_changed, (), [], "changed"),
        (mails.owner_replaced, ("The club was sold",), ["The club was sold"], "new owner"),
        (mails.verification_revoked, ("No licence",), ["No licence"], "revoked"),
        (
            mails.webhook_switched_off,
            ("https://hooks.test/s3cret", "FAILING"),
            ["hooks.test"],
            "Five deliveries",
        ),
    ],
)
def test_a_mail_holds_what_its_reader_needs_in_each_language(write, arguments, facts, in_english):
    mail = write(*arguments)
    for language in Language:
        body = mail.body(language)
        assert [fact for fact in facts if fact in body] == facts
        assert "s3cret" not in body
        for text in (mail.subject.text(language), body):
            assert bool(ARABIC_LETTER.search(text)) == (language is Language.ARABIC)
    assert in_english in mail.body(Language.ENGLISH)


def test_a_club_is_written_in_arabic_where_that_is_the_first_official_language():
    countries = "SA", "EG", "MA", "ES", "GB-ENG", "XK", "IL"
    arabic = [each for each in countries if mails.language_of_country(each) is Language.ARABIC]
    assert arabic == ["SA", "EG", "MA"]


@pytest.mark.parametrize(("late", "after"), [(-1, 6), (0, 6), (5.9, 6), (6, 12), (50, 54)])
def test_a_digest_keeps_its_time_of_day_however_late_it_is_sent(late, after):
    coming = next_due(DigestInterval.HOURS_6, START, START + timedelta(hours=late))
    assert coming == START + timedelta(hours=after)
