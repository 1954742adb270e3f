"""What each viewer reads about a deal, what he may do, and how he is refused."""

import re

import pytest

from tests.api.negotiation.stories import agreed_fee
from tests.support.market import NEVER_EXISTED, accept_both_legs, bid, consent_to, fee, wages

ARABIC = re.compile(r"[\u0621-\u064a]")
REASON = {"reason": "No"}
MILESTONE = {"title": "Visa", "due_on": "2027-02-01", "responsible": "ACQUIRING_CLUB"}
ON_CLUB_LEG = "REFER_CLUB_LEG", "ADD_CLUB_MILESTONE"
ON_PERSONAL_LEG = "REFER_PERSONAL_LEG", "ADD_PERSONAL_MILESTONE"
OFFER_MUTATIONS = {
    "SEND": ("draft_send", {}),
    "COUNTER": ("offer_counter", {"terms": fee(2)}),
    "REVISE": ("offer_revise", {"terms": fee(3)}),
    "ACCEPT": ("offer_accept", {}),
    "REJECT": ("offer_reject", REASON),
    "WITHDRAW": ("offer_withdraw", {}),
    "MARK_SEEN": ("offer_mark_seen", {}),
    "RETURN": ("draft_return", REASON),
    "RESEND": ("offer_resend", {}),
}


def deal_mutations(gate):
    return {
        "OFFER_ON_CLUB_LEG": ("offer_send", {"leg": "CLUB", "terms": fee()}),
        "OFFER_ON_PERSONAL_LEG": ("offer_send", {"leg": "PERSONAL", "terms": wages()}),
        "GIVE_CONSENT": ("consent_give", {"gate": gate}),
        "REFUSE_CONSENT": ("consent_refuse", {"gate": gate, **REASON}),
        "WITHDRAW": ("deal_withdraw", REASON),
        "ADD_CLUB_MILESTONE": ("milestone_add", {"leg": "CLUB", **MILESTONE}),
        "ADD_PERSONAL_MILESTONE": ("milestone_add", {"leg": "PERSONAL", **MILESTONE}),
        "SIGN": ("deal_sign", {}),
        "REGISTER": ("deal_register", {}),
        "PROPOSE_CANCELLATION": ("cancellation_propose", REASON),
        "CONFIRM_CANCELLATION": ("cancellation_confirm", {}),
        "DECLINE_CANCELLATION": ("cancellation_decline", {}),
        "REFER_CLUB_LEG": ("leg_refer", {"leg": "CLUB"}),
        "REFER_PERSONAL_LEG": ("leg_refer", {"leg": "PERSONAL"}),
        "EXERCISE_PURCHASE_CLAUSE": ("purchase_clause_exercise", {}),
        "END_LOAN": ("loan_end", {}),
        "CLOSE_UNREGISTERED": ("deal_close_unregistered", REASON),
        "VOID_REGISTRATION": ("registration_void", REASON),
    }


async def try_the_unlisted(party, listed, mutations, **target):
    for action, (name, arguments) in mutations.items():
        if action not in listed:
            assert (await party.attempt(name, **target, **arguments)).errors, action


async def headlines(party, rows, **headers):
    answer = await party.post(f"{{ {rows} {{ nodes {{ headline }} }} }}", **headers)
    return [row.headline for row in answer.data[rows].nodes]


async def test_a_headline_is_written_for_the_readers_side(seller, buyer, player, listing):
    await bid(buyer, player, listing_id=listing)
    [selling], [buying], [moving] = [
        await headlines(party, "deals") for party in (seller, buyer, player)
    ]
    assert len({selling, buying, moving}) == 3
    assert "Northbridge" in selling and "Iker Solana" in selling
    assert "Iker Solana" in buying and "Northbridge" not in buying
    assert "Northbridge" in moving and not re.search(r"\d", moving)


@pytest.mark.parametrize("rows", ["deals", "listings", "events"])
async def test_headlines_follow_accept_language(seller, listing, offer, rows):
    [english] = await headlines(seller, rows)
    [arabic] = await headlines(seller, rows, accept_language="ar-SA, en;q=0.5")
    assert ARABIC.search(arabic) and "Iker Solana" in arabic and not ARABIC.search(english)
    for preference in ("ar;q=0.3, en;q=0.9", "fr"):
        assert await headlines(seller, rows, accept_language=preference) == [english]


