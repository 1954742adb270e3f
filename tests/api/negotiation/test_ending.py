"""Withdrawing before agreement, the few ways out after it, and contracts that change."""

from tests.api.negotiation.stories import agreed_fee, codes, ending, listening, renewal
from tests.support.market import agree, agree_alone, bid, fee, free, loan, register, sign, wages


async def test_either_club_withdraws_before_agreement_with_a_reason(
    seller, buyer, rival, player, offer
):
    accepted = await agreed_fee(seller, rival, player)
    assert (await buyer.refused.deal_withdraw(deal_id=offer.deal, reason="")).code == "INVALID"
    await buyer.deal_withdraw(deal_id=offer.deal, reason="Signed another")
    await seller.deal_withdraw(deal_id=accepted.deal, reason="No replacement")
    for told, deal, note in (
        (seller, offer.deal, "Signed another"),
        (rival, accepted.deal, "No replacement"),
    ):
        seen = await told.deal(deal)
        assert (seen.close_reason, seen.close_note, seen.box) == ("WITHDRAWN", note, "FINISHED")
        assert (await told.told())[-1] == "DEAL_CLOSED"
    refusal = await buyer.refused.offer_send(deal_id=offer.deal, leg="CLUB", terms=fee())
    assert refusal.code == "DEAL_NOT_OPEN"


async def test_the_person_withdraws_only_a_deal_that_he_opened(buyer, rival, free_agent):
    theirs = await bid(buyer, free_agent, free())
    his = await bid(free_agent, free_agent, free(), acquiring_club_id=rival)
    await free_agent.refused.deal_withdraw(deal_id=theirs.deal, reason="No")
    await free_agent.deal_withdraw(deal_id=his.deal, reason="Changed my mind")
    assert await ending(rival, his.deal) == ("CLOSED", "WITHDRAWN")


async def test_agreed_terms_bind_both_clubs(seller, buyer, agreed):
    for club in (seller, buyer):
        await club.refused.deal_withdraw(deal_id=agreed, reason="Second thoughts")
        await club.refused.offer_send(deal_id=agreed, leg="CLUB", terms=fee(1))
    await buyer.refused.offer_send(deal_id=agreed, leg="PERSONAL", terms=wages(1))
    await seller.refused.consent_refuse(deal_id=agreed, gate="OWNING_CLUB", reason="He stays")
    assert await ending(buyer, agreed) == ("AGREED", None)


async def test_a_cancellation_needs_all_the_others_to_confirm(seller, buyer, player, agreed):
    await seller.refused.cancellation_confirm(deal_id=agreed)
    async with listening(seller, player) as heard:
        await buyer.cancellation_propose(deal_id=agreed, reason="Failed medical")
    assert heard == {seller: ["CANCELLATION_REQUESTED"], player: ["CANCELLATION_REQUESTED"]}
    await buyer.refused.cancellation_confirm(deal_id=agreed)
    assert (await seller.cancellation_confirm(deal_id=agreed)).deal.stage == "AGREED"
    await player.cancellation_confirm(deal_id=agreed)
    assert await ending(buyer, agreed) == ("CLOSED", "CANCELLED")


async def test_a_declined_cancellation_forgets_who_had_confirmed(seller, buyer, player, agreed):
    await buyer.cancellation_propose(deal_id=agreed, reason="Failed medical")
    await seller.cancellation_confirm(deal_id=agreed)
    await player.cancellation_decline(deal_id=agreed)
    assert (await buyer.told())[-1] == "CANCELLATION_DECLINED"
    await player.cancellation_propose(deal_id=agreed, reason="Homesick")
    assert (await buyer.cancellation_confirm(deal_id=agreed)).deal.stage == "AGREED"


async def test_the_old_club_has_no_say_in_cancelling_a_free_move(seller, buyer, leaver):
    deal = await agree_alone(buyer, leaver, free())
    await seller.refused.cancellation_propose(deal_id=deal, reason="He stays")
    await buyer.cancellation_propose(deal_id=deal, reason="Relegated")
    await seller.refused.cancellation_decline(deal_id=deal)
    assert (await leaver.cancellation_confirm(deal_id=deal)).deal.close_reason == "CANCELLED"


