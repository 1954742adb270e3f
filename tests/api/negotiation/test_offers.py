"""An offer's states, its expiry, and the state of the request that holds it."""

from datetime import datetime, timedelta

from tests.api.negotiation.stories import agreed_fee, codes, ending, listening
from tests.support.market import bid, fee, personal_offer, wages

DEADLINE = "2027-01-12T17:00Z"


async def leg_state(party, offer):
    return (await party.deal(offer.deal)).club_leg.state


async def lifetime(club, offer):
    times = await club.offer(offer, "sentAt expiresAt")
    return datetime.fromisoformat(times.expires_at) - datetime.fromisoformat(times.sent_at)


async def every_answer(sender, receiver, offer):
    return [
        await receiver.refused.offer_accept(offer_id=offer),
        await receiver.refused.offer_reject(offer_id=offer, reason="No"),
        await receiver.refused.offer_counter(offer_id=offer, terms=fee(13_000_000)),
        await sender.refused.offer_revise(offer_id=offer, terms=fee(13_000_000)),
        await sender.refused.offer_withdraw(offer_id=offer),
    ]


async def test_the_receiving_side_accepts(seller, buyer, offer):
    accepted = await seller.offer_accept(offer_id=offer)
    assert (accepted.offer.state, accepted.deal.club_leg.state) == ("ACCEPTED", "ACCEPTED")
    assert "OFFER_ACCEPTED" in await buyer.told()
    assert codes(await every_answer(buyer, seller, offer)) == ["OFFER_NOT_OPEN"] * 5


async def test_the_receiving_side_rejects_with_a_reason(seller, buyer, offer):
    refusal = await seller.refused.offer_reject(offer_id=offer, reason="  ")
    assert (refusal.code, refusal.field) == ("INVALID", ["reason"])
    await seller.offer_reject(offer_id=offer, reason="Not for sale at that price")
    assert await buyer.offer(offer, "state reason") == {
        "state": "REJECTED",
        "reason": "Not for sale at that price",
    }
    assert (await leg_state(buyer, offer), (await buyer.told())[-1]) == (
        "REJECTED",
        "OFFER_REJECTED",
    )
    assert codes(await every_answer(buyer, seller, offer)) == ["OFFER_NOT_OPEN"] * 5


async def test_a_counter_supersedes_the_offer_and_stays_a_counter_once_seen(seller, buyer, offer):
    counter = (await seller.offer_counter(offer_id=offer, terms=fee(15_000_000))).offer
    assert (await buyer.offer(offer)).state == "SUPERSEDED"
    assert (await buyer.told())[-1] == "OFFER_COUNTERED"
    assert await leg_state(buyer, offer) == "COUNTERED"
    await buyer.offer_mark_seen(offer_id=counter)
    assert await leg_state(seller, offer) == "COUNTERED"


async def test_a_revision_supersedes_the_offer_and_is_no_counter(seller, buyer, offer):
    await buyer.offer_revise(offer_id=offer, terms=fee(8_000_000))
    assert ((await seller.offer(offer)).state, await leg_state(seller, offer)) == (
        "SUPERSEDED",
        "SENT",
    )
    assert codes(await every_answer(buyer, seller, offer)) == ["OFFER_NOT_OPEN"] * 5


async def test_only_the_sending_side_withdraws_or_revises(seller, buyer, offer):
    await seller.refused.offer_withdraw(offer_id=offer)
    await seller.refused.offer_revise(offer_id=offer, terms=fee(90_000_000))
    withdrawn = await buyer.offer_withdraw(offer_id=offer)
    assert (withdrawn.offer.state, withdrawn.deal.club_leg.state) == ("WITHDRAWN", "WITHDRAWN")
    assert (await seller.told())[-1] == "OFFER_WITHDRAWN"
    assert codes(await every_answer(buyer, seller, offer)) == ["OFFER_NOT_OPEN"] * 5


async def test_closing_a_deal_withdraws_its_open_offer(seller, buyer, offer):
    await seller.deal_withdraw(deal_id=offer.deal, reason="He stays")
    assert (await buyer.offer(offer)).state == "WITHDRAWN"


