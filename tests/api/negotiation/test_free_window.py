"""The last six months of a contract, and the two ways out of it."""

import pytest

from tests.api.negotiation.stories import (
    knows_nothing,
    listening,
    mail_to,
    publish,
    renewal,
)
from tests.support.market import (
    TODAY,
    agree_alone,
    bid,
    consent_to,
    fee,
    free,
    personal_offer,
    register,
    wages,
)

EARLY_RELEASE = fee(lines=[{"compensation": {"amount": "750000"}}], startsOn=TODAY)


@pytest.mark.parametrize(
    ("last_day", "first_free_day", "opens_on", "just_before", "madrid_midnight"),
    [
        ("2028-06-30", "2028-07-01", "2028-01-01", "2027-12-31T22:59:59Z", "2027-12-31T23:00Z"),
        ("2027-12-31", "2028-01-01", "2027-07-01", "2027-06-30T21:59:59Z", "2027-06-30T22:00Z"),
    ],
)
async def test_the_free_window_opens_six_months_before_the_contract_runs_out(
    market, clock, seller, buyer, last_day, first_free_day, opens_on, just_before, madrid_midnight
):
    person = await market.record("Luka Brant", seller, last_day)
    terms = free(startsOn=first_free_day)
    assert (await buyer.professional(person, "freeWindowOpensOn")).free_window_opens_on == opens_on
    clock.set(just_before)
    refusal = await buyer.refused.deal_open(professional_id=person, terms=terms)
    assert (refusal.code, refusal.changes_on) == ("DEAL_TYPE_NOT_AVAILABLE", opens_on)
    clock.set(madrid_midnight)
    assert (await bid(buyer, person, terms)).state == "SENT"


async def test_a_listing_neither_opens_nor_shuts_the_free_window(
    seller, buyer, player, leaver, listing
):
    refusal = await buyer.refused.deal_open(
        professional_id=player, listing_id=listing, terms=free(startsOn="2030-07-01")
    )
    assert refusal.code == "DEAL_TYPE_NOT_AVAILABLE"
    await seller.listing_withdraw(id=await publish(seller, leaver))
    assert (await bid(buyer, leaver, free())).state == "SENT"


async def test_a_move_at_expiry_has_no_club_leg_and_pays_the_old_club_nothing(buyer, leaver):
    for line in (
        {"fixedFee": {"amount": "1"}},
        {"compensation": {"amount": "1"}},
        {"sellOn": {"percent": "10", "basis": "FEE"}},
    ):
        refusal = await buyer.refused.deal_open(professional_id=leaver, terms=free(lines=[line]))
        assert refusal.code == "LINE_NOT_ALLOWED"
    offer = await bid(buyer, leaver, free())
    await buyer.refused.offer_send(deal_id=offer.deal, leg="CLUB", terms=free(lines=[]))
    assert (await buyer.deal(offer.deal)).club_leg is None


async def test_the_old_club_gets_one_notice_that_names_the_suitor_and_no_terms(
    seller, buyer, leaver
):
    offer = await bid(buyer, leaver, free())
    [notice] = await seller.events("type headline offer { id }")
    assert (notice.type, notice.offer) == ("FREE_MOVE_NOTICE", None)
    assert "Northbridge" in notice.headline and "000" not in notice.headline
    assert await seller.offer(offer) is None
    await buyer.offer_revise(offer_id=offer, terms=free(endsOn="2030-06-30"))
    assert (await seller.told()).count("FREE_MOVE_NOTICE") == 1


async def test_his_own_approach_stays_secret_until_the_new_club_accepts(seller, buyer, leaver):
    offer = await bid(leaver, leaver, free(), acquiring_club_id=buyer)
    await buyer.offer_mark_seen(offer_id=offer)
    assert await knows_nothing(seller, offer.deal)
    await buyer.offer_accept(offer_id=offer)
    assert await seller.told() == ["FREE_MOVE_NOTICE"]


async def test_his_own_approach_is_notified_when_the_new_club_counters(seller, buyer, leaver):
    offer = await bid(leaver, leaver, free(), acquiring_club_id=buyer)
    await buyer.offer_counter(offer_id=offer, terms=free(endsOn="2029-06-30"))
    assert await seller.told() == ["FREE_MOVE_NOTICE"]


