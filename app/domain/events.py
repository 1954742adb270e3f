"""What parties are told."""

from dataclasses import dataclass
from enum import auto
from uuid import UUID

from app.domain.language import Language
from app.domain.mails import Mail
from app.domain.words import Leg, Side, Word


class EventType(Word):
    """What happened. LEG_STATE_CHANGED goes to those who see a leg by its state only."""

    OFFER_SENT = auto()
    OFFER_COUNTERED = auto()
    OFFER_SEEN = auto()
    OFFER_ACCEPTED = auto()
    OFFER_REJECTED = auto()
    OFFER_WITHDRAWN = auto()
    OFFER_EXPIRED = auto()
    ACCEPTANCE_LAPSED = auto()
    LEG_STATE_CHANGED = auto()
    APPROVAL_REQUESTED = auto()
    DRAFT_RETURNED = auto()
    CONSENT_GIVEN = auto()
    CONSENT_REFUSED = auto()
    DEAL_REACHED_YOU = auto()
    FREE_MOVE_NOTICE = auto()
    DEAL_FROZEN = auto()
    DEAL_THAWED = auto()
    DEAL_GOING_STALE = auto()
    DEAL_AGREED = auto()
    DEAL_SIGNED = auto()
    DEAL_REGISTERED = auto()
    DEAL_CLOSED = auto()
    CANCELLATION_REQUESTED = auto()
    CANCELLATION_DECLINED = auto()
    CLUB_INVITED = auto()
    CLUB_JOINED = auto()
    PERSON_NEEDS_INVITATION = auto()
    LEG_REFERRED = auto()
    DISCLOSURE_CHANGED = auto()
    CONDITION_PROPOSED = auto()
    CONDITION_REPORTED = auto()
    MILESTONE_ADDED = auto()
    MILESTONE_PLANNED = auto()
    MILESTONE_REMOVED = auto()
    MILESTONE_MET = auto()
    MILESTONE_FAILED = auto()
    ADD_ON_CLAIMED = auto()
    ADD_ON_CONFIRMED = auto()
    ADD_ON_DECLINED = auto()
    PAYMENT_MARKED = auto()
    PAYMENT_CONFIRMED = auto()
    PAYMENT_DISPUTED = auto()
    REVIEW_RECEIVED = auto()
    LOAN_END_REQUESTED = auto()
    LOAN_ENDED = auto()
    CONTRACT_END_REQUESTED = auto()
    CONTRACT_END_DECLINED = auto()
    CONTRACT_ENDED = auto()
    CONTRACT_RECORD_REQUESTED = auto()
    CONTRACT_RECORD_DECLINED = auto()
    CONTRACT_RECORDED = auto()
    MESSAGE_SENT = auto()
    MESSAGES_READ = auto()
    DOCUMENT_ADDED = auto()
    QUESTION_ASKED = auto()
    QUESTION_ANSWERED = auto()
    QUESTION_DECLINED = auto()
    FOLLOW_UP_DUE = auto()
    FOLLOWED_UP = auto()
    ESCALATED = auto()
    OFFER_EXPIRING = auto()
    WINDOW_CLOSING = auto()
    ADVICE_GIVEN = auto()
    INSTRUCTION_GIVEN = auto()
    PROCEDURE_PROPOSED = auto()
    PROCEDURE_AGREED = auto()
    IMPASSE_DECLARED = auto()
    ARBITRATION_OPENED = auto()
    VERDICT_GIVEN = auto()
    APPLICATION_MADE = auto()
    APPLICATION_WITHDRAWN = auto()
    APPLICATION_DECLINED = auto()
    LISTING_MATCHED = auto()
    NEED_MATCHED = auto()
    SHORTLISTED_PERSON_LISTED = auto()
    SHORTLISTED_PERSON_IN_FREE_WINDOW = auto()


# They ask for nothing, and the deal shows what has been seen.
RECEIPTS = (EventType.OFFER_SEEN, EventType.MESSAGES_READ)

# Even that one of these happened on the personal leg, or on none, is for seats that read pay.
TOLD_BY_TIER = tuple(
    each
    for each in EventType
    if each.startswith(
        (
            *("CONDITION_", "MILESTONE_", "ADD_ON_", "PAYMENT_", "REVIEW_"),
            *("MESSAGE", "DOCUMENT_", "QUESTION_", "FOLLOWED_UP", "ESCALATED"),
            *("PROCEDURE_", "IMPASSE_", "ARBITRATION_", "VERDICT_"),
        )
    )
)


class Stream(Word):
    """Each has its own cursors, so that scouts can follow the market and learn of no deal."""

    DEALS = auto()
    MARKET = auto()


class Announced(Word):
    """What waits for a job to find those whom it matches."""

    LISTING = auto()
    NEED = auto()


@dataclass(slots=True)
class Event:
    type: EventType
    recipients: tuple[UUID, ...]
    deal_id: UUID | None = None
    offer_id: UUID | None = None
    leg: Leg | None = None
    by: Side | None = None
    # A command's events are about its own person.
    professional_id: UUID | None = None
    listing_id: UUID | None = None
    need_id: UUID | None = None
    application_id: UUID | None = None
    entry_id: UUID | None = None
    # Whose own move it is. Empty for what the clock or a brief does.
    by_seat_id: UUID | None = None


def credit(events: list[Event], start: int, seat_id: UUID) -> None:
    for event in events[start:]:
        event.by_seat_id = seat_id


@dataclass(frozen=True, slots=True)
class Letter:
    """An email to a club that is not a member. With no address, to the one on file."""

    club_id: UUID
    address: str | None
    mail: Mail
    language: Language
