"""What a term sheet is made of."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime
from enum import auto
from uuid import UUID

from app.domain.language import Language, Phrase
from app.domain.money import Money
from app.domain.offers import Offer
from app.domain.words import Leg, Word

_NOTHING = Phrase()


class TermSheetTopic(Word):
    """What a section of a term sheet is about."""

    PARTIES = auto()
    MOVE = auto()
    LINES = auto()
    SUMS = auto()
    SCHEDULE = auto()
    AGENT_FEES = auto()
    SOLIDARITY = auto()
    CONDITIONS = auto()
    CONSENTS = auto()
    RECORD = auto()


@dataclass(frozen=True, slots=True)
class Row:
    label: str
    text: str
    amount: Money | None
    counts_as: str | None
    is_total: bool


@dataclass(frozen=True, slots=True)
class Section:
    topic: TermSheetTopic
    title: str
    rows: Sequence[Row]
    note: str | None


@dataclass(frozen=True, slots=True)
class Part:
    leg: Leg | None
    title: str
    subtitle: str | None
    sections: Sequence[Section]


@dataclass(frozen=True, slots=True)
class TermSheet:
    deal_id: UUID
    language: Language
    made_at: datetime
    person: str
    title: str
    subtitle: str
    status: str
    parts: Sequence[Part]
    notice: str
    club_offer: Offer | None
    personal_offer: Offer | None


@dataclass(frozen=True, slots=True)
class Writer:
    """Turns phrases into the pieces of a sheet in one language."""

    language: Language

    def row(
        self,
        label: Phrase,
        text: Phrase = _NOTHING,
        amount: Money | None = None,
        counts_as: Phrase = _NOTHING,
        *,
        is_total: bool = False,
    ) -> Row:
        return Row(self(label), self(text), amount, self(counts_as) or None, is_total)

    def section(
        self, topic: TermSheetTopic, title: Phrase, rows: list[Row], note: Phrase = _NOTHING
    ) -> Section:
        return Section(topic, self(title), rows, self(note) or None)

    def part(
        self, leg: Leg | None, title: Phrase, sections: list[Section], subtitle: Phrase = _NOTHING
    ) -> Part:
        filled = [section for section in sections if section.rows]
        return Part(leg, self(title), self(subtitle) or None, filled)

    def __call__(self, phrase: Phrase) -> str:
        return phrase.text(self.language)
