"""The languages that Mercato writes in, and phrases that are written in both."""

from dataclasses import dataclass
from enum import StrEnum


class Language(StrEnum):
    """A language that Mercato writes in."""

    ENGLISH = "en"
    ARABIC = "ar"


def isolated(text: object) -> str:
    """Isolated, a figure or a name in another script cannot reorder the sentence round it."""
    return f"\u2068{text}\u2069"


@dataclass(frozen=True, slots=True)
class Phrase:
    english: str = ""
    arabic: str = ""

    def __add__(self, other: "Phrase") -> "Phrase":
        return Phrase(self.english + other.english, self.arabic + other.arabic)

    def text(self, language: Language) -> str:
        return self.arabic if language is Language.ARABIC else self.english


def say(english: str, arabic: str, **slots: object) -> Phrase:
    """Fills both templates. With a slot empty there is nothing to say."""
    in_english, in_arabic = {}, {}
    for name, slot in slots.items():
        if isinstance(slot, Phrase):
            in_english[name], in_arabic[name] = slot.english, slot.arabic
        elif slot is None or slot == "":
            return Phrase()
        else:
            in_english[name], in_arabic[name] = str(slot), isolated(slot)
    return Phrase(english.format_map(in_english), arabic.format_map(in_arabic))


def listed(phrases: list[Phrase]) -> Phrase:
    return Phrase(
        "; ".join(phrase.english for phrase in phrases),
        "؛ ".join(phrase.arabic for phrase in phrases),
    )
