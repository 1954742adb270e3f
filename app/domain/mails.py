"""The subject and body of each email about an account. None holds words that a stranger typed."""

from datetime import datetime
from urllib.parse import urlsplit

from app.domain.parties import CLUB_ROLES, Role

Mail = tuple[str, str]


def _seat(role: Role, party: str) -> str:
    return f"{role.spoken} at {party}" if role in CLUB_ROLES else f"the {role.spoken} {party}"


def invitation(role: Role, party: str, token: str, expires_at: datetime) -> Mail:
    return "Your invitation to Mercato", (
        f"You are invited to Mercato as {_seat(role, party)}.\n\n"
        f"Accept by {expires_at:%Y-%m-%d} with this token and a password of your choice:\n\n"
        f"{token}\n"
    )


def sign_up(role: Role, token: str) -> Mail:
    return "Confirm your sign-up to Mercato", (
        f"Someone has signed up to Mercato with this address, as {role.spoken}. "
        "If it was not you, do nothing.\n\n"
        f"Confirm within two days with this token and a password of your choice:\n\n{token}\n"
    )


def claim_verified(role: Role, party: str) -> Mail:
    return "Your claim is verified", f"You can now sign in to Mercato as {_seat(role, party)}.\n"


def claim_rejected(reason: str) -> Mail:
    return "Your claim was rejected", f"An admin of Mercato rejected your claim:\n\n{reason}\n"


def password_reset(token: str | None) -> Mail:
    """With no token, the address has no password here."""
    asked = "Someone asked to reset this address's password. If it was not you, do nothing.\n\n"
    return "Resetting your Mercato password", asked + (
        f"Choose a new one within an hour with this token:\n\n{token}\n"
        if token
        else "This address has no password at Mercato.\n"
    )


def password_changed() -> Mail:
    return "Your Mercato password was changed", (
        "The password of this address was changed. If it was not you, reset it now.\n"
    )


def owner_replaced(reason: str) -> Mail:
    return "Your club is getting a new owner", (
        f"An admin of Mercato has invited a new owner for your club:\n\n{reason}\n\n"
        "Your seat ends when the invitation is accepted.\n"
    )


_SWITCHED_OFF = {
    "FAILING": "Five deliveries in a row failed.",
    "SEAT_ENDED": "The seat that set it up has ended.",
    "PASSWORD_RESET": "The password of the seat that set it up was reset.",
}


def webhook_switched_off(url: str, why: str) -> Mail:
    """The rest of the address may hold a secret."""
    return "A webhook of yours was switched off", (
        f"Your webhook at {urlsplit(url).hostname} was switched off. {_SWITCHED_OFF[why]}\n"
    )


def verification_revoked(reason: str) -> Mail:
    return "Your seat at Mercato has ended", (
        f"An admin of Mercato has revoked the verification that your seat rested on:\n\n{reason}\n"
    )
