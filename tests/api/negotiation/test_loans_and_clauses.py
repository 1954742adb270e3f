"""Loans, how they end, and the clauses that open a deal at a set price."""

import pytest

from tests.api.negotiation.stories import JULY, ending, lend, loan_wages, missing
from tests.support.market import (
    agree,
    bid,
    consent_to,
    eur,
    fee,
    loan,
    personal_offer,
    register,
    wages,
)


def purchase(kind, **details):
    return {"purchaseClause": {"amount": "30000000", "kind": kind, **details}}


@pytest.fixture
async def star(market, seller):
    return await market.person("Dani Roca", seller, contract={"releaseClause": eur(60_000_000)})


@pytest.fixture
async def clause_met(buyer, star):
    await star.release_clause_disclose(professional_id=star, club_id=buyer)
    return (await buyer.release_clause_meet(professional_id=star)).deal


async def clubs_of(player):
    seen = await player.professional(player, "club { id } loanClub { id }")
    return seen.club.id, seen.loan_club and seen.loan_club.id


async def price(club, deal):
    seen = await club.deal(deal, "clubLeg { latestOffer { valuation { guaranteed { amount } } } }")
    return seen.club_leg.latest_offer.valuation.guaranteed.amount


async def test_a_loan_leaves_the_parent_contract_and_he_returns_by_date_alone(
    market, clock, seller, buyer, player
):
    await lend(market, seller, buyer, player)
    assert await seller.professional(player, "contractEndsOn loanEndsOn") == {
        "contractEndsOn": "2030-06-30",
        "loanEndsOn": "2027-06-30",
    }
    clock.set("2027-06-30T21:59Z")
    assert await clubs_of(player) == (seller.id, buyer.id)
    clock.set("2027-06-30T23:00Z")
    assert await clubs_of(player) == (seller.id, None)


async def test_the_parent_club_owns_him_during_a_loan(market, seller, buyer, rival, player):
    await lend(market, seller, buyer, player)
    await buyer.refused.listing_publish(professional_id=player)
    offer = await bid(rival, player, fee(**JULY))
    assert (await seller.inbox("WORK_OWED"), await buyer.deal(offer.deal)) == (
        [offer.deal.id],
        None,
    )


async def test_the_two_clubs_together_end_a_loan_early(market, seller, buyer, player):
    deal = await lend(market, seller, buyer, player)
    await player.refused.loan_end(deal_id=deal)
    await seller.loan_end(deal_id=deal)
    await seller.attempt("loan_end", deal_id=deal)
    assert await clubs_of(player) == (seller.id, buyer.id)
    assert (await buyer.told())[-1] == "LOAN_END_REQUESTED"
    await buyer.loan_end(deal_id=deal)
    assert (await clubs_of(player), (await player.told())[-1]) == ((seller.id, None), "LOAN_ENDED")


async def test_a_recall_clause_lets_the_parent_alone_end_the_loan(market, seller, buyer, player):
    deal = await lend(market, seller, buyer, player, {"recallClause": {}})
    await seller.loan_end(deal_id=deal)
    assert await clubs_of(player) == (seller.id, None)


async def test_a_recall_clause_gives_the_borrower_nothing(market, seller, buyer, player):
    deal = await lend(market, seller, buyer, player, {"recallClause": {}})
    await buyer.loan_end(deal_id=deal)
    assert await clubs_of(player) == (seller.id, buyer.id)


async def test_a_recall_clause_holds_only_in_its_period(market, clock, seller, buyer, player):
    deal = await lend(market, seller, buyer, player, {"recallClause": {"startsOn": "2027-03-01"}})
    await seller.loan_end(deal_id=deal)
    assert await clubs_of(player) == (seller.id, buyer.id)
    clock.set("2027-03-01T12:00Z")
    await seller.loan_end(deal_id=deal)
    assert await clubs_of(player) == (seller.id, None)


async def test_no_third_club_starts_a_move_during_a_loan(market, seller, buyer, rival, player):
    await lend(market, seller, buyer, player)
    for terms in (fee(startsOn="2027-06-30"), loan(startsOn="2027-02-01")):
        refusal = await rival.refused.deal_open(professional_id=player, terms=terms)
        assert refusal.code == "ON_LOAN"
    assert (await agree(seller, rival, player, fee(**JULY), wages(**JULY))).stage == "AGREED"


async def test_the_borrower_can_buy_him_during_the_loan(market, clock, seller, buyer, player):
    await lend(market, seller, buyer, player)
    clock.set("2027-01-20T12:00Z")
    deal = await agree(seller, buyer, player, fee(), wages(startsOn="2027-01-20"))
    await register(buyer, player, deal)
    assert await clubs_of(player) == (buyer.id, None)