async def test_an_open_offer_lists_each_sides_actions_and_no_other_works(seller, buyer, offer):
    for club, expected in (
        (seller, {"ACCEPT", "REJECT", "COUNTER", "MARK_SEEN"}),
        (buyer, {"REVISE", "WITHDRAW"}),
    ):
        assert set((await club.offer(offer)).actions) == expected
        await try_the_unlisted(club, expected, OFFER_MUTATIONS, offer_id=offer)


async def test_an_expired_offer_can_only_be_sent_again(clock, buyer, offer):
    clock.advance(days=7)
    assert (await buyer.offer(offer)).actions == ["RESEND"]
    await try_the_unlisted(buyer, ["RESEND"], OFFER_MUTATIONS, offer_id=offer)
    assert (await buyer.offer_resend(offer_id=offer)).offer.state == "SENT"


async def test_an_agreed_deal_lists_each_sides_actions_and_no_other_works(
    seller, buyer, player, agreed
):
    for party, gate, expected in (
        (seller, "OWNING_CLUB", {"DISCLOSE", *ON_CLUB_LEG}),
        (buyer, "OWNING_CLUB", {"SIGN", *ON_CLUB_LEG, *ON_PERSONAL_LEG}),
        (player, "PROFESSIONAL", {"SIGN", "REFUSE_CONSENT", *ON_PERSONAL_LEG}),
    ):
        listed = set((await party.deal(agreed)).actions)
        assert listed == {"PROPOSE_CANCELLATION", *expected}
        await try_the_unlisted(party, listed, deal_mutations(gate), deal_id=agreed)


async def test_consent_is_not_listed_while_he_is_committed_elsewhere(seller, rival, player, agreed):
    second = await accept_both_legs(seller, rival, player)
    assert "GIVE_CONSENT" not in (await player.deal(second.deal)).actions
    await player.consent_refuse(deal_id=agreed, gate="PROFESSIONAL", reason="A better offer")
    assert "GIVE_CONSENT" in (await player.deal(second.deal)).actions
    await player.consent_give(**consent_to(second))


async def test_a_listing_lists_what_each_viewer_can_do(market, seller, buyer, player, listing):
    async def actions(party):
        return set((await party.read("listing", listing)).actions)

    scout = await market.staff(buyer, "SCOUT")
    assert (await actions(seller), await actions(buyer)) == ({"UPDATE", "WITHDRAW"}, {"BID"})
    assert await actions(scout) == await actions(player) == set()
    await scout.refused.deal_open(professional_id=player, listing_id=listing, terms=fee())
    for party in (buyer, player):
        await party.refused.listing_withdraw(id=listing)
        await party.refused.listing_update(id=listing, note="Cheap")
    await bid(buyer, player, listing_id=listing)
    assert await actions(buyer) == set()


async def test_a_refusal_explains_itself_and_carries_the_deal_as_it_stands(seller, buyer, offer):
    raised = (await buyer.offer_revise(offer_id=offer, terms=fee(11_000_000))).offer
    late = await seller.attempt("offer_accept", offer_id=offer)
    [refusal] = late.errors
    assert (refusal.code, refusal.field, refusal.changes_on) == (
        "OFFER_NOT_OPEN",
        ["offerId"],
        None,
    )
    assert re.fullmatch(r"[A-Z].* .*\.", refusal.message)
    assert (late.offer.state, late.deal.club_leg.latest_offer.id) == ("SUPERSEDED", raised.id)


async def test_a_refusal_carries_nothing_that_the_viewer_may_not_see(seller, buyer, rival, player):
    offer = await agreed_fee(seller, buyer, player)
    for outsider in (rival, player):
        answer = await outsider.attempt("offer_accept", offer_id=offer)
        assert answer == await outsider.attempt("offer_accept", offer_id=NEVER_EXISTED)
        assert (answer.errors[0].code, answer.deal, answer.offer) == ("NOT_FOUND", None, None)


async def test_a_deal_that_waits_for_a_club_to_join_says_so(market, buyer):
    outsider = await market.record("Noel Varga", await market.shadow_club("Shadow"))
    deal = (await bid(buyer, outsider)).deal
    headline = (await buyer.deal(deal, "headline")).headline
    assert headline == "Your signing of Noel Varga is waiting for a club to join."
