"""How two sets of terms differ."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from uuid import UUID

from app.domain.language import Language, Phrase
from app.domain.lines import LINE_KINDS, Line, PlayerExchange
from app.domain.terms import Terms

# A summary cannot name him: its reader may not see his profile.
_ANOTHER_PLAYER = Phrase("(another player)", "(لاعب آخر)")


@dataclass(frozen=True, slots=True)
class Change:
    field: str
    before: str | None
    after: str | None


def _player(line: Line) -> UUID | None:
    return line.professional_id if isinstance(line, PlayerExchange) else None


def _replacements(
    before: list[Line], after: list[Line]
) -> Iterator[tuple[Line | None, Line | None]]:
    """Each line that is not kept, with the one that takes its place: the same player's first."""
    dropped, added = list(before), []
    for line in after:
        if line in dropped:
            dropped.remove(line)
        else:
            added.append(line)
    for old in list(dropped):
        if new := next((line for line in added if _player(line) == _player(old)), None):
            dropped.remove(old)
            added.remove(new)
            yield old, new
    yield from zip_longest(dropped, added)


def changes(before: Terms, after: Terms, language: Language = Language.ENGLISH) -> list[Change]:
    pairs = {
        "dealType": (before.deal_type, after.deal_type),
        "currency": (before.currency, after.currency),
        "startsOn": (before.starts_on, after.starts_on),
        "endsOn": (before.ends_on, after.ends_on),
        "solidarity": (before.solidarity, after.solidarity),
    }
    found = [
        Change(field, str(old) if old else None, str(new) if new else None)
        for field, (old, new) in pairs.items()
        if old != new
    ]
    for key, kind in LINE_KINDS.items():
        for old, new in _replacements(before.lines_of(kind), after.lines_of(kind)):
            was = old.summary(before, language) if old else None
            now = new.summary(after, language) if new else None
            if old and new and _player(old) != _player(new):
                now = f"{now} {_ANOTHER_PLAYER.text(language)}"
            # Spelling out a default changes nothing.
            if was != now:
                found.append(Change(key, was, now))
    found += [Change("conditions", c, None) for c in before.conditions if c not in after.conditions]
    found += [Change("conditions", None, c) for c in after.conditions if c not in before.conditions]
    return found
