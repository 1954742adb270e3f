"""A seat's read tier holds whatever the audience, and in its own club too."""

import pytest

from tests.support.market import bid, eur, fee, personal_offer, wages
from tests.support.sight import EVERYTHING, SPORTING, seen, set_all


@pytest.mark.parametrize("club", ["seller", "rival"])
async def test_a_lowered_seat_reads_no_more_than_its_tier(
    market, seller, rival, player, listing, club
):
    await set_all(seller, "PUBLIC")
    owner = seller if club == "seller" else rival
    assert await seen(await market.staff(owner, "NEGOTIATOR"), player) == EVERYTHING
    assert await seen(await market.staff(owner, "NEGOTIATOR", "SPORTING"), player) == SPORTING
    assert await seen(await market.staff(owner, "SCOUT", "BASIC"), player) == {"PROFILE"}


async def test_a_basic_seat_reads_no_free_window_and_no_loan_date(market, rival, leaver):
    scout = await market.staff(rival, "SCOUT", "BASIC")
    fields = "contractEndsOn freeWindowOpensOn dealTypes"
    assert await scout.professional(leaver, fields) == {
        "contractEndsOn": None,
        "freeWindowOpensOn": None,
        "dealTypes": ["PERMANENT", "LOAN"],
    }


@pytest.mark.parametrize(
    ("role", "tier"), [("OWNER", "SPORTING"), ("NEGOTIATOR", "BASIC"), ("SCOUT", "FULL")]
)
async def test_a_tier_that_the_role_cannot_have_is_refused(market, seller, role, tier):
    seat_id = await (await market.staff(seller, role)).seat_id()
    refusal = await seller.refused.seat_tier_set(seat_id=seat_id, tier=tier)
    assert (refusal.code, refusal.field) == ("INVALID", ["tier"])


async def test_a_negotiator_who_reads_no_pay_sees_personal_terms_by_state_only(
    market, seller, buyer, player
):
    junior = await market.staff(buyer, "NEGOTIATOR", "SPORTING")
    offer = await bid(junior, player)
    await seller.offer_accept(offer_id=offer)
    refusal = await junior.refused.offer_send(deal_id=offer.deal, leg="PERSONAL", terms=wages())
    assert refusal.code == "FORBIDDEN"
    personal = await personal_offer(buyer, offer.deal)
    await buyer.offer_revise(offer_id=personal, terms=wages(2), draft=True)
    deal = await junior.deal(offer.deal)
    assert deal.personal_leg == {"state": "SENT", "latestOffer": None, "draft": None}
    assert deal.club_leg.latest_offer.id == offer.id
    assert await junior.offer(personal) is None
    assert (await junior.refused.offer_withdraw(offer_id=personal)).code == "NOT_FOUND"
    await player.consent_refuse(deal_id=offer.deal, gate="PROFESSIONAL", reason="Pay me 3m")
    assert (await buyer.deal(offer.deal)).close_note == "Pay me 3m"
    assert (await junior.deal(offer.deal)).close_note is None


async def test_a_negotiator_who_reads_no_pay_cannot_meet_a_release_clause(market, seller, buyer):
    star = await market.person("Star", seller, contract={"releaseClause": eur(60_000_000)})
    await star.release_clause_disclose(professional_id=star, club_id=buyer)
    junior = await market.staff(buyer, "NEGOTIATOR", "SPORTING")
    assert (await junior.professional(star, "releaseClause { amount }")).release_clause is None
    await junior.refused.release_clause_meet(professional_id=star)
    await buyer.release_clause_meet(professional_id=star)


async def test_an_open_subscription_follows_the_tier_at_delivery(market, seller, buyer, player):
    negotiator = await market.staff(seller, "NEGOTIATOR")
    async with negotiator.subscribe("professional { yearlySalary { amount } }") as stream:
        offer = await bid(buyer, player)
        assert (await stream.next()).professional.yearly_salary
        await seller.seat_tier_set(seat_id=await negotiator.seat_id(), tier="SPORTING")
        await buyer.offer_revise(offer_id=offer, terms=fee(11))
        assert (await stream.next()).professional.yearly_salary is None
