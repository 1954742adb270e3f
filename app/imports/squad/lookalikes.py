"""People on file whom a row may mean, though it does not give their name. Pure."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from datetime import date
from difflib import get_close_matches
from typing import NamedTuple
from uuid import UUID

from app.domain.names import words_of

# A birth date or a word that more people share says nothing of any of them.
_MOST_IN_A_SQUAD = 20
_MOST_IN_THE_MARKET = 200
_SHORTEST_PET_NAME = 3


class Known(NamedTuple):
    id: UUID
    name: str
    arabic_name: str | None
    born_on: date | None

    @property
    def spellings(self) -> list[set[str]]:
        return [set(words_of(name)) for name in (self.name, self.arabic_name) if name]


def _agree(ours: set[str], theirs: set[str], alike: Callable[[str, str], bool]) -> bool:
    """They share a word, and each other word of one name is like one of the other's."""
    only_ours, only_theirs = ours - theirs, theirs - ours
    return not ours.isdisjoint(theirs) and any(
        all(any(alike(word, other) for other in others) for word in words)
        for words, others in ((only_ours, only_theirs), (only_theirs, only_ours))
    )


def _starts_alike(word: str, other: str) -> bool:
    return (word + other).isalpha() and (word.startswith(other) or other.startswith(word))


def _is_short_for(word: str, other: str) -> bool:
    return min(len(word), len(other)) >= _SHORTEST_PET_NAME and _starts_alike(word, other)


def _resembles(word: str, other: str) -> bool:
    return _starts_alike(word, other) or (word.isalpha() and any(get_close_matches(word, [other])))


def _by_birth(people: Iterable[Known], most: int) -> dict[date | None, list[Known]]:
    found = defaultdict(list)
    for person in people:
        found[person.born_on].append(person)
    return {day: born for day, born in found.items() if day and len(born) <= most}


class Unlisted:
    """Those of the squad whom no row has named."""

    def __init__(self, people: list[Known]) -> None:
        self._by_birth = _by_birth(people, _MOST_IN_A_SQUAD)
        self._by_word: dict[str, list[Known]] = defaultdict(list)
        for person in people:
            for word in set().union(*person.spellings):
                self._by_word[word].append(person)

    def under_another_form(self, words: set[str], born_on: date | None) -> list[Known]:
        """Born that day, with a longer or shorter name: Ben White for Benjamin William White."""
        return [
            each
            for each in self._by_birth.get(born_on, ())
            if any(_agree(words, his, _is_short_for) for his in each.spellings)
        ]

    def lookalikes(self, words: set[str], born_on: date | None) -> list[Known]:
        """Born that day under any name, or of a like name where a birth date is missing."""
        sharing = (self._by_word.get(word, []) for word in sorted(words))
        near = dict.fromkeys(
            each for few in sharing if len(few) <= _MOST_IN_A_SQUAD for each in few
        )
        return self._by_birth.get(born_on) or [
            each
            for each in near
            if not (born_on and each.born_on)
            and any(_agree(words, his, _resembles) for his in each.spellings)
        ]


def lookalikes_outside(
    rows: Mapping[date | None, list[tuple[int, str]]], others: Iterable[Known]
) -> Iterator[tuple[int, list[Known]]]:
    """For rows and their names by birth date: those born that day who have a like name."""
    for day, born in _by_birth(others, _MOST_IN_THE_MARKET).items():
        spelled = [(each, his) for each in born for his in each.spellings] if day in rows else []
        for at, name in rows.get(day, ()):
            words = set(name.split())
            near = (each for each in spelled if not words.isdisjoint(each[1]))
            if found := {each: None for each, his in near if _agree(words, his, _resembles)}:
                yield at, list(found)
