"""The last consent on one server, against whatever would stop that deal on the other."""

from datetime import timedelta

from tests.races.track import move, now
from tests.support.market import accept_both_legs, consent_to, wages


def next_week():
    today = now().date()
    return wages(startsOn=today + timedelta(days=7), endsOn=today + timedelta(days=1400))


async def test_of_two_last_consents_one_is_agreed_and_the_other_overtaken(
    track, market, contract, seller, buyer, rival
):
    async def line_up():
        player, moves = await market.person(**contract), {}
        for name, club in (("buyer", buyer), ("rival", rival)):
            personal = await accept_both_legs(seller, club, player, personal_terms=next_week())
            moves[name] = move(player, "consent_give", **consent_to(personal))
        return player, moves

    when_first = await track.race(line_up)
    assert when_first["buyer"].refusals == [None, "DEAL_NOT_OPEN"]
    assert when_first["rival"].refusals == ["DEAL_NOT_OPEN", None]
    for winner, loser in (("buyer", "rival"), ("rival", "buyer")):
        ledger = when_first[winner].ledger
        assert ledger.stages == {winner: "AGREED", loser: "OVERTAKEN"}
        assert ledger.told(winner) == ["CONSENT_GIVEN", "DEAL_AGREED"]
        assert ledger.told(loser) == ["DEAL_CLOSED"]
        assert ledger.audit == [("consentGive", "PROFESSIONAL", club) for club in (winner, loser)]


async def test_a_deal_is_agreed_or_frozen_and_never_both(track, market, contract, seller, buyer):
    async def line_up():
        player = await market.person(**contract)
        listing = (await seller.listing_publish(professional_id=player)).listing
        personal = await accept_both_legs(
            seller, buyer, player, personal_terms=next_week(), listing_id=listing
        )
        return player, {
            "consent": move(player, "consent_give", **consent_to(personal)),
            "withdraw": move(seller, "listing_withdraw", id=listing),
        }

    when_first = await track.race(line_up)
    agreed, frozen = when_first["consent"], when_first["withdraw"]
    assert (agreed.refusals, frozen.refusals) == ([None, None], ["DEAL_FROZEN", None])
    assert agreed.ledger.deals == [("buyer", "AGREED", False, True, "GRANTED", "GRANTED")]
    assert agreed.ledger.told("buyer") == ["CONSENT_GIVEN", "DEAL_AGREED"]
    assert agreed.ledger.actions == ["consentGive", "listingWithdraw"]
    assert frozen.ledger.deals == [("buyer", "OPEN", True, False, "GRANTED", "PENDING")]
    assert frozen.ledger.told("buyer") == ["DEAL_FROZEN"]
    assert set(frozen.ledger.actions) == {"listingWithdraw"}
