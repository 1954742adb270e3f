"""The two consents, and how the two legs come to one agreement."""

import pytest

from tests.api.negotiation.stories import (
    JULY,
    agreed_fee,
    ending,
    knows_nothing,
    let_talk,
    listening,
    loan_wages,
    missing,
)
from tests.support.market import (
    TODAY,
    accept_both_legs,
    agree,
    bid,
    consent_to,
    fee,
    free,
    loan,
    personal_offer,
    wages,
)


@pytest.fixture
async def consented(seller, buyer, player, offer):
    """The personal offer, accepted and consented to, while the bid is still open."""
    await let_talk(seller, offer.deal)
    personal = await personal_offer(buyer, offer.deal)
    await player.offer_accept(offer_id=personal)
    await player.consent_give(**consent_to(personal))
    return personal


async def test_the_buyer_talks_to_the_player_only_with_his_clubs_consent(
    seller, buyer, player, listing
):
    deal = (await bid(buyer, player, listing_id=listing)).deal
    refusal = await buyer.refused.offer_send(deal_id=deal, leg="PERSONAL", terms=wages())
    assert refusal.code == "OWNER_CONSENT_REQUIRED"
    async with listening(buyer, player) as heard:
        assert (await let_talk(seller, deal)).club_leg.state == "SENT"
    assert heard == {buyer: ["CONSENT_GIVEN"], player: ["CONSENT_GIVEN"]}
    assert (await personal_offer(buyer, deal)).state == "SENT"


async def test_an_accepted_fee_gives_the_clubs_consent_whoever_accepts(seller, buyer, offer):
    counter = await seller.offer_counter(offer_id=offer, terms=fee(15_000_000))
    assert counter.deal.owning_club_gate.state == "PENDING"
    accepted = await buyer.offer_accept(offer_id=counter.offer)
    assert accepted.deal.owning_club_gate.state == "GRANTED"


async def test_nobody_decides_anothers_gate(admin, seller, buyer, player, listing):
    offer = await bid(buyer, player, listing_id=listing)
    for party in (buyer, player, admin):
        await party.refused.consent_give(deal_id=offer.deal, gate="OWNING_CLUB")
        await party.refused.consent_refuse(deal_id=offer.deal, gate="OWNING_CLUB", reason="No")
    await seller.offer_accept(offer_id=offer)
    personal = await personal_offer(buyer, offer.deal)
    await player.offer_accept(offer_id=personal)
    for party in (seller, buyer, admin):
        await party.refused.consent_give(**consent_to(personal))
    assert (await buyer.deal(offer.deal)).professional_gate.state == "PENDING"


async def test_his_consent_names_the_personal_offer_that_stands_accepted(seller, buyer, player):
    first = await accept_both_legs(seller, buyer, player)
    await player.refused.consent_give(deal_id=first.deal, gate="PROFESSIONAL")
    second = await personal_offer(buyer, first.deal, wages(500_000))
    await player.refused.consent_give(**consent_to(second))
    await player.offer_accept(offer_id=second)
    await player.refused.consent_give(**consent_to(first))
    assert (await player.consent_give(**consent_to(second))).deal.stage == "AGREED"


async def test_an_agent_consents_only_if_his_mandate_says_so(market, seller, buyer, player, agent):
    personal = await accept_both_legs(seller, buyer, player)
    await agent.refused.consent_give(**consent_to(personal))
    await player.mandate_end(id=agent.mandate)
    trusted = await market.agent(player, "Bo Trusted", may_answer=True, may_consent=True)
    assert (await trusted.consent_give(**consent_to(personal))).deal.stage == "AGREED"


async def test_being_told_and_reading_grant_no_gate(market, seller, buyer, player):
    personal = await accept_both_legs(seller, buyer, player)
    await player.events("type headline deal { id actions } offer { id actions }")
    await market.settle()
    assert await ending(player, personal.deal) == ("OPEN", None)
    assert await missing(buyer, personal.deal) == {"PROFESSIONAL_CONSENT": ["PROFESSIONAL"]}


async def test_the_clubs_refusal_closes_the_deal_and_its_reason_follows_the_club_leg(
    seller, buyer, player, listing
):
    deal = (await bid(buyer, player, listing_id=listing)).deal
    await seller.refused.consent_refuse(deal_id=deal, gate="OWNING_CLUB", reason="")
    await seller.consent_refuse(deal_id=deal, gate="OWNING_CLUB", reason="Not to a rival")
    for party, reason in ((buyer, "Not to a rival"), (player, None)):
        seen = await party.deal(deal)
        assert (seen.stage, seen.close_reason) == ("CLOSED", "CONSENT_REFUSED")
        assert seen.owning_club_gate == {"state": "REFUSED", "reason": reason}
        assert seen.close_note in (None, reason)
        assert "CONSENT_REFUSED" in await party.told()


