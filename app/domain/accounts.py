"""What makes an address and a password acceptable, and how long credentials last."""

import re
from datetime import timedelta

from app.domain.refusals import invalid

SESSION_LIFETIME = timedelta(days=14)
INVITATION_LIFETIME = timedelta(days=14)
MIN_PASSWORD_LENGTH = 8
_MAX_EMAIL_LENGTH = 254
_EMAIL = re.compile(r"[\w!#$%&'*+/=?^`{|}~.-]+@[\w-]+(\.[\w-]+)*")


def clean_email(text: str, field: str = "email") -> str:
    address = text.strip().lower()
    if len(address) > _MAX_EMAIL_LENGTH or not _EMAIL.fullmatch(address):
        raise invalid(f"{text!r} is not an email address.", field)
    return address


def check_password(password: str) -> None:
    if len(password) < MIN_PASSWORD_LENGTH:
        raise invalid(f"A password needs at least {MIN_PASSWORD_LENGTH} characters.", "password")
