from itertools import product

import pytest

from app.domain.deals import DealStage
from app.domain.offers import OfferState, OfferStatus
from tests.domain.notation import fee, last, utc

NOON = utc("2027-01-15T12:00")


def moves_of(record, attribute, states):
    allowed = {}
    for before, after in product(states, states):
        setattr(record, attribute, before)
        try:
            record.move_to(after)
        except ValueError:
            continue
        allowed.setdefault(before, set()).add(getattr(record, attribute))
    return allowed


def test_an_offer_has_seven_states_and_these_transitions_only(buyer):
    assert len(OfferState) == 7
    assert moves_of(last(buyer.open(fee())), "state", OfferState) == {
        "DRAFT": {"SENT", "WITHDRAWN"},
        "SENT": {"ACCEPTED", "REJECTED", "SUPERSEDED", "WITHDRAWN", "EXPIRED"},
    }


def test_a_deal_only_moves_forward_and_a_closed_one_stays_closed(buyer):
    assert moves_of(buyer.open(fee()), "stage", DealStage) == {
        "DRAFT": {"OPEN", "INVITATION_SENT", "CLOSED"},
        "INVITATION_SENT": {"OPEN", "CLOSED"},
        "OPEN": {"AGREED", "CLOSED"},
        "AGREED": {"REGISTERED", "CLOSED"},
        "REGISTERED": {"CLOSED"},
    }


@pytest.mark.parametrize(
    ("state", "facts", "request_state"),
    [
        pytest.param("SENT", {"countering": True}, "COUNTERED", id="countering"),
        pytest.param("SENT", {"countering": True, "seen_at": NOON}, "COUNTERED", id="counter seen"),
        pytest.param("SENT", {}, "SENT", id="not yet seen"),
        pytest.param("SENT", {"seen_at": NOON}, "UNDER_REVIEW", id="seen"),
        pytest.param("EXPIRED", {"countering": True}, "UNDER_REVIEW", id="expired"),
        pytest.param("ACCEPTED", {"lapsed_at": NOON}, "UNDER_REVIEW", id="lapsed"),
        pytest.param("ACCEPTED", {"seen_at": NOON}, "ACCEPTED", id="accepted"),
        pytest.param("REJECTED", {"countering": True}, "REJECTED", id="rejected"),
        pytest.param("WITHDRAWN", {}, "WITHDRAWN", id="withdrawn"),
    ],
)
def test_a_requests_state_is_derived_from_its_latest_sent_offer(state, facts, request_state):
    assert OfferStatus(**facts).request_state(OfferState(state)) == request_state


def test_only_an_open_offer_reads_as_expired_from_its_expiry_instant():
    sent = OfferStatus(state=OfferState.SENT, expires_at=NOON)
    assert (sent.state_at(utc("2027-01-15T11:59:59")), sent.state_at(NOON)) == ("SENT", "EXPIRED")
    assert OfferStatus(state=OfferState.ACCEPTED, expires_at=NOON).state_at(NOON) == "ACCEPTED"


def test_an_offer_stands_while_it_is_open_or_accepted_and_not_lapsed():
    standing = {state for state in OfferState if OfferStatus(state=state).stands_at(NOON)}
    assert standing == {"SENT", "ACCEPTED"}
    assert not OfferStatus(state=OfferState.SENT, expires_at=NOON).stands_at(NOON)
    assert not OfferStatus(state=OfferState.ACCEPTED, lapsed_at=NOON).stands_at(NOON)
