"""Concessions, impasses and verdicts."""

import asyncpg
import pytest

from tests.api.bargaining.steps import (
    add_document,
    agree_procedure,
    arbitrator,
    download,
    landmarks,
    leg_of,
    said,
    values,
)
from tests.api.negotiation.stories import ending, let_talk
from tests.support.market import bid, fee, free, personal_offer


async def _concede(club, offer, amount, gives, asks, **more):
    concessions = [{"gives": gives, "asks": asks}]
    answer = club.offer_counter(offer_id=offer, terms=fee(amount), concessions=concessions, **more)
    return (await answer).offer


async def test_two_clubs_reach_their_limit_accept_a_verdict_and_the_player_still_refuses(
    market, seller, buyer, player
):
    judge, other_admin = await arbitrator(market), market.admin
    offer = await bid(buyer, player, fee(10))
    deal = await let_talk(seller, offer.deal)
    await personal_offer(buyer, deal)
    await buyer.message_send(deal_id=deal, leg="PERSONAL", text="Not for the arbitrator.")
    document = await add_document(seller, deal)
    await seller.deductions_set(
        deal_id=deal, leg="CLUB", deductions=[{"label": "A", "percent": "5"}]
    )
    await agree_procedure(buyer, seller, deal, judge, rounds=3)
    offer = await _concede(seller, offer, 30, "No sell-on", "Cash up front")
    assert await values(judge, deal) == []
    offer = await _concede(buyer, offer, 15, "Five more", "A friendly match")
    refusal = await seller.refused.offer_counter(offer_id=offer, terms=fee(28))
    assert refusal.code == "IN_ARBITRATION"
    assert (await judge.told())[-1] == (await seller.told())[-1] == "ARBITRATION_OPENED"

    assert await values(judge, deal) == [10, 30, 15]
    assert [kind for (kind,) in await said(judge, deal, "kind")] == [
        "DOCUMENT",
        *["CONCESSION"] * 2,
    ]
    assert (await download(judge, document)).status_code == 200
    assert (
        await values(judge, deal, "personalLeg") == await said(judge, deal, leg="personalLeg") == []
    )
    assert await values(other_admin, deal) == await said(other_admin, deal) == []
    assert (await leg_of(judge, deal, "actions")).actions == ["GIVE_VERDICT"]
    verdict = {"deal_id": deal, "leg": "CLUB", "terms": fee(22), "reasons": "Halfway."}
    assert (await other_admin.refused.verdict_give(**verdict)).code == "FORBIDDEN"
    await judge.verdict_give(**verdict)
    assert (await judge.refused.verdict_give(**verdict)).code == "FORBIDDEN"
    assert (await values(judge, deal), (await download(judge, document)).status_code) == ([], 404)

    seen = await leg_of(seller, deal, "state inArbitration verdict { text }")
    assert seen == {"state": "COUNTERED", "inArbitration": False, "verdict": {"text": "Halfway."}}
    await buyer.offer_accept(offer_id=(await seller.verdict_send(deal_id=deal, leg="CLUB")).offer)
    assert (await values(buyer, deal))[-1] == 22
    await player.consent_refuse(deal_id=deal, gate="PROFESSIONAL", reason="I stay.")
    assert await ending(buyer, deal) == ("CLOSED", "CONSENT_REFUSED")


async def test_a_concession_names_its_return_and_enters_the_ledger_when_it_is_sent(
    seller, buyer, player, sql
):
    offer = await bid(buyer, player)
    for asks in (None, " "):
        concessions = [{"gives": "Less", "asks": asks}]
        refusal = await seller.refused.offer_counter(
            offer_id=offer, terms=fee(), concessions=concessions
        )
        assert refusal.field == ["concessions", "0", "asks"]
    both = [{"gives": gives, "asks": "Speed"} for gives in ("Zeal", "Art")]
    drafted = await seller.offer_counter(offer_id=offer, terms=fee(), concessions=both, draft=True)
    ledger = "concessions(first: 1) { totalCount nodes { text asks bySide offer { number } } }"
    assert (await leg_of(buyer, offer.deal, ledger)).concessions.total_count == 0
    await seller.draft_send(offer_id=drafted.offer)
    assert (await leg_of(buyer, offer.deal, ledger)).concessions == {
        "totalCount": 2,
        "nodes": [
            {"text": "Zeal", "asks": "Speed", "bySide": "OWNING_CLUB", "offer": {"number": 2}}
        ],
    }
    for change in ("UPDATE entry SET text = ''", "DELETE FROM entry"):
        with pytest.raises(asyncpg.IntegrityConstraintViolationError):
            await sql.execute(change)


