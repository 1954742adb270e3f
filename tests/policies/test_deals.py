"""Who sees what of a deal."""

import pytest

from tests.support.client import SERVED
from tests.support.market import (
    NEVER_EXISTED,
    bid,
    consent_to,
    eur,
    fee,
    free,
    personal_offer,
    wages,
)
from tests.worlds.operations import look_ups, readings


@pytest.fixture
def everything_seen_by(seller, player):
    async def read(viewer, *offers):
        ids = {
            "club": [seller.id],
            "professional": [player.id],
            "deal": sorted({offer.deal.id for offer in offers}),
            "offer": [offer.id for offer in offers],
        }
        sizes = {"rows": 12, "nested_rows": 5}
        operations = readings(SERVED, **sizes) + look_ups(SERVED, ids, **sizes)
        return [await each.send(viewer) for each in operations]

    return read


async def test_a_direct_deal_changes_nothing_that_an_outsider_can_read(
    market, everything_seen_by, seller, buyer, rival, player, listing
):
    scouts = [await market.staff(club, "SCOUT") for club in (seller, buyer)]
    outsiders = [market.anonymous, rival, await market.agent(), *scouts]
    before = [await everything_seen_by(viewer) for viewer in outsiders]
    offer = await bid(buyer, player)
    await seller.offer_accept(offer_id=offer)
    personal = await personal_offer(buyer, offer.deal)
    await player.offer_accept(offer_id=personal)
    await player.consent_give(**consent_to(personal))
    assert [await everything_seen_by(viewer) for viewer in outsiders] == before
    for viewer in outsiders:
        assert (await viewer.deal(offer.deal), await viewer.offer(personal)) == (None, None)


async def test_a_person_who_is_not_reached_reads_nothing_new(
    everything_seen_by, seller, buyer, player, agent
):
    before = [await everything_seen_by(viewer) for viewer in (player, agent)]
    offer = await bid(buyer, player)
    await seller.offer_counter(offer_id=offer, terms=fee(99))
    assert [await everything_seen_by(viewer) for viewer in (player, agent)] == before


async def test_further_rounds_on_the_club_leg_are_invisible_to_the_person(
    everything_seen_by, seller, buyer, player, agent, listing
):
    first = await bid(buyer, player, listing_id=listing)
    offer = (await seller.offer_counter(offer_id=first, terms=fee(30))).offer
    before = [await everything_seen_by(viewer, first) for viewer in (player, agent)]
    offer = (
        await buyer.offer_counter(offer_id=offer, terms=fee(20), expires_at="2027-01-11T00:00Z")
    ).offer
    await seller.offer_mark_seen(offer_id=offer)
    await seller.offer_counter(offer_id=offer, terms=fee(25), draft=True)
    assert [await everything_seen_by(viewer, first) for viewer in (player, agent)] == before
    leg = (
        await agent.deal(first.deal, "clubLeg { state latestOffer { id } offers { totalCount } }")
    ).club_leg
    assert leg == {"state": "COUNTERED", "latestOffer": None, "offers": {"totalCount": 0}}


async def test_further_rounds_on_the_personal_leg_are_invisible_to_the_owning_club(
    everything_seen_by, seller, buyer, player
):
    first = await bid(buyer, player)
    await seller.offer_accept(offer_id=first)
    personal = await personal_offer(buyer, first.deal)
    offer = (await player.offer_counter(offer_id=personal, terms=wages(3))).offer
    before = await everything_seen_by(seller, first, personal)
    offer = (await buyer.offer_counter(offer_id=offer, terms=wages(2, endsOn="2029-06-30"))).offer
    await player.offer_mark_seen(offer_id=offer)
    assert await everything_seen_by(seller, first, personal) == before
    assert (await seller.deal(first.deal)).personal_leg.state == "COUNTERED"


async def test_drafts_are_invisible_to_the_other_side(everything_seen_by, seller, buyer, player):
    offer = await bid(buyer, player)
    before = await everything_seen_by(seller, offer)
    draft = (await buyer.offer_revise(offer_id=offer, terms=fee(2), draft=True)).offer
    await buyer.offer_send(deal_id=offer.deal, leg="PERSONAL", terms=wages(), draft=True)
    assert await seller.offer(draft) is None
    await buyer.offer_withdraw(offer_id=draft)
    assert await seller.offer(draft) is None
    assert await everything_seen_by(seller, offer) == before


