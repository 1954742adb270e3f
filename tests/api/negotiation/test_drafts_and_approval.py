"""Unsent offers, and clubs whose owners approve what is sent."""

import pytest

from tests.api.negotiation.stories import codes, knows_nothing, listening
from tests.support.market import agree, bid, fee, free, loan, personal_offer


async def negotiator_under_approval(market, club):
    await club.approval_set(enabled=True)
    return await market.staff(club, "NEGOTIATOR")


@pytest.fixture
async def negotiator(market, buyer):
    return await negotiator_under_approval(market, buyer)


async def test_a_draft_is_seen_by_its_authors_side_alone_until_it_is_sent(
    market, admin, seller, buyer, player, listing
):
    colleague = await market.staff(buyer, "NEGOTIATOR")
    draft = await bid(buyer, player, listing_id=listing, draft=True)
    assert (draft.state, draft.number) == ("DRAFT", None)
    assert await colleague.inbox("DRAFTS") == [draft.deal.id]
    for outsider in (seller, player, admin):
        assert await knows_nothing(outsider, draft.deal) and await outsider.offer(draft) is None
    sent = (await colleague.draft_send(offer_id=draft)).offer
    assert (await seller.offer(sent, "state number")) == {"state": "SENT", "number": 1}


async def test_a_discarded_draft_is_never_shown_to_the_other_side(seller, buyer, offer):
    async with listening(buyer) as heard:
        draft = (await seller.offer_counter(offer_id=offer, terms=fee(1), draft=True)).offer
        assert (await buyer.deal(offer.deal)).club_leg.draft is None
        await seller.offer_withdraw(offer_id=draft)
    assert (heard[buyer], await buyer.offer(draft)) == ([], None)
    history = await buyer.deal(offer.deal, "clubLeg { state offers { nodes { id } } }")
    assert history.club_leg == {"state": "SENT", "offers": {"nodes": [{"id": offer.id}]}}
    assert (await seller.refused.draft_send(offer_id=draft)).code == "OFFER_NOT_OPEN"


async def test_a_draft_may_be_incomplete_until_it_is_sent(buyer, player):
    draft = await bid(buyer, player, loan(endsOn=None), draft=True)
    refusal = await buyer.refused.draft_send(offer_id=draft)
    assert (refusal.code, refusal.field[-1]) == ("INVALID", "endsOn")
    completed = (await buyer.offer_revise(offer_id=draft, terms=loan(), draft=True)).offer
    assert (await buyer.draft_send(offer_id=completed)).offer.state == "SENT"


async def test_a_draft_counter_cannot_be_sent_once_its_offer_is_replaced(seller, buyer, offer):
    draft = (await seller.offer_counter(offer_id=offer, terms=fee(12_000_000), draft=True)).offer
    assert draft.replaces.id == offer.id
    raised = (await buyer.offer_revise(offer_id=offer, terms=fee(14_000_000))).offer
    assert (await seller.refused.draft_send(offer_id=draft)).code == "OFFER_NOT_OPEN"
    assert (await seller.offer(raised)).state == "SENT"


async def test_a_draft_counter_cannot_be_sent_once_its_offer_has_expired(clock, seller, offer):
    draft = (await seller.offer_counter(offer_id=offer, terms=fee(12_000_000), draft=True)).offer
    clock.advance(days=7)
    assert (await seller.refused.draft_send(offer_id=draft)).code == "OFFER_EXPIRED"


async def test_approval_is_off_until_an_owner_turns_it_on(market, buyer, player):
    negotiator = await market.staff(buyer, "NEGOTIATOR")
    assert (await negotiator.refused.approval_set(enabled=True)).code == "FORBIDDEN"
    assert (await bid(negotiator, player)).state == "SENT"


async def test_a_negotiators_offer_waits_for_an_owner(seller, buyer, negotiator, player):
    waiting = await bid(negotiator, player)
    assert (waiting.state, waiting.awaiting_approval) == ("DRAFT", True)
    assert await buyer.told() == ["APPROVAL_REQUESTED"]
    await negotiator.attempt("draft_send", offer_id=waiting)
    assert await knows_nothing(seller, waiting.deal)
    approved = (await buyer.draft_send(offer_id=waiting)).offer
    assert (approved.state, approved.awaiting_approval) == ("SENT", False)
    assert await seller.told() == ["OFFER_SENT"]


async def test_a_negotiators_revision_leaves_the_open_offer_standing(seller, negotiator, offer):
    revised = (await negotiator.offer_revise(offer_id=offer, terms=fee(30_000_000))).offer
    assert revised.awaiting_approval
    assert (await seller.offer(offer)).state == "SENT"


async def test_an_owner_returns_a_draft_with_a_reason(seller, buyer, negotiator, player):
    waiting = await bid(negotiator, player)
    await negotiator.refused.draft_return(offer_id=waiting, reason="Mine")
    await buyer.draft_return(offer_id=waiting, reason="Over budget")
    assert await negotiator.offer(waiting, "state awaitingApproval reason") == {
        "state": "DRAFT",
        "awaitingApproval": False,
        "reason": "Over budget",
    }
    assert (await negotiator.told())[-1] == "DRAFT_RETURNED"
    assert await knows_nothing(seller, waiting.deal)


async def test_an_edit_cancels_the_wait_so_nobody_approves_unread_terms(
    seller, buyer, negotiator, player
):
    read = await bid(negotiator, player)
    edited = (await negotiator.offer_revise(offer_id=read, terms=fee(90_000_000), draft=True)).offer
    assert edited.id != read.id and not edited.awaiting_approval
    assert (await buyer.refused.draft_send(offer_id=read)).code == "OFFER_NOT_OPEN"
    assert await knows_nothing(seller, read.deal)


async def test_accepting_consenting_and_permissions_need_an_owner(market, seller, player, offer):
    negotiator = await negotiator_under_approval(market, seller)
    refusals = [
        await negotiator.refused.offer_accept(offer_id=offer),
        await negotiator.refused.consent_give(deal_id=offer.deal, gate="OWNING_CLUB"),
        await negotiator.refused.permission_grant(professional_id=player),
    ]
    assert codes(refusals) == ["APPROVAL_REQUIRED"] * 3
    assert (await negotiator.offer_reject(offer_id=offer, reason="No")).offer.state == "REJECTED"


async def test_cancelling_and_signing_need_an_owner(seller, buyer, negotiator, player):
    deal = await agree(seller, buyer, player)
    refusals = [
        await negotiator.refused.deal_sign(deal_id=deal),
        await negotiator.refused.cancellation_propose(deal_id=deal, reason="Failed medical"),
    ]
    await seller.cancellation_propose(deal_id=deal, reason="No replacement")
    refusals.append(await negotiator.refused.cancellation_confirm(deal_id=deal))
    assert codes(refusals) == ["APPROVAL_REQUIRED"] * 3


async def test_resending_is_no_way_round_approval(buyer, negotiator, free_agent):
    first = await bid(buyer, free_agent, free())
    await free_agent.offer_reject(offer_id=first, reason="Too short")
    assert (await negotiator.offer_resend(offer_id=first)).offer.awaiting_approval
    assert (await free_agent.deal(first.deal)).personal_leg.state == "REJECTED"


async def test_a_waiting_offer_lapses_no_acceptance(seller, buyer, negotiator, offer):
    await seller.offer_accept(offer_id=offer)
    await negotiator.offer_send(deal_id=offer.deal, leg="CLUB", terms=fee(9_000_000))
    assert (await personal_offer(negotiator, offer.deal)).awaiting_approval
    assert (await seller.offer(offer)).lapsed_at is None