async def test_nobody_answers_his_own_sides_offer(market, buyer, offer):
    colleague = await market.staff(buyer, "NEGOTIATOR")
    refusals = [
        await buyer.refused.offer_accept(offer_id=offer),
        await buyer.refused.offer_reject(offer_id=offer, reason="No"),
        await colleague.refused.offer_counter(offer_id=offer, terms=fee(1)),
    ]
    assert codes(refusals) == ["NOT_YOUR_TURN"] * 3


async def test_neither_side_sends_afresh_while_an_offer_is_open(seller, buyer, offer):
    for club in (seller, buyer):
        refusal = await club.refused.offer_send(deal_id=offer.deal, leg="CLUB", terms=fee(1))
        assert refusal.code == "OFFER_ALREADY_OPEN"


async def test_offers_are_numbered_in_their_leg_linked_and_show_what_changed(seller, buyer, offer):
    counter = (await seller.offer_counter(offer_id=offer, terms=fee(15_000_000))).offer
    assert (offer.number, offer.replaces, counter.number) == (1, None, 2)
    assert counter.replaces.id == offer.id
    [change] = (await buyer.offer(counter, "changes { before after }")).changes
    assert "10,000,000" in change.before and "15,000,000" in change.after
    await buyer.offer_accept(offer_id=counter)
    personal = await personal_offer(buyer, offer.deal)
    assert (personal.number, personal.replaces) == (1, None)


async def test_an_offer_lasts_seven_days_until_an_admin_sets_otherwise(
    admin, buyer, rival, player, offer
):
    await admin.offer_lifetime_set(days=2)
    later = await bid(rival, player)
    assert await lifetime(buyer, offer) == timedelta(days=7)
    assert await lifetime(rival, later) == timedelta(days=2)


async def test_an_offer_cannot_expire_before_it_is_sent(buyer, player):
    refusal = await buyer.refused.deal_open(
        professional_id=player, terms=fee(), expires_at="2027-01-10T11:59Z"
    )
    assert (refusal.code, refusal.field) == ("INVALID", ["expiresAt"])


async def test_an_offer_expires_at_its_instant_with_no_job_run(clock, seller, buyer, player):
    offer = await bid(buyer, player, expires_at=DEADLINE)
    clock.set("2027-01-12T16:59:59Z")
    assert await seller.offer(offer, "state") == {"state": "SENT"}
    clock.set(DEADLINE)
    assert await seller.offer(offer, "state") == {"state": "EXPIRED"}
    assert (await leg_state(buyer, offer), await seller.inbox("WORK_OWED")) == ("UNDER_REVIEW", [])
    assert codes(await every_answer(buyer, seller, offer)) == ["OFFER_EXPIRED"] * 5


async def test_an_expiry_with_any_offset_empties_the_box_on_time(clock, seller, buyer, player):
    offer = await bid(buyer, player, expires_at="2027-01-13T16:59:20+23:59:20")
    clock.set("2027-01-12T16:59:59Z")
    assert len(await seller.inbox("WORK_OWED")) == 1
    clock.set("2027-01-12T17:00:00Z")
    assert (await leg_state(buyer, offer), await seller.inbox("WORK_OWED")) == ("UNDER_REVIEW", [])


async def test_a_new_offer_follows_an_expired_one_with_no_job_run(clock, seller, buyer, offer):
    clock.advance(days=7)
    async with listening(seller) as heard:
        again = await buyer.offer_send(deal_id=offer.deal, leg="CLUB", terms=fee(11_000_000))
    assert (again.offer.number, again.offer.state) == (2, "SENT")
    assert heard[seller] == ["OFFER_EXPIRED", "OFFER_SENT"]


async def test_the_job_tells_both_sides_of_an_expiry_once(market, clock, seller, buyer, offer):
    clock.advance(days=7)
    async with listening(seller, buyer) as heard:
        await market.settle()
        await market.settle()
    assert heard == {seller: ["OFFER_EXPIRED"], buyer: ["OFFER_EXPIRED", "FOLLOW_UP_DUE"]}


