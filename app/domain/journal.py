"""A deal's journal: what was said and decided between its offers. Nothing in it ever changes."""

from dataclasses import dataclass
from datetime import datetime
from enum import auto
from uuid import UUID

from app.domain.finance.net import Deduction
from app.domain.parties import Role
from app.domain.talks import NextStep, Step
from app.domain.terms import Terms
from app.domain.words import Leg, Side, Word


class EntryKind(Word):
    """What an entry records. NET_STATEMENT, RECOMMENDATION and INSTRUCTION stay with one side."""

    MESSAGE = auto()
    DOCUMENT = auto()
    QUESTION = auto()
    ANSWER = auto()
    QUESTION_DECLINED = auto()
    FOLLOW_UP = auto()
    ESCALATION = auto()
    CONCESSION = auto()
    IMPASSE = auto()
    VERDICT = auto()
    NET_STATEMENT = auto()
    RECOMMENDATION = auto()
    INSTRUCTION = auto()
    ACCEPTANCE = auto()
    CONSENT = auto()
    AGREEMENT = auto()


PRIVATE_KINDS = frozenset(
    {EntryKind.NET_STATEMENT, EntryKind.RECOMMENDATION, EntryKind.INSTRUCTION}
)
# Those that the other side is expected to read.
SPOKEN_KINDS = frozenset(
    {
        *(EntryKind.MESSAGE, EntryKind.DOCUMENT, EntryKind.FOLLOW_UP, EntryKind.ESCALATION),
        *(EntryKind.QUESTION, EntryKind.ANSWER, EntryKind.QUESTION_DECLINED),
    }
)


@dataclass(frozen=True, slots=True, kw_only=True)
class Entry:
    id: UUID
    deal_id: UUID
    # With no leg, it is about the deal as a whole.
    leg: Leg | None = None
    kind: EntryKind
    at: datetime
    # Its place among those of its kind that one command wrote.
    position: int = 0
    by_side: Side | None = None
    by_role: Role | None = None
    text: str | None = None
    asks: str | None = None
    step: Step | None = None
    next_step: NextStep | None = None
    offer_id: UUID | None = None
    replies_to: UUID | None = None
    terms: Terms | None = None
    deductions: tuple[Deduction, ...] | None = None
    size: int | None = None
