import re

import pytest

from app.domain.deals import CloseReason, DealStage
from app.domain.events import EventType
from app.domain.headlines import Cast, deal_status, of_deal, of_event, of_listing, of_need
from app.domain.language import Language
from app.domain.negotiation.progress import DealBox
from app.domain.words import DealType, Leg, Side

ENGLISH, ARABIC = Language


def cast(reader=None, owner="Puerto Alto"):
    return Cast("Iker Solana", owner, "Northbridge", reader)


def status(stage="OPEN", box="WAITING", frozen=False, reason=None):
    return deal_status(DealStage(stage), DealBox(box), frozen, reason)


def assert_distinct_sentences(language, sentences):
    assert len(set(sentences)) == len(sentences)
    for sentence in sentences:
        assert "Iker Solana" in sentence and sentence.endswith(".") and "None" not in sentence
        assert bool(re.search("[\u0621-\u064a]", sentence)) is (language is ARABIC)


@pytest.mark.parametrize("language", Language)
def test_every_move_and_status_has_a_sentence_of_its_own_for_each_side(language):
    statuses = [
        *(status(box=box) for box in DealBox if box is not DealBox.FINISHED),
        *(status("CLOSED", "FINISHED", reason=reason) for reason in CloseReason),
        status("INVITATION_SENT"),
        status("REGISTERED", "FINISHED"),
        status(frozen=True),
    ]
    for reader in (*Side, None):
        sentences = [
            of_deal(language, cast(reader), move, each)
            for move in (*DealType, None)
            for each in statuses
        ]
        assert_distinct_sentences(language, sentences)


def test_an_invitation_needs_an_answer_once_the_club_has_joined():
    assert status("INVITATION_SENT", "WORK_OWED") == status(box="WORK_OWED")


@pytest.mark.parametrize(
    ("reader", "move", "subject"),
    [
        (Side.ACQUIRING_CLUB, DealType.LOAN, "Your loan signing of Iker Solana"),
        (Side.OWNING_CLUB, DealType.PERMANENT, "Iker Solana's transfer to Northbridge"),
        (Side.PROFESSIONAL, DealType.RENEWAL, "Iker Solana's renewal with Northbridge"),
    ],
)
def test_a_deals_headline_speaks_to_its_reader(reader, move, subject):
    headline = of_deal(ENGLISH, cast(reader), move, status(box="WORK_OWED"))
    assert headline == f"{subject} needs your answer."


@pytest.mark.parametrize(
    ("reader", "by", "told"),
    [
        (Side.ACQUIRING_CLUB, Side.OWNING_CLUB, "the deal was closed by Puerto Alto"),
        (Side.OWNING_CLUB, Side.ACQUIRING_CLUB, "the deal was closed by Northbridge"),
        (Side.OWNING_CLUB, None, "the deal with Northbridge was closed"),
    ],
)
def test_the_acquiring_club_is_named_once_and_not_to_itself(reader, by, told):
    headline = of_event(ENGLISH, cast(reader), EventType.DEAL_CLOSED, by, None)
    assert headline == f"Iker Solana: {told}."


@pytest.mark.parametrize("language", Language)
def test_every_event_has_a_sentence_of_its_own(language):
    sentences = [of_event(language, cast(), what, None, None) for what in EventType]
    sentences += [of_event(language, cast(), EventType.OFFER_SENT, None, leg) for leg in Leg]
    assert_distinct_sentences(language, sentences)


@pytest.mark.parametrize(
    ("by", "reader", "doer"),
    [
        (Side.OWNING_CLUB, Side.OWNING_CLUB, "your side"),
        (Side.OWNING_CLUB, Side.ACQUIRING_CLUB, "Puerto Alto"),
        (Side.ACQUIRING_CLUB, Side.OWNING_CLUB, "Northbridge"),
        (Side.PROFESSIONAL, Side.ACQUIRING_CLUB, "his side"),
    ],
)
def test_an_event_says_who_did_it(by, reader, doer):
    sentence = of_event(ENGLISH, cast(reader), EventType.OFFER_SENT, by, Leg.CLUB)
    assert sentence.endswith(f" by {doer}.")


def test_what_the_clock_did_is_put_down_to_nobody():
    assert " by " not in of_event(
        ENGLISH, cast(Side.OWNING_CLUB), EventType.OFFER_EXPIRED, None, None
    )


def test_a_listing_says_who_lists_him():
    def headline(owner="Puerto Alto", own=False, withdrawn=False):
        return of_listing(ENGLISH, cast(owner=owner), own=own, withdrawn=withdrawn)

    assert headline().startswith("Puerto Alto")
    assert headline(own=True).startswith("You")
    assert "free move" in headline(owner=None)
    assert "no longer" in headline(withdrawn=True)


def test_a_latin_name_cannot_reorder_an_arabic_sentence():
    assert "\u2068Iker Solana\u2069" in of_listing(ARABIC, cast(), own=True, withdrawn=False)


@pytest.mark.parametrize(
    ("club", "own", "closed", "headline"),
    [
        ("Northbridge", True, False, "You seek: A back."),
        ("Northbridge", False, False, "Northbridge seeks: A back."),
        (None, False, False, "A club seeks: A back."),
        ("Northbridge", True, True, "No longer sought: A back."),
    ],
)
def test_a_need_says_who_seeks_unless_it_is_anonymous(club, own, closed, headline):
    assert of_need(ENGLISH, "A back", club, own=own, closed=closed) == headline
