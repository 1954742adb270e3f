"""What makes an address, a password, a key and a change of seats acceptable."""

import re
from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime, timedelta
from uuid import UUID

from app.domain.parties import Actor, Club, Role, Tier
from app.domain.refusals import invalid

SESSION_LIFETIME = timedelta(days=14)
INVITATION_LIFETIME = timedelta(days=14)
SIGN_UP_LIFETIME = timedelta(days=2)
RESET_LIFETIME = timedelta(hours=1)
MAX_KEYS = 50
MIN_PASSWORD_LENGTH = 8
_MAX_EMAIL_LENGTH = 254
# "%", "!" and the "?" of an encoded word can each route mail to another domain than the one shown.
_EMAIL = re.compile(r"[\w#$&'*+/=^`{|}~.-]+@[\w-]+(\.[\w-]+)*")


@dataclass(frozen=True, slots=True)
class Seat:
    id: UUID
    user_id: UUID
    role: Role
    email: str


def clean_email(text: str, field: str = "email") -> str:
    address = text.strip().lower()
    if len(address) > _MAX_EMAIL_LENGTH or not _EMAIL.fullmatch(address):
        raise invalid(f"{text!r} is not an email address.", field)
    return address


def check_password(password: str, field: str = "password") -> None:
    if len(password) < MIN_PASSWORD_LENGTH:
        raise invalid(f"A password needs at least {MIN_PASSWORD_LENGTH} characters.", field)


def check_room_for_key(live_keys: int) -> None:
    if live_keys >= MAX_KEYS:
        raise invalid(f"A seat has {MAX_KEYS} keys at most; revoke one first.")


def key_expiry(maker: Actor, wanted: datetime | None, now: datetime) -> datetime | None:
    """A key never outlives the key that made it."""
    if wanted and wanted <= now:
        raise invalid("A key must expire in the future.", "expiresAt")
    return min(filter(None, (wanted, maker.key_expires_at)), default=None)


# An owner could raise his own tier again, and every deal rests on listings and contract dates.
_TIERS = {
    Role.NEGOTIATOR: (Tier.SPORTING, Tier.FULL),
    Role.SCOUT: (Tier.BASIC, Tier.SPORTING),
}


def check_tier(role: Role, tier: Tier) -> None:
    allowed = _TIERS.get(role, (Tier.FULL,))
    if tier not in allowed:
        raise invalid(f"The tier of a seat as {role.spoken} is {' or '.join(allowed)}.", "tier")


def check_keeps_an_owner(seats: Iterable[Seat], without: Seat) -> None:
    if not any(seat.role is Role.OWNER and seat != without for seat in seats):
        raise invalid("A club keeps at least one owner; invite another first.", "seatId")


def check_mergeable(duplicate: Club, into: Club, ever_a_member: bool) -> None:
    if duplicate.id == into.id:
        raise invalid("A club cannot be merged into itself.", "intoId")
    if ever_a_member:
        raise invalid("Only a club that has never been a member is merged away.", "duplicateId")
    if duplicate.country != into.country:
        raise invalid("The two clubs are in different countries.", "intoId")