async def test_an_option_opens_a_permanent_deal_at_its_price_whatever_the_switch(
    market, admin, seller, buyer, player
):
    lent = await lend(market, seller, buyer, player, purchase("OPTION"))
    await admin.direct_approach_set(actor="CLUB", enabled=False)
    await seller.refused.purchase_clause_exercise(deal_id=lent)
    deal = (await buyer.purchase_clause_exercise(deal_id=lent)).deal
    assert deal.id != lent.id and await price(seller, deal) == "30000000.00"
    assert (deal.deal_type, deal.club_leg.state) == ("PERMANENT", "ACCEPTED")
    assert deal.owning_club_gate.state == "GRANTED"
    assert set(await missing(player, deal)) == {"PERSONAL_TERMS", "PROFESSIONAL_CONSENT"}
    await buyer.refused.purchase_clause_exercise(deal_id=lent)
    assert (await buyer.deal_withdraw(deal_id=deal, reason="Too dear")).deal.stage == "CLOSED"


async def test_a_loan_with_no_clause_gives_no_right_to_buy(market, seller, buyer, player):
    lent = await lend(market, seller, buyer, player)
    await buyer.refused.purchase_clause_exercise(deal_id=lent)
    assert await seller.inbox() == [lent.id]


async def test_an_option_runs_out_after_its_last_day(market, clock, seller, buyer, player):
    lent = await lend(market, seller, buyer, player, purchase("OPTION", exerciseBy="2027-03-31"))
    clock.set("2027-03-31T12:00Z")
    assert "EXERCISE_PURCHASE_CLAUSE" in (await buyer.deal(lent)).actions
    clock.set("2027-04-01T12:00Z")
    await buyer.refused.purchase_clause_exercise(deal_id=lent)


async def test_an_obligation_binds_the_buyer_and_not_the_player(market, seller, buyer, player):
    lent = await lend(market, seller, buyer, player, purchase("OBLIGATION"))
    deal = (await buyer.purchase_clause_exercise(deal_id=lent)).deal
    await buyer.refused.deal_withdraw(deal_id=deal, reason="Too dear")
    await player.consent_refuse(deal_id=deal, gate="PROFESSIONAL", reason="Going home")
    assert await ending(seller, deal) == ("CLOSED", "CONSENT_REFUSED")


async def test_a_release_clause_is_met_only_by_a_club_that_he_showed_it_to(buyer, rival, star):
    await buyer.refused.release_clause_meet(professional_id=star)
    await buyer.refused.release_clause_disclose(professional_id=star, club_id=buyer)
    await star.release_clause_disclose(professional_id=star, club_id=buyer)
    await rival.refused.release_clause_meet(professional_id=star)
    assert (await buyer.release_clause_meet(professional_id=star)).deal.stage == "OPEN"


async def test_a_withheld_release_clause_answers_like_none(buyer, player, star):
    withheld = await buyer.refused.release_clause_meet(professional_id=star)
    assert withheld == await buyer.refused.release_clause_meet(professional_id=player)


async def test_a_met_release_clause_leaves_the_owner_no_way_out(seller, buyer, clause_met):
    assert clause_met.owning_club_gate.state == "GRANTED"
    assert await seller.told() != []
    await seller.refused.deal_withdraw(deal_id=clause_met, reason="He stays")
    await seller.refused.consent_refuse(deal_id=clause_met, gate="OWNING_CLUB", reason="He stays")
    for club in (seller, buyer):
        await club.refused.offer_send(deal_id=clause_met, leg="CLUB", terms=fee(1))
    assert await price(seller, clause_met) == "60000000.00"


async def test_the_price_of_a_met_clause_never_lapses(buyer, star, clause_met):
    await star.offer_reject(offer_id=await personal_offer(buyer, clause_met), reason="Too little")
    better = await personal_offer(buyer, clause_met, wages(5_000_000))
    assert (await star.offer_accept(offer_id=better)).deal.stage == "OPEN"
    assert (await star.consent_give(**consent_to(better))).deal.stage == "AGREED"


async def test_a_met_clause_buys_a_permanent_move_and_no_loan(buyer, star, clause_met):
    sent = await buyer.attempt("offer_send", deal_id=clause_met, leg="PERSONAL", terms=loan_wages())
    refusal = (
        sent.errors[0] if sent.errors else await star.refused.offer_accept(offer_id=sent.offer)
    )
    assert refusal.code in ("TERMS_MISMATCH", "DEAL_TYPE_NOT_AVAILABLE")