async def test_a_player_never_learns_of_a_direct_bid_that_his_club_refused(seller, player, offer):
    await seller.consent_refuse(deal_id=offer.deal, gate="OWNING_CLUB", reason="He stays")
    assert await knows_nothing(player, offer.deal)


async def test_he_can_refuse_an_agreed_deal_and_his_reason_follows_the_personal_leg(
    seller, buyer, player, agreed
):
    await buyer.deal_sign(deal_id=agreed)
    await player.consent_refuse(deal_id=agreed, gate="PROFESSIONAL", reason="Family")
    for party, reason in ((buyer, "Family"), (seller, None)):
        seen = await party.deal(agreed)
        assert (seen.stage, seen.close_reason) == ("CLOSED", "CONSENT_REFUSED")
        assert seen.professional_gate == {"state": "REFUSED", "reason": reason}
        assert seen.close_note in (None, reason)


async def test_he_cannot_refuse_once_he_has_signed(player, agreed):
    await player.deal_sign(deal_id=agreed)
    await player.refused.consent_refuse(deal_id=agreed, gate="PROFESSIONAL", reason="Family")
    assert await ending(player, agreed) == ("AGREED", None)


async def test_the_deal_lists_what_is_missing_and_whose_move_it_is(seller, buyer, player, offer):
    assert (await missing(buyer, offer.deal))["CLUB_TERMS"] == ["OWNING_CLUB"]
    assert (await missing(buyer, offer.deal))["OWNING_CLUB_CONSENT"] == ["OWNING_CLUB"]
    counter = (await seller.offer_counter(offer_id=offer, terms=fee(15_000_000))).offer
    assert (await missing(seller, offer.deal))["CLUB_TERMS"] == ["ACQUIRING_CLUB"]
    await buyer.offer_accept(offer_id=counter)
    await personal_offer(buyer, offer.deal)
    assert await missing(player, offer.deal) == {
        "PERSONAL_TERMS": ["PROFESSIONAL"],
        "PROFESSIONAL_CONSENT": ["PROFESSIONAL"],
    }


async def test_the_last_missing_piece_agrees_the_deal_and_everyone_is_told(
    seller, buyer, player, agent, offer, consented
):
    assert await missing(seller, offer.deal) == {"CLUB_TERMS": ["OWNING_CLUB"]}
    assert (await seller.offer_accept(offer_id=offer)).deal.stage == "AGREED"
    for party in (seller, buyer, player, agent):
        assert (await party.told())[-1] == "DEAL_AGREED"
        assert await party.inbox("AGREED") == [offer.deal.id]


async def test_agreement_withdraws_an_offer_that_is_still_open(seller, buyer, leaver):
    personal = await bid(buyer, leaver, free())
    early = (await seller.offer_send(deal_id=personal.deal, leg="CLUB", terms=fee())).offer
    await leaver.offer_accept(offer_id=personal)
    await leaver.consent_give(**consent_to(personal))
    assert (await seller.offer(early)).state == "WITHDRAWN"


async def test_rejecting_personal_terms_lapses_the_accepted_fee(seller, buyer, player):
    accepted = await agreed_fee(seller, buyer, player)
    personal = await personal_offer(buyer, accepted.deal)
    await player.offer_reject(offer_id=personal, reason="Too little")
    lapsed = await seller.offer(accepted)
    assert lapsed.state == "ACCEPTED" and lapsed.lapsed_at is not None
    assert (await seller.deal(accepted.deal)).club_leg.state == "UNDER_REVIEW"
    assert "ACCEPTANCE_LAPSED" in await seller.told()
    better = await personal_offer(buyer, accepted.deal, wages(2_000_000))
    await player.offer_accept(offer_id=better)
    assert (await player.consent_give(**consent_to(better))).deal.stage == "OPEN"

    again = (await buyer.offer_resend(offer_id=accepted)).offer
    assert (again.number, (await seller.offer(again, "changes { field }")).changes) == (2, [])
    assert (await seller.offer_accept(offer_id=again)).deal.stage == "AGREED"