async def test_the_club_that_a_free_move_leaves_learns_nothing_after_its_notice(
    everything_seen_by, seller, buyer, leaver
):
    offer = await bid(buyer, leaver, free())
    before = await everything_seen_by(seller, offer)
    counter = (await leaver.offer_counter(offer_id=offer, terms=free(endsOn="2029-06-30"))).offer
    await buyer.offer_accept(offer_id=counter)
    assert await everything_seen_by(seller, offer) == before
    assert await seller.told() == ["FREE_MOVE_NOTICE"]
    assert (await seller.deal(offer.deal)).personal_leg is None


async def test_an_admin_sees_that_a_deal_exists_and_no_terms(admin, seller, buyer, rival, player):
    await bid(rival, player, draft=True)
    offer = await bid(buyer, player, fee(startsOn="2027-01-15"))
    await seller.consent_refuse(deal_id=offer.deal, gate="OWNING_CLUB", reason="Not for 10m.")
    assert await admin.inbox() == [offer.deal.id]
    deal = await admin.deal(offer.deal)
    assert (deal.deal_type, deal.starts_on, deal.close_note, deal.viewer_side) == (None,) * 4
    assert deal.owning_club_gate == {"state": "REFUSED", "reason": None}
    assert deal.club_leg == {"state": "WITHDRAWN", "latestOffer": None, "draft": None}
    assert await admin.offer(offer) is None


async def test_a_reason_follows_its_leg(seller, buyer, rival, player):
    for club, refuser, gate, onlooker in (
        (buyer, player, "PROFESSIONAL", seller),
        (rival, seller, "OWNING_CLUB", player),
    ):
        deal = (await bid(club, player)).deal
        await seller.consent_give(deal_id=deal, gate="OWNING_CLUB")
        await refuser.consent_refuse(deal_id=deal, gate=gate, reason="Private.")
        assert "Private." in str(await club.deal(deal))
        assert "Private." not in str(await onlooker.deal(deal))


async def test_an_offer_on_the_other_leg_answers_as_one_that_never_existed(
    seller, buyer, rival, player, listing
):
    offer = await bid(buyer, player, listing_id=listing)
    for viewer in (player, rival):
        for name, arguments in (
            ("offer_accept", {}),
            ("offer_counter", {"terms": fee()}),
            ("offer_reject", {"reason": "No."}),
            ("offer_resend", {}),
            ("draft_send", {}),
        ):
            withheld = await viewer.attempt(name, offer_id=offer, **arguments)
            assert withheld == await viewer.attempt(name, offer_id=NEVER_EXISTED, **arguments)
            assert withheld == await viewer.attempt(name, offer_id="not an id", **arguments)
            assert withheld.errors[0].code == "NOT_FOUND"


async def test_an_agent_leaves_with_his_mandate_and_the_next_joins_the_live_deals(
    market, seller, buyer, rival, player, agent, listing
):
    live, closed = [await bid(club, player, listing_id=listing) for club in (buyer, rival)]
    await rival.deal_withdraw(deal_id=closed.deal, reason="No.")
    assert (await seller.deal(live.deal, "agent { id }")).agent.id == agent.id
    await player.mandate_end(id=agent.mandate)
    assert (await agent.inbox(), await agent.told(), await agent.deal(live.deal)) == ([], [], None)
    assert (await agent.professional(player, "yearlySalary { amount }")).yearly_salary is None
    assert (await seller.deal(live.deal, "agent { id }")).agent is None
    successor = await market.agent(player, "Next Agent")
    assert (await successor.inbox(), await successor.told()) == (
        [live.deal.id],
        ["DEAL_REACHED_YOU"],
    )


async def test_a_mandate_gives_sight_only_from_its_confirmation_to_its_last_day(
    market, clock, buyer, player, listing
):
    deal = (await bid(buyer, player, listing_id=listing)).deal
    agent = await market.agent()
    proposed = await agent.mandate_propose(
        professional_id=player, agent_id=agent, ends_on="2027-01-11"
    )
    assert (await agent.refused.mandate_confirm(id=proposed.mandate)).code == "FORBIDDEN"
    assert (await buyer.refused.mandate_confirm(id=proposed.mandate)).code == "NOT_FOUND"

    async def sight():
        pay = (await agent.professional(player, "yearlySalary { amount currency }")).yearly_salary
        return await agent.inbox(), pay

    assert await sight() == ([], None)
    await player.mandate_confirm(id=proposed.mandate)
    clock.set("2027-01-11T23:59:59+01:00")
    assert await sight() == ([deal.id], eur("900000.00"))
    clock.set("2027-01-12T00:00+01:00")
    assert await sight() == ([], None)
    assert (await player.query("{ viewer { mandates { id } } }")).viewer.mandates == []
