import asyncio

import pytest

from tests.api.after_agreement.steps import add_on, ledger, payments, transfer
from tests.support.market import (
    accept_both_legs,
    consent_to,
    eur,
    fee,
    personal_offer,
    register,
    wages,
)

IN_PARTS = {"instalments": {"total": "100000000", "count": 3}}
BONUS = {"signingBonus": {"amount": "500000", "dueOn": "2027-02-01"}}


def lines(rows):
    return [(row.due_on, row.amount.amount, row.state) for row in rows]


@pytest.fixture
async def deal(market, seller, buyer, player):
    await market.window()
    return await transfer(seller, buyer, player, fee(0, IN_PARTS, add_on()), wages(1, BONUS))


async def claim(club, deal, **more):
    return (await club.add_on_claim(deal_id=deal, leg="CLUB", line_index=2, **more)).payment


async def test_instalments_and_add_ons_are_confirmed_and_both_ledgers_agree(deal, seller, buyer):
    first, second, _ = await ledger(seller)
    await buyer.payment_mark(payment_id=first, note="Transfer 1")
    await seller.payment_confirm(payment_id=first)
    await buyer.payment_mark(payment_id=second)
    caps = await claim(seller, deal, evidence="Ten caps.", due_on="2028-06-01")
    await buyer.add_on_confirm(payment_id=caps)
    await buyer.payment_mark(payment_id=caps)
    await seller.payment_confirm(payment_id=caps)

    receivable = await ledger(seller, "direction: RECEIVABLE")
    assert lines(receivable) == [
        ("2027-01-10", "33333333.34", "PAID"),
        ("2028-01-10", "33333333.33", "MARKED"),
        ("2028-06-01", "1000000.00", "PAID"),
        ("2029-01-10", "33333333.33", "DUE"),
    ]
    payable = await ledger(buyer, "direction: PAYABLE")
    assert lines(row for row in payable if row.leg == "CLUB") == lines(receivable)
    assert [row.actions for row in receivable] == [[], ["CONFIRM", "DISPUTE"], [], []]
    assert lines(await payments(buyer, deal)) == lines(payable)


async def test_one_days_payments_follow_their_terms(market, seller, buyer, player):
    await market.window()
    parts = {"instalments": {"payments": [{"amount": "2"}, {"amount": "9", "dueOn": "2027-06-01"}]}}
    agent_fee = {"agentFee": {"amount": "4", "paidBy": "ACQUIRING_CLUB"}}
    personal = wages(1, {"signingBonus": {"amount": "3"}}, agent_fee)
    deal = await transfer(seller, buyer, player, fee(1, parts), personal)
    rows = await ledger(buyer)
    assert [row.amount.amount for row in rows] == ["1.00", "2.00", "3.00", "4.00", "9.00"]
    assert await payments(buyer, deal) == rows


async def test_a_ledger_holds_both_directions_by_date(market, deal, seller, buyer):
    await market.window(country="ES")
    makeweight = await market.person("Sam Hale", buyer)
    later = {"fixedFee": {"amount": "7", "dueOn": "2028-03-01"}}
    await transfer(buyer, seller, makeweight, fee(0, later))
    rows = await ledger(seller)
    assert [row.direction for row in rows] == ["RECEIVABLE"] * 2 + ["PAYABLE", "RECEIVABLE"]
    assert await ledger(seller, "direction: PAYABLE") == rows[2:3]
    assert await ledger(seller, 'dueFrom: "2028-01-10", dueUntil: "2028-03-01"') == rows[1:3]
    page = "query($a: String) { ledger(first: 2, after: $a) { edges { cursor node { id } } } }"
    cursor = (await seller.query(page)).ledger.edges[-1].cursor
    rest = (await seller.query(page, a=cursor)).ledger.edges
    assert [edge.node.id for edge in rest] == [row.id for row in rows[2:]]


async def test_a_payment_follows_its_leg_and_the_tier(market, deal, seller, buyer, player, admin):
    sporting = await market.staff(buyer, "NEGOTIATOR", "SPORTING")
    (bonus,) = await ledger(player, selection="id payee line { summary }")
    assert bonus.line.summary == "Signing bonus of EUR 500,000.00, due on 2027-02-01"
    for party in (seller, sporting):
        assert [row.leg for row in await ledger(party)] == ["CLUB"] * 3
        assert await payments(party, deal) == await ledger(party)
        assert (await party.refused.payment_mark(payment_id=bonus)).code == "NOT_FOUND"
    assert await ledger(await market.staff(buyer, "SCOUT")) == await payments(admin, deal) == []


async def test_claims_at_once_stop_at_the_agreed_number_and_a_declined_one_frees_its_place(
    deal, seller, buyer
):
    again = {"deal_id": deal, "leg": "CLUB", "line_index": 2}
    tries = await asyncio.gather(*(seller.attempt("addOnClaim", **again) for _ in range(5)))
    first, _ = [each.payment for each in tries if not each.errors]
    reading = "addOns { lineIndex timesLeft claimable }"
    assert (await seller.deal(deal, reading)).add_ons == [
        {"lineIndex": 2, "timesLeft": 0, "claimable": False}
    ]
    await buyer.add_on_decline(payment_id=first, reason="Nine caps.")
    assert (await seller.deal(deal, reading)).add_ons[0].claimable


async def test_voiding_cancels_what_is_unpaid_and_keeps_what_was_paid(deal, seller, buyer, admin):
    first, second, _ = await ledger(seller)
    for each in (first, second):
        await buyer.payment_mark(payment_id=each)
    await seller.payment_confirm(payment_id=first)
    await claim(seller, deal, due_on="2030-01-01")
    assert len(await ledger(seller, "outstandingOnly: true")) == 3
    await admin.registration_void(deal_id=deal, reason="Forged papers.")
    assert [row.state for row in await ledger(seller)] == ["PAID"] + ["CANCELLED"] * 3
    assert await ledger(buyer, "outstandingOnly: true") == []


async def test_nothing_is_owed_before_registration(seller, buyer, player):
    await player.consent_give(**consent_to(await accept_both_legs(seller, buyer, player)))
    assert await ledger(seller) == await ledger(buyer) == []


async def test_what_a_duplicate_club_is_owed_moves_with_the_merge(market, seller, buyer, admin):
    await market.window()
    duplicate = await market.shadow_club("Puerto Alto CF")
    person = await market.person("Teo Marin", duplicate, contract={"releaseClause": eur(9)})
    await person.release_clause_disclose(professional_id=person, club_id=buyer)
    deal = (await buyer.release_clause_meet(professional_id=person)).deal
    personal = await personal_offer(buyer, deal)
    await person.offer_accept(offer_id=personal)
    await person.consent_give(**consent_to(personal))
    await register(buyer, person, deal)
    await buyer.review_create(deal_id=deal, subject="OWNING_CLUB", rating=3)
    await admin.club_merge(duplicate_id=duplicate, into_id=seller)
    assert lines(await ledger(seller)) == [("2027-01-10", "9.00", "DUE")]
    assert (await seller.deal(deal, "reviews { rating }")).reviews == [{"rating": 3}]