async def test_the_old_club_may_answer_the_notice_with_a_renewal(seller, buyer, leaver):
    elsewhere = await bid(buyer, leaver, free())
    assert (await agree_alone(seller, leaver, renewal())).stage == "AGREED"
    assert (await buyer.deal(elsewhere.deal)).close_reason == "OVERTAKEN"


async def test_leaving_at_once_opens_the_club_leg_with_compensation(seller, buyer, leaver):
    at_expiry = await bid(buyer, leaver, free())
    deal = at_expiry.deal
    proposal = await seller.offer_send(deal_id=deal, leg="CLUB", terms=EARLY_RELEASE)
    await buyer.offer_accept(offer_id=proposal.offer)
    at_once = (await buyer.offer_revise(offer_id=at_expiry, terms=wages())).offer
    await leaver.offer_accept(offer_id=at_once)
    agreed = (await leaver.consent_give(**consent_to(at_once))).deal
    assert (agreed.stage, agreed.deal_type) == ("AGREED", "PERMANENT")
    paid = await seller.offer(proposal.offer, "valuation { guaranteed { amount } }")
    assert paid.valuation.guaranteed.amount == "750000.00"


async def test_the_old_club_cannot_refuse_or_withdraw_a_free_move(seller, buyer, leaver):
    deal = (await bid(buyer, leaver, free())).deal
    await seller.refused.consent_refuse(deal_id=deal, gate="OWNING_CLUB", reason="He stays")
    await seller.refused.deal_withdraw(deal_id=deal, reason="He stays")
    assert (await buyer.deal(deal)).stage == "OPEN"


async def test_proposing_an_immediate_move_gives_the_old_club_no_veto(seller, buyer, leaver):
    offer = await bid(buyer, leaver, free())
    await seller.offer_send(deal_id=offer.deal, leg="CLUB", terms=EARLY_RELEASE)
    await seller.refused.consent_refuse(deal_id=offer.deal, gate="OWNING_CLUB", reason="He stays")
    await seller.refused.deal_withdraw(deal_id=offer.deal, reason="He stays")
    await leaver.offer_accept(offer_id=offer)
    deal = (await leaver.consent_give(**consent_to(offer))).deal
    assert (deal.stage, deal.deal_type) == ("AGREED", "FREE")


async def test_rejecting_compensation_does_not_undo_an_accepted_free_move(seller, buyer, leaver):
    offer = await bid(buyer, leaver, free())
    await leaver.offer_accept(offer_id=offer)
    early = await buyer.offer_send(deal_id=offer.deal, leg="CLUB", terms=EARLY_RELEASE)
    await seller.offer_reject(offer_id=early.offer, reason="He sees out the season")
    assert (await leaver.consent_give(**consent_to(offer))).deal.stage == "AGREED"


async def test_the_old_club_cannot_freeze_a_free_move(seller, buyer, leaver):
    listing = await publish(seller, leaver)
    offer = await bid(buyer, leaver, free(), listing_id=listing)
    await seller.listing_withdraw(id=listing)
    assert not (await leaver.offer_accept(offer_id=offer)).deal.frozen


async def test_the_old_club_does_not_follow_the_personal_talks(seller, buyer, leaver):
    offer = await bid(buyer, leaver, free())
    async with listening(seller) as heard:
        await leaver.offer_reject(offer_id=offer, reason="Too short")
        await personal_offer(buyer, offer.deal, free(endsOn="2032-06-30"))
    assert heard[seller] == []


async def test_a_free_move_goes_through_though_the_old_club_is_no_member(market, sql, buyer):
    old = await market.shadow_club("Monteverde", contact_email="office@monteverde.test")
    leaver = await market.person("Teo Marin", old, "2027-06-30")
    await market.window("2027-01-01T00:00Z", "2027-09-01T22:00Z")
    deal = await agree_alone(buyer, leaver, free())
    assert (await register(buyer, leaver, deal)).stage == "REGISTERED"
    [notice] = await mail_to(sql, "office@monteverde.test")
    assert "Northbridge" in notice and "1,000,000" not in notice and "1000000" not in notice