async def test_rejecting_the_fee_lapses_his_terms_and_his_consent(seller, player, offer, consented):
    rejected = await seller.offer_reject(offer_id=offer, reason="Too low")
    assert rejected.deal.professional_gate.state == "PENDING"
    assert (await player.offer(consented)).lapsed_at is not None
    assert "ACCEPTANCE_LAPSED" in await player.told()


async def test_a_counter_withdrawal_or_expiry_lapses_nothing(
    clock, seller, buyer, player, offer, consented
):
    counter = (await seller.offer_counter(offer_id=offer, terms=fee(15_000_000))).offer
    await seller.offer_withdraw(offer_id=counter)
    await buyer.offer_resend(offer_id=offer)
    clock.advance(days=7)
    last = (await buyer.offer_resend(offer_id=offer)).offer
    assert (await seller.offer_accept(offer_id=last)).deal.stage == "AGREED"


async def test_a_new_offer_on_an_accepted_leg_lapses_it_and_his_consent(buyer, player, consented):
    sent = await buyer.offer_send(deal_id=consented.deal, leg="PERSONAL", terms=wages(500_000))
    assert sent.deal.professional_gate.state == "PENDING"
    await buyer.offer_withdraw(offer_id=sent.offer)
    assert (await player.offer(consented)).lapsed_at is not None
    assert "PERSONAL_TERMS" in await missing(player, consented.deal)


async def test_reopening_the_fee_leaves_his_accepted_terms_standing(seller, buyer, player):
    personal = await accept_both_legs(seller, buyer, player)
    await seller.offer_send(deal_id=personal.deal, leg="CLUB", terms=fee(12_000_000))
    assert set(await missing(buyer, personal.deal)) == {"CLUB_TERMS", "PROFESSIONAL_CONSENT"}


@pytest.mark.parametrize("day", ["startsOn", "endsOn"])
async def test_personal_and_loan_offers_need_both_dates(buyer, leaver, day):
    for terms in (loan(**{day: None}), free(**{day: None})):
        refusal = await buyer.refused.deal_open(professional_id=leaver, terms=terms)
        assert (refusal.code, refusal.field) == ("INVALID", ["terms", day])


@pytest.mark.parametrize(
    ("club_terms", "personal_terms"),
    [
        pytest.param(fee(), loan_wages(), id="type"),
        pytest.param(fee(startsOn=TODAY), wages(**JULY), id="start"),
        pytest.param(loan(), loan_wages(endsOn="2027-05-31"), id="loan end"),
    ],
)
async def test_personal_terms_for_another_move_cannot_be_accepted(
    seller, buyer, player, club_terms, personal_terms
):
    deal = (await agreed_fee(seller, buyer, player, club_terms)).deal
    personal = await personal_offer(buyer, deal, personal_terms)
    assert (await player.refused.offer_accept(offer_id=personal)).code == "TERMS_MISMATCH"


async def test_a_fee_with_no_start_date_matches_any(seller, buyer, player):
    deal = await agree(seller, buyer, player, fee(), wages(**JULY))
    assert (deal.stage, (await seller.deal(deal)).starts_on) == ("AGREED", "2027-07-01")


async def test_every_participant_reads_the_type_and_dates_of_the_move(seller, buyer, player):
    deal = (await agreed_fee(seller, buyer, player, loan())).deal
    assert await player.deal(deal, "dealType startsOn loanEndsOn") == {
        "dealType": "LOAN",
        "startsOn": "2027-01-10",
        "loanEndsOn": "2027-06-30",
    }


async def test_accepting_a_fee_for_another_move_lapses_his_terms(
    seller, buyer, player, offer, consented
):
    counter = (await seller.offer_counter(offer_id=offer, terms=fee(**JULY))).offer
    deal = (await buyer.offer_accept(offer_id=counter)).deal
    assert (deal.stage, deal.professional_gate.state) == ("OPEN", "PENDING")
    assert (await player.offer(consented)).lapsed_at is not None


async def test_a_player_in_exchange_is_the_buyers_own_and_is_neither_told_nor_moved(
    market, seller, buyer, rival, player
):
    def exchange(person):
        return fee(1, {"playerExchange": {"professionalId": person.id, "value": "5000000"}})

    stranger = await market.record("Luka Brant", rival)
    await buyer.refused.deal_open(professional_id=player, terms=exchange(stranger))
    makeweight = await market.person("Sam Okoro", buyer)
    deal = await agree(seller, buyer, player, exchange(makeweight))
    assert await seller.inbox() == await buyer.inbox() == [deal.id]
    assert await knows_nothing(makeweight, deal)
    assert (await agree(buyer, seller, makeweight)).stage == "AGREED"