async def test_either_side_may_send_after_a_rejection_withdrawal_or_expiry(
    clock, seller, buyer, offer
):
    async def send(club):
        return (await club.offer_send(deal_id=offer.deal, leg="CLUB", terms=fee())).offer

    await seller.offer_reject(offer_id=offer, reason="Too low")
    await seller.offer_withdraw(offer_id=await send(seller))
    await send(buyer)
    clock.advance(days=7)
    assert ((await send(seller)).number, await leg_state(buyer, offer)) == (4, "SENT")


async def test_a_deal_idle_for_thirty_days_closes_after_a_reminder(
    market, clock, seller, buyer, offer
):
    await seller.offer_reject(offer_id=offer, reason="Too low")
    async with listening(seller, buyer) as heard:
        clock.advance(days=29, hours=23)
        await market.settle()
        assert await ending(buyer, offer.deal) == ("OPEN", None)
    assert heard == {seller: ["DEAL_GOING_STALE"], buyer: ["DEAL_GOING_STALE"]}
    clock.advance(days=8)
    await market.settle()
    assert await ending(buyer, offer.deal) == ("CLOSED", "STALE")


async def test_a_deal_reminded_in_good_time_closes_on_the_thirtieth_day(
    market, clock, seller, buyer, offer
):
    await seller.offer_reject(offer_id=offer, reason="Too low")
    for _ in range(30):
        assert await buyer.deal(offer.deal, "stage") == {"stage": "OPEN"}
        clock.advance(days=1)
        await market.settle()
    assert await ending(seller, offer.deal) == ("CLOSED", "STALE")


async def test_activity_restarts_the_thirty_days(market, clock, seller, buyer, offer):
    await seller.offer_reject(offer_id=offer, reason="Too low")
    clock.advance(days=29)
    await market.settle()
    await seller.consent_give(deal_id=offer.deal, gate="OWNING_CLUB")
    clock.advance(days=29)
    await market.settle()
    assert await ending(buyer, offer.deal) == ("OPEN", None)


async def test_an_open_offer_or_agreement_keeps_a_deal_from_going_stale(
    market, clock, rival, leaver, agreed
):
    patient = await bid(rival, leaver, expires_at="2027-04-01T00:00Z")
    for _ in range(2):
        clock.advance(days=31)
        await market.settle()
    assert await ending(rival, patient.deal) == ("OPEN", None)
    assert await ending(market.admin, agreed) == ("AGREED", None)


async def test_only_the_receivers_mark_makes_an_offer_seen(seller, buyer, offer):
    await seller.offer(offer)
    await seller.deal(offer.deal)
    await buyer.refused.offer_mark_seen(offer_id=offer)
    assert ((await buyer.offer(offer)).seen_at, await leg_state(buyer, offer)) == (None, "SENT")
    marked = (await seller.offer_mark_seen(offer_id=offer)).offer
    assert marked.seen_at.startswith("2027-01-10T12:00")
    assert await leg_state(buyer, offer) == "UNDER_REVIEW"
    await seller.attempt("offer_mark_seen", offer_id=offer)
    assert (await buyer.offer(offer)).seen_at == marked.seen_at
    assert (await buyer.told()).count("OFFER_SEEN") == 1


async def test_the_third_side_sees_a_legs_state_and_none_of_its_offers(seller, buyer, player):
    club_offer = await agreed_fee(seller, buyer, player)
    personal = await personal_offer(buyer, club_offer.deal)
    async with listening(seller) as heard:
        await player.offer_counter(offer_id=personal, terms=wages(2_000_000))
    assert heard[seller] == ["LEG_STATE_CHANGED"]
    leg = "{ state latestOffer { id } offers { totalCount } }"
    unread = {"latestOffer": None, "offers": {"totalCount": 0}}
    assert (await seller.deal(personal.deal, f"personalLeg {leg}")).personal_leg == {
        "state": "COUNTERED",
        **unread,
    }
    assert (await player.deal(personal.deal, f"clubLeg {leg}")).club_leg == {
        "state": "ACCEPTED",
        **unread,
    }
    assert (await seller.offer(personal), await player.offer(club_offer)) == (None, None)