async def test_an_accepted_leg_skips_arbitration(market, seller, buyer, player):
    judge, offer = await arbitrator(market), await bid(buyer, player)
    await agree_procedure(buyer, seller, offer.deal, judge, rounds=1)
    assert await values(judge, offer.deal) == [10_000_000]
    await seller.offer_accept(offer_id=offer)
    assert await values(judge, offer.deal) == []
    verdict = {"deal_id": offer.deal, "leg": "CLUB", "terms": fee(), "reasons": "Late."}
    assert (await judge.refused.verdict_give(**verdict)).code == "FORBIDDEN"


async def test_an_impasse_asks_for_arbitration_only_once_an_arbitrator_is_agreed(
    market, seller, buyer, player
):
    judge, deal = await arbitrator(market), (await bid(buyer, player)).deal
    leg = {"deal_id": deal, "leg": "CLUB"}
    impasse = leg | {"reason": "Too far apart.", "next_step": "ARBITRATION"}
    await buyer.procedure_propose(**leg, arbitrator_id=judge)
    first = (await leg_of(seller, deal, "proposedProcedure { id }")).proposed_procedure
    assert (await seller.refused.impasse_declare(**impasse)).field == ["nextStep"]
    assert (await buyer.refused.procedure_agree(**leg, procedure_id=first)).code == "NOT_YOUR_TURN"
    await buyer.procedure_propose(**leg, arbitrator_id=judge, rounds=1)
    assert (await seller.refused.procedure_agree(**leg, procedure_id=first)).field == [
        "procedureId"
    ]
    await agree_procedure(seller, buyer, deal, judge)
    assert (await seller.impasse_declare(**impasse)).deal.stage == "OPEN"
    assert (await leg_of(buyer, deal, "inArbitration")).in_arbitration
    await judge.arbitrator_set(name="The Panel", available=False)
    assert (await buyer.query("{ arbitrators { name } }")).arbitrators == []
    assert (await buyer.refused.procedure_propose(**leg, arbitrator_id=judge)).code == "NOT_FOUND"


async def test_any_other_impasse_closes_the_deal_and_its_reason_follows_the_leg(
    seller, buyer, player, listing
):
    deal = (await bid(buyer, player, listing_id=listing)).deal
    await seller.impasse_declare(deal_id=deal, leg="CLUB", reason="No.", next_step="BACK_TO_MARKET")
    assert await ending(player, deal) == ("CLOSED", "IMPASSE")
    assert [(await each.deal(deal)).close_note for each in (buyer, player)] == ["No.", None]
    assert (await landmarks(buyer, deal))[-1] == ("IMPASSE", 1)
    assert await landmarks(player, deal) == []


async def test_an_impasse_is_no_way_for_a_club_to_stop_a_free_move(seller, buyer, leaver):
    deal = (await bid(buyer, leaver, free())).deal
    await seller.offer_send(deal_id=deal, leg="CLUB", terms=fee())
    refusal = await seller.refused.impasse_declare(
        deal_id=deal, leg="CLUB", reason="No.", next_step="NOTHING"
    )
    assert refusal.message == "The owning club cannot stop a free move."


async def test_a_seat_that_reads_no_pay_is_not_told_of_arbitration_over_it(market, buyer, leaver):
    judge, lowered = await arbitrator(market), await market.staff(buyer, "NEGOTIATOR", "SPORTING")
    deal = (await bid(buyer, leaver, free())).deal
    await agree_procedure(buyer, leaver, deal, judge, "PERSONAL", rounds=1)
    told = ["ARBITRATION_OPENED" in await each.told() for each in (buyer, judge, lowered)]
    assert told == [True, True, False]
