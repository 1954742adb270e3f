"""An acceptance on one server, against every other way in which an offer can end."""

from collections import Counter

import pytest

from tests.races.ledger import read_ledger
from tests.races.track import ROUNDS, move, now
from tests.support.market import bid, fee

NOT_OPEN = "OFFER_NOT_OPEN"
TOLD_OF_ACCEPTANCE = ["OFFER_ACCEPTED", "CONSENT_GIVEN"]


@pytest.fixture
def accept_against(track, market, contract, seller, buyer):
    """Races the seller's acceptance of a EUR 10m bid, and returns the ledger if it comes second."""

    async def race(name, seat, mutation, **arguments):
        async def line_up():
            player = await market.record(**contract)
            offer = await bid(buyer, player, fee(10_000_000))
            return player, {
                "accept": move(seller, "offer_accept", offer_id=offer),
                name: move(seat, mutation, offer_id=offer, **arguments),
            }

        when_first = await track.race(line_up)
        won, lost = when_first["accept"], when_first[name]
        assert (won.refusals, lost.refusals) == ([None, NOT_OPEN], [NOT_OPEN, None])
        check_accepted_once(won.ledger)
        return lost.ledger

    return race


def check_accepted_once(ledger):
    [(_, _, state, terms, lapsed)] = ledger.offers
    assert (state, lapsed) == ("ACCEPTED", False) and "10000000" in terms
    assert ledger.told("buyer") == ledger.told("seller") == TOLD_OF_ACCEPTANCE
    assert ledger.told("person") == ["DEAL_REACHED_YOU"]
    assert ledger.actions == ["offerAccept"]


async def test_two_seats_of_a_club_accept_once(accept_against, market, seller):
    negotiator = await market.staff(seller, "NEGOTIATOR")
    ledger = await accept_against("colleague", negotiator, "offer_accept")
    check_accepted_once(ledger)
    assert ledger.audit == [("offerAccept", "NEGOTIATOR", "buyer")]


async def test_an_offer_is_accepted_or_countered(accept_against, seller):
    ledger = await accept_against("counter", seller, "offer_counter", terms=fee(15_000_000))
    assert ledger.offer_states == ["SUPERSEDED", "SENT"]
    assert (ledger.told("buyer"), ledger.actions) == (["OFFER_COUNTERED"], ["offerCounter"])


async def test_a_revision_never_changes_the_terms_that_are_accepted(accept_against, buyer):
    ledger = await accept_against("revise", buyer, "offer_revise", terms=fee(1))
    assert ledger.offer_states == ["SUPERSEDED", "SENT"]
    assert (ledger.told("seller"), ledger.actions) == (["OFFER_SENT"], ["offerRevise"])


async def test_an_offer_is_accepted_or_withdrawn(accept_against, buyer):
    ledger = await accept_against("withdraw", buyer, "offer_withdraw")
    assert ledger.offer_states == ["WITHDRAWN"]
    assert (ledger.told("seller"), ledger.actions) == (["OFFER_WITHDRAWN"], ["offerWithdraw"])


async def test_twenty_accepts_leave_one_event_and_one_audit_row(
    track, market, contract, seller, buyer
):
    for _ in range(ROUNDS):
        player = await market.record(**contract)
        offer, start = await bid(buyer, player), now()
        accept = move(seller, "offer_accept", offer_id=offer)
        refusals = await track.at_once([accept] * 20, track.servers)
        assert Counter(refusals) == {None: 1, NOT_OPEN: 19}
        check_accepted_once(await read_ledger(track.sql, player, start))
        track.tally[("first server", "second server")[refusals.index(None) % 2]] += 1
    track.check_both_won()
