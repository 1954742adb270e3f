import pytest

from app.domain import mails
from app.domain.parties import Role
from tests.domain.story import START


@pytest.mark.parametrize(
    ("write", "arguments", "facts"),
    [
        (
            mails.invitation,
            (Role.SCOUT, "Valdora", "t0ken", START),
            ["scout at Valdora", "t0ken", "2027-01-15"],
        ),
        (mails.sign_up, (Role.AGENT, "t0ken"), ["agent", "t0ken"]),
        (mails.claim_verified, (Role.AGENT, "Ada"), ["the agent Ada"]),
        (mails.claim_rejected, ("No licence",), ["No licence"]),
        (mails.password_reset, ("t0ken",), ["t0ken"]),
        (mails.password_reset, (None,), ["no password"]),
        (mails.password_changed, (), ["changed"]),
        (mails.owner_replaced, ("The club was sold",), ["The club was sold"]),
        (mails.verification_revoked, ("No licence",), ["No licence"]),
    ],
)
def test_a_mail_holds_what_its_reader_needs(write, arguments, facts):
    _, body = write(*arguments)
    assert [fact for fact in facts if fact in body] == facts
