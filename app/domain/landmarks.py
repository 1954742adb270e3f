"""The landmarks of a deal, derived from as much of its journal and offers as the viewer reads."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import datetime
from enum import auto

from app.domain.journal import EntryKind
from app.domain.words import Leg, Word


class LandmarkKind(Word):
    """A point that a deal has passed. It has one exit at most: AGREEMENT or IMPASSE."""

    FIRST_OFFER = auto()
    FOLLOWED_UP = auto()
    QUESTIONS_ANSWERED = auto()
    NET_WORKED_OUT = auto()
    ADVICE_GIVEN = auto()
    INSTRUCTION_GIVEN = auto()
    ROUNDS = auto()
    AGREEMENT = auto()
    IMPASSE = auto()


_OF_ENTRY = {
    EntryKind.FOLLOW_UP: LandmarkKind.FOLLOWED_UP,
    EntryKind.ESCALATION: LandmarkKind.FOLLOWED_UP,
    EntryKind.ANSWER: LandmarkKind.QUESTIONS_ANSWERED,
    EntryKind.NET_STATEMENT: LandmarkKind.NET_WORKED_OUT,
    EntryKind.RECOMMENDATION: LandmarkKind.ADVICE_GIVEN,
    EntryKind.INSTRUCTION: LandmarkKind.INSTRUCTION_GIVEN,
    EntryKind.AGREEMENT: LandmarkKind.AGREEMENT,
    EntryKind.IMPASSE: LandmarkKind.IMPASSE,
}
MARKING_KINDS = frozenset(_OF_ENTRY)
_EXITS = (LandmarkKind.AGREEMENT, LandmarkKind.IMPASSE)


@dataclass(frozen=True, slots=True)
class Tally:
    """Of one leg's entries of a kind; with no kind, of its sent offers."""

    kind: EntryKind | None
    leg: Leg | None
    count: int
    first_at: datetime
    last_at: datetime


@dataclass(frozen=True, slots=True)
class Landmark:
    kind: LandmarkKind
    leg: Leg | None
    at: datetime
    count: int


def landmarks(tallies: Iterable[Tally]) -> list[Landmark]:
    found: dict[tuple[LandmarkKind, Leg | None], Landmark] = {}

    def add(kind: LandmarkKind, leg: Leg | None, at: datetime, count: int) -> None:
        if earlier := found.get((kind, leg)):
            at, count = max(at, earlier.at), count + earlier.count
        found[kind, leg] = Landmark(kind, leg, at, count)

    for each in tallies:
        if each.kind is None:
            add(LandmarkKind.FIRST_OFFER, each.leg, each.first_at, 1)
        add(
            _OF_ENTRY[each.kind] if each.kind else LandmarkKind.ROUNDS,
            each.leg,
            each.last_at,
            each.count,
        )
    order = list(LandmarkKind)
    passed = sorted(found.values(), key=lambda mark: (mark.at, order.index(mark.kind), mark.leg))
    exits = [mark for mark in passed if mark.kind in _EXITS]
    return [mark for mark in passed if mark.kind not in _EXITS] + exits[-1:]
