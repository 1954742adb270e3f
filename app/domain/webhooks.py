"""What a webhook may be pointed at, and when a delivery is tried again or given up."""

import re
from collections.abc import Collection
from contextlib import suppress
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import auto
from ipaddress import ip_address
from urllib.parse import urlsplit

from app.domain.addresses import Ranges, may_reach
from app.domain.events import EventType
from app.domain.refusals import invalid
from app.domain.words import Word

MAX_WEBHOOKS = 5
MAX_URL_LENGTH = 2_000
MAX_FAILURES_IN_A_ROW = 5
RETRY_AFTER = tuple(timedelta(seconds=each) for each in (5, 30, 120, 600, 1_800, 7_200, 21_600))
LOG_LIFETIME = timedelta(days=30)
OLD_SECRET_LIFETIME = timedelta(hours=24)

_URL_CHARACTERS = re.compile(r"[\w.~:/?\[\]@!$&'()*+,;=%-]+", re.ASCII)
# The last label starts with a letter, so that no resolver takes the name for a number.
_HOST_NAME = re.compile(r"([\w-]{1,63}\.)*[a-z][\w-]{0,62}\.?")


class WebhookStop(Word):
    """Why a webhook is off. The last three concern the authority that it acts with."""

    BY_HAND = auto()
    FAILING = auto()
    SEAT_ENDED = auto()
    PASSWORD_RESET = auto()
    KEY_REVOKED = auto()


class DeliveryState(Word):
    """Where a delivery stands. It has FAILED once its last try has."""

    PENDING = auto()
    DELIVERED = auto()
    FAILED = auto()


class DeliveryFault(Word):
    """Why a try failed. REJECTED is any status outside 200 to 299, a redirect included."""

    REJECTED = auto()
    TIMED_OUT = auto()
    UNREACHABLE = auto()
    TLS_FAILED = auto()
    BAD_RESPONSE = auto()


@dataclass(frozen=True, slots=True)
class Attempt:
    at: datetime
    status: int | None
    fault: DeliveryFault | None


@dataclass(frozen=True, slots=True)
class Progress:
    state: DeliveryState
    attempts: int
    due_at: datetime | None = None
    expires_at: datetime | None = None


def progress_after(attempt: Attempt, earlier: int) -> Progress:
    if attempt.fault and earlier < len(RETRY_AFTER):
        return Progress(DeliveryState.PENDING, earlier + 1, attempt.at + RETRY_AFTER[earlier])
    state = DeliveryState.FAILED if attempt.fault else DeliveryState.DELIVERED
    return Progress(state, earlier + 1, expires_at=attempt.at + LOG_LIFETIME)


def failures_after(state: DeliveryState, in_a_row: int) -> int:
    return 0 if state is DeliveryState.DELIVERED else in_a_row + (state is DeliveryState.FAILED)


def check_room_for_webhook(held: int) -> None:
    if held >= MAX_WEBHOOKS:
        raise invalid(f"A party has {MAX_WEBHOOKS} webhooks at most; delete one first.")


def chosen_types(types: Collection[EventType]) -> frozenset[EventType]:
    if not types:
        raise invalid("Choose at least one type of event.", "types")
    return frozenset(types)


def clean_url(text: str, allowed: Ranges) -> str:
    """Refuses early what can be told from the text. A name is judged at each connection."""
    url = text.strip()
    if len(url) > MAX_URL_LENGTH:
        raise invalid(f"A URL may have {MAX_URL_LENGTH:,} characters at most.", "url")
    if not _URL_CHARACTERS.fullmatch(url):
        raise invalid("Write the URL in ASCII, percent-encoded, with no space or fragment.", "url")
    try:
        parts = urlsplit(url)
        host = "" if parts.port == 0 else parts.hostname or ""
    except ValueError:
        host = ""
    if not host or parts.scheme not in ("https", "http"):
        raise invalid("That is not a URL like https://example.com/hook.", "url")
    if "@" in parts.netloc:
        raise invalid("A URL may not hold a user or a password; check the signature.", "url")
    _check_host(host, allowed, encrypted=parts.scheme == "https")
    return url


def _check_host(host: str, allowed: Ranges, *, encrypted: bool) -> None:
    address = None
    with suppress(ValueError):
        address = ip_address(host)
    if address is None and not _HOST_NAME.fullmatch(host):
        raise invalid(f"{host!r} is neither a host name nor an address.", "url")
    if address:
        if may_reach(address, allowed, encrypted=encrypted):
            return
        is_public = may_reach(address, (), encrypted=True)
    else:
        is_public = host.rstrip(".").rpartition(".")[2] != "localhost"
        if allowed or (is_public and encrypted):
            return
    if is_public:
        raise invalid("A webhook's URL must start with https.", "url")
    raise invalid(f"{host} is not a public address, and the operator has not allowed it.", "url")
