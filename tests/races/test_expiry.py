"""An acceptance that arrives as the offer expires, while others are storing that expiry."""

import asyncio
from collections import Counter
from datetime import timedelta

from tests.races.ledger import read_ledger
from tests.races.track import ROUNDS, move, now
from tests.support.market import fee

_ANSWERED_AT = "SELECT at FROM audit WHERE deal_id = $1 AND action IN ('offerAccept', 'settle')"


async def short_lived_bid(buyer, player, seconds):
    """On a busy machine the expiry may pass before the bid arrives; the next gets longer."""
    for doubling in range(10):
        sent_after = now()
        expires_at = sent_after + timedelta(seconds=seconds * 2**doubling)
        opened = await buyer.attempt(
            "deal_open", professional_id=player, terms=fee(), expires_at=expires_at
        )
        if not opened.errors:
            return opened.offer, sent_after, expires_at
        assert opened.errors[0].field == ["expiresAt"]
    raise AssertionError("No bid arrived before its expiry.")


async def test_an_offer_is_accepted_before_its_expiry_or_expires_once(
    track, market, contract, seller, buyer, rival
):
    async def job(_):
        # Each server runs it only once a second, which would seldom meet the acceptance.
        await market.settle()

    head_start = 0.015
    for _ in range(ROUNDS):
        player = await market.record(**contract)
        offer, start, expires_at = await short_lived_bid(buyer, player, head_start + 0.06)
        accept = move(seller, "offer_accept", offer_id=offer)
        rival_bid = move(rival, "deal_open", professional_id=player, terms=fee())
        await asyncio.sleep((expires_at - now()).total_seconds() - head_start)
        refusal, rival_refusal, _ = await track.at_once([accept, rival_bid, job])
        await market.settle()

        ledger = await read_ledger(track.sql, player, start)
        [(answered_at,)] = await track.sql.fetch(_ANSWERED_AT, offer.deal.id)
        if answered_at < expires_at:
            expected = None, "ACCEPTED", ["OFFER_ACCEPTED", "CONSENT_GIVEN"], "offerAccept"
        else:
            expected = "OFFER_EXPIRED", "EXPIRED", ["OFFER_EXPIRED"], "settle"
        code, state, told, action = expected
        assert (refusal, rival_refusal) == (code, None)
        assert ledger.offer_states == [state, "SENT"]
        assert ledger.told("buyer") == ["OFFER_SENT", *told]
        assert Counter(ledger.told("seller")) == Counter(["OFFER_SENT", "OFFER_SENT", *told])
        assert Counter(ledger.actions) == {"dealOpen": 2, action: 1}
        track.tally[state.lower()] += 1
        # Homes in on the head start at which this machine takes the acceptance to the wire.
        head_start *= 1.3 if refusal else 1 / 1.3
    track.check_both_won()
