"""When a digest is due, and how its email reads."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import datetime, timedelta
from enum import auto
from uuid import UUID

from app.domain.language import Language, Phrase, say
from app.domain.mails import HOME, Paragraph, Written
from app.domain.words import Word

# Of each section.
DIGEST_ROWS = 20


class DigestInterval(Word):
    """How often a digest comes."""

    HOURS_1 = auto()
    HOURS_6 = auto()
    HOURS_12 = auto()
    HOURS_24 = auto()

    @property
    def span(self) -> timedelta:
        return timedelta(hours=int(self.removeprefix("HOURS_")))


def next_due(interval: DigestInterval | None, due_at: datetime, now: datetime) -> datetime | None:
    """It keeps its time of day, and those that an outage missed are not made up for."""
    if interval is None:
        return None
    return due_at + interval.span * (max(now - due_at, timedelta()) // interval.span + 1)


@dataclass(frozen=True, slots=True)
class Section:
    heading: Phrase
    # Each line, with the deal that it leads to.
    lines: Sequence[tuple[str, UUID | None]]
    has_more: bool


WORK_OWED = Phrase("Waiting for you", "بانتظاركم")
LISTINGS = Phrase("Listings and people that you watch for", "معروضون يطابقون اهتماماتكم")
NEEDS = Phrase("Needs that match", "احتياجات مطابقة")
_MORE = Phrase("There are more in the console.", "تجدون المزيد في لوحة التحكم.")


def write(language: Language, sections: Sequence[Section]) -> Written:
    paragraphs = []
    for section in sections:
        if section.lines:
            paragraphs.append(Paragraph(section.heading.text(language), is_heading=True))
        paragraphs += [
            Paragraph(line, f"{HOME}deals/{deal_id}" if deal_id else None)
            for line, deal_id in section.lines
        ]
        if section.has_more:
            paragraphs.append(Paragraph(_MORE.text(language)))
    footer = say(
        "Your seat asked for this digest. {mutation} changes or stops it.",
        "تصلكم هذه النشرة بناءً على طلبكم. يمكن تغييرها أو إيقافها باستخدام {mutation}.",
        mutation="digestSet",
    )
    subject = Phrase("Your Mercato digest", "نشرتكم من ميركاتو").text(language)
    return Written(language, subject, (*paragraphs, Paragraph(footer.text(language), HOME)))
