"""How a rule says no."""

from collections.abc import Callable
from dataclasses import dataclass
from datetime import date
from enum import auto
from uuid import UUID

from app.domain.words import Word


class ErrorCode(Word):
    """Why something was refused or warned about. Codes are stable; messages may change."""

    INVALID = auto()
    NOT_FOUND = auto()
    FORBIDDEN = auto()
    DEAL_ALREADY_OPEN = auto()
    DEAL_TYPE_NOT_AVAILABLE = auto()
    DIRECT_APPROACH_DISABLED = auto()
    OUT_OF_SCOPE = auto()
    DEAL_FROZEN = auto()
    DEAL_NOT_OPEN = auto()
    OFFER_NOT_OPEN = auto()
    OFFER_EXPIRED = auto()
    OFFER_ALREADY_OPEN = auto()
    NOT_YOUR_TURN = auto()
    APPROVAL_REQUIRED = auto()
    LINE_NOT_ALLOWED = auto()
    OWNER_CONSENT_REQUIRED = auto()
    CLIENT_INSTRUCTION_REQUIRED = auto()
    TERMS_MISMATCH = auto()
    PERSON_COMMITTED = auto()
    ON_LOAN = auto()
    WINDOW_CLOSED = auto()
    WINDOW_UNKNOWN = auto()
    CONTRACT_NOT_SIGNED = auto()
    CONDITION_NOT_MET = auto()
    CLUB_NOT_MEMBER = auto()
    IN_ARBITRATION = auto()
    NEED_NOT_OPEN = auto()
    CRITERION_MISSED = auto()
    RULE_WARNING = auto()
    EXCHANGE_RATE_MISSING = auto()


@dataclass(eq=False)
class Refusal(Exception):
    """Raised, it refuses a command. Collected, it is a warning."""

    code: ErrorCode
    message: str
    field: tuple[str, ...] | None = None
    rule: str | None = None
    changes_on: date | None = None
    # What the payload should still show.
    deal_id: UUID | None = None
    offer_id: UUID | None = None

    def __str__(self) -> str:
        return self.message


def invalid(message: str, *field: str) -> Refusal:
    return Refusal(ErrorCode.INVALID, message, field or None)


def forbidden(message: str) -> Refusal:
    return Refusal(ErrorCode.FORBIDDEN, message)


def not_found(thing: str, *field: str) -> Refusal:
    """The one answer for both a withheld id and an id that never existed."""
    return Refusal(ErrorCode.NOT_FOUND, f"There is no such {thing}.", field or None)


class within:
    """Places any refusal under this part of the input."""

    def __init__(self, *path: str) -> None:
        self._path = path

    def __enter__(self) -> None:
        pass

    def __exit__(self, kind: object, error: BaseException | None, trace: object) -> None:
        if isinstance(error, Refusal):
            error.field = (*self._path, *(error.field or ()))


def passes(check: Callable[[], object]) -> bool:
    try:
        check()
    except Refusal:
        return False
    return True
