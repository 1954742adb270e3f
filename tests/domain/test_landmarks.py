"""Landmarks, from tallies of a deal's journal and offers."""

from app.domain.journal import EntryKind
from app.domain.landmarks import Landmark, Tally, landmarks
from app.domain.words import Leg
from tests.domain.notation import utc

CLUB = Leg.CLUB
FIRST, SECOND, THIRD = (utc(f"2027-01-0{day}T12:00") for day in (1, 2, 3))


def test_offers_give_the_first_and_the_rounds_and_escalations_count_as_follow_ups():
    assert landmarks(
        [
            Tally(None, CLUB, 4, FIRST, THIRD),
            Tally(EntryKind.ESCALATION, CLUB, 1, SECOND, SECOND),
            Tally(EntryKind.FOLLOW_UP, CLUB, 2, FIRST, FIRST),
        ]
    ) == [
        Landmark("FIRST_OFFER", CLUB, FIRST, 1),
        Landmark("FOLLOWED_UP", CLUB, SECOND, 3),
        Landmark("ROUNDS", CLUB, THIRD, 4),
    ]


def test_only_the_latest_exit_is_shown_and_it_comes_last():
    tallies = [
        Tally(EntryKind.ANSWER, CLUB, 1, THIRD, THIRD),
        Tally(EntryKind.AGREEMENT, None, 1, SECOND, SECOND),
        Tally(EntryKind.IMPASSE, CLUB, 1, FIRST, FIRST),
    ]
    assert [mark.kind for mark in landmarks(tallies)] == ["QUESTIONS_ANSWERED", "AGREEMENT"]
