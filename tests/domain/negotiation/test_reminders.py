"""Each reminder comes at its instant, once."""

from datetime import timedelta

import pytest

from app.domain.words import Leg
from tests.domain.notation import fee, loan


def comes_at(story, instant, reminder):
    """Whom it is told to then, having been told neither just before nor just after."""
    told = []
    for second in (-1, 0, 1):
        story.wait(seconds=(instant - story.now).total_seconds() + second)
        told.append([each for each in story.told() if each.startswith(reminder)])
    assert told[0] == told[2] == []
    return [each.partition(": ")[2] for each in told[1]]


@pytest.mark.parametrize(("writer", "prompted"), [("buyer", ["buyer"]), ("seller", [])])
def test_the_opener_is_prompted_at_7_and_30_days_until_another_side_replies(
    story, buyer, writer, prompted
):
    sent_at, deal = story.now, buyer.open(fee())
    getattr(story, writer).write(deal, Leg.CLUB, "A word.")
    for days in (7, 30):
        assert comes_at(story, sent_at + timedelta(days=days), "FOLLOW_UP_DUE") == prompted


@pytest.mark.parametrize(
    ("minutes", "notice", "warned"),
    [(7 * 1440, 1440, True), (240, 60, True), (4, 1, True), (3, 0.75, False)],
)
def test_both_sides_are_warned_of_an_expiry(story, buyer, minutes, notice, warned):
    expires_at = story.now + timedelta(minutes=minutes)
    buyer.open(fee(), expires_at=expires_at)
    told = comes_at(story, expires_at - timedelta(minutes=notice), "OFFER_EXPIRING")
    assert told == ["buyer seller"] * warned


def test_an_agreed_deal_is_warned_two_days_before_each_window_closes(story):
    story.agreed()
    for window in story.dossier.windows:
        told = comes_at(story, window.closes_at - timedelta(days=2), "WINDOW_CLOSING")
        assert told == ["buyer player seller"]


def test_a_frozen_deal_gets_none(story, seller, buyer):
    listing = seller.publish()
    buyer.open(fee(), through=listing)
    seller.unlist(listing)
    assert comes_at(story, story.now + timedelta(days=6), "OFFER_EXPIRING") == []


def test_a_bid_in_the_tray_gets_none(story, seller, buyer):
    buyer.open(loan(), through=seller.publish(deal_type=fee().deal_type, restricted=True))
    assert comes_at(story, story.now + timedelta(days=6), "OFFER_EXPIRING") == []