async def test_an_admin_closes_a_deal_left_unregistered_after_its_start_date(
    clock, admin, buyer, player, agreed
):
    await sign(buyer, player, agreed)
    await admin.refused.deal_close_unregistered(deal_id=agreed, reason="No papers")
    clock.advance(days=1)
    await buyer.refused.deal_close_unregistered(deal_id=agreed, reason="No papers")
    await admin.deal_close_unregistered(deal_id=agreed, reason="No papers")
    assert await ending(player, agreed) == ("CLOSED", "NOT_REGISTERED")


async def test_a_live_deal_closes_when_he_changes_club(
    market, seller, buyer, rival, player, agreed
):
    await market.window()
    late = await bid(rival, player)
    await register(buyer, player, agreed)
    assert await ending(rival, late.deal) == ("CLOSED", "CONTRACT_CHANGED")
    assert await buyer.deal(late.deal) is None
    assert (await rival.told())[-1] == "DEAL_CLOSED"


async def test_when_his_contract_runs_out_only_the_free_move_survives(
    market, clock, buyer, rival, leaver
):
    clock.set("2027-06-29T12:00Z")
    for_a_fee, for_free = await bid(rival, leaver), await bid(buyer, leaver, free())
    clock.set("2027-07-01T12:00Z")
    await market.settle()
    assert await ending(rival, for_a_fee.deal) == ("CLOSED", "CONTRACT_CHANGED")
    assert (await leaver.offer_accept(offer_id=for_free)).deal.stage == "OPEN"


async def test_a_fee_cannot_be_accepted_after_his_contract_ran_out_with_no_job_run(
    market, clock, seller, rival, leaver
):
    clock.set("2027-06-29T12:00Z")
    offer = await bid(rival, leaver)
    clock.set("2027-07-01T12:00Z")
    assert (await seller.refused.offer_accept(offer_id=offer)).code in (
        "DEAL_NOT_OPEN",
        "OFFER_NOT_OPEN",
    )
    assert "ACCEPT" not in (await seller.offer(offer)).actions
    await market.settle()
    assert await ending(rival, offer.deal) == ("CLOSED", "CONTRACT_CHANGED")


async def test_new_contract_dates_close_only_the_deals_that_no_longer_fit(
    seller, buyer, rival, leaver
):
    extended = await agree_alone(seller, leaver, renewal())
    for_free, on_loan = await bid(buyer, leaver, free()), await bid(rival, leaver, loan())
    await register(seller, leaver, extended)
    assert await ending(buyer, for_free.deal) == ("CLOSED", "CONTRACT_CHANGED")
    assert await ending(rival, on_loan.deal) == ("OPEN", None)


async def test_a_contract_ends_early_only_with_his_confirmation(seller, buyer, player, offer):
    await player.refused.contract_end_confirm(professional_id=player)
    await buyer.refused.contract_end_propose(professional_id=player)
    await seller.contract_end_propose(professional_id=player)
    assert await player.told() == ["CONTRACT_END_REQUESTED"]
    await seller.refused.contract_end_confirm(professional_id=player)
    assert (await player.professional(player, "standing")).standing == "UNDER_CONTRACT"
    await player.contract_end_confirm(professional_id=player)
    assert await buyer.professional(player, "standing club { id } dealTypes") == {
        "standing": "UNATTACHED",
        "club": None,
        "dealTypes": ["FREE"],
    }
    assert await ending(buyer, offer.deal) == ("CLOSED", "CONTRACT_CHANGED")


async def test_an_admin_confirms_an_early_end_and_an_agreed_sale_falls_with_it(
    admin, seller, buyer, player
):
    deal = await agree(seller, buyer, player)
    await seller.contract_end_propose(professional_id=player)
    await admin.contract_end_confirm(professional_id=player)
    assert "CONTRACT_ENDED" in await player.told()
    assert await ending(buyer, deal) == ("CLOSED", "CONTRACT_CHANGED")


async def test_a_declined_early_end_cannot_be_confirmed_later(admin, seller, player):
    await seller.contract_end_propose(professional_id=player)
    await player.contract_end_decline(professional_id=player)
    refusals = [
        await party.refused.contract_end_confirm(professional_id=player)
        for party in (player, admin)
    ]
    assert "NOT_FOUND" not in codes(refusals)
    assert (await seller.told())[-1] == "CONTRACT_END_DECLINED"
    assert (await seller.professional(player, "club { id }")).club.id == seller.id
