"""Who may open a deal, on which leg, and whom it reaches."""

import pytest

from tests.api.negotiation.stories import (
    audit_of,
    knows_nothing,
    let_talk,
    mail_to,
    publish,
    renewal,
)
from tests.support.market import TODAY, bid, fee, free, personal_offer, wages


def opening(payload):
    return payload.deal.route, payload.offer.leg, payload.deal.owning_club_gate.state


async def gate_for(club, player):
    opened = await club.deal_open(professional_id=player, terms=fee())
    await club.deal_withdraw(deal_id=opened.deal, reason="Only asking")
    return opened.deal.owning_club_gate.state


async def test_a_bid_through_a_listing_reaches_the_player_at_send(
    seller, buyer, player, agent, listing
):
    opened = await buyer.deal_open(professional_id=player, listing_id=listing, terms=fee())
    assert opening(opened) == ("MARKET", "CLUB", "PENDING")
    assert await seller.told() == ["OFFER_SENT"]
    for party in (player, agent):
        assert await party.told() == ["DEAL_REACHED_YOU"]
        leg = (await party.deal(opened.deal)).club_leg
        assert leg == {"state": "SENT", "latestOffer": None, "draft": None}


async def test_a_listing_that_the_club_cannot_see_takes_no_bid(seller, buyer, player, listing):
    await seller.visibility_set(data_type="LISTING", audience="NOBODY")
    refusal = await buyer.refused.deal_open(professional_id=player, listing_id=listing, terms=fee())
    assert refusal.code == "NOT_FOUND"


async def test_a_direct_bid_reaches_the_player_only_when_his_club_consents(
    seller, buyer, player, agent
):
    opened = await buyer.deal_open(professional_id=player, terms=fee())
    assert opening(opened) == ("DIRECT", "CLUB", "PENDING")
    await seller.offer_counter(offer_id=opened.offer, terms=fee(15_000_000))
    assert await knows_nothing(player, opened.deal) and await knows_nothing(agent, opened.deal)
    assert (await buyer.deal(opened.deal, "agent { id }")).agent is None
    refusal = await player.refused.consent_refuse(
        deal_id=opened.deal, gate="PROFESSIONAL", reason="No"
    )
    assert refusal.code == "NOT_FOUND"

    await let_talk(seller, opened.deal)
    for party in (player, agent):
        assert await party.inbox() == [opened.deal.id]
        assert await party.told() == ["DEAL_REACHED_YOU"]
    assert (await buyer.deal(opened.deal, "agent { id }")).agent.id == agent.id


async def test_a_club_that_offers_its_player_has_not_yet_consented(seller, buyer, player):
    opened = await seller.deal_open(professional_id=player, acquiring_club_id=buyer, terms=fee())
    assert opening(opened) == ("DIRECT", "CLUB", "PENDING")
    assert await buyer.told() == ["OFFER_SENT"]
    assert await knows_nothing(player, opened.deal)
    await buyer.offer_accept(offer_id=opened.offer)
    assert await player.inbox() == [opened.deal.id]


async def test_a_free_offer_goes_straight_to_the_person(buyer, leaver, free_agent):
    listing = await publish(free_agent, free_agent)
    direct = await buyer.deal_open(professional_id=leaver, terms=free())
    listed = await buyer.deal_open(professional_id=free_agent, listing_id=listing, terms=free())
    assert opening(direct) == ("DIRECT", "PERSONAL", "NOT_REQUIRED")
    assert opening(listed) == ("MARKET", "PERSONAL", "NOT_REQUIRED")
    for person, opened in ((leaver, direct), (free_agent, listed)):
        assert await person.inbox("WORK_OWED") == [opened.deal.id]
        assert "OFFER_SENT" in await person.told()


async def test_a_player_under_contract_opens_talks_only_with_a_permission(seller, buyer, player):
    approach = {"professional_id": player, "acquiring_club_id": buyer, "terms": wages()}
    refusal = await player.refused.deal_open(**approach)
    assert refusal.code == "OWNER_CONSENT_REQUIRED"
    await seller.permission_grant(professional_id=player)
    assert opening(await player.deal_open(**approach)) == ("DIRECT", "PERSONAL", "GRANTED")


async def test_an_agent_opens_talks_for_his_unattached_client(market, buyer, free_agent):
    agent = await market.agent(free_agent, may_answer=True)
    opened = await agent.deal_open(
        professional_id=free_agent, acquiring_club_id=buyer, terms=free()
    )
    assert opening(opened) == ("DIRECT", "PERSONAL", "NOT_REQUIRED")
    assert await free_agent.inbox() == await buyer.inbox("WORK_OWED") == [opened.deal.id]


async def test_his_club_learns_of_his_wish_to_leave_now_from_the_first_bid(seller, buyer, leaver):
    opened = await leaver.deal_open(professional_id=leaver, acquiring_club_id=buyer, terms=wages())
    assert opening(opened) == ("DIRECT", "PERSONAL", "PENDING")
    assert await knows_nothing(seller, opened.deal)
    await buyer.offer_send(deal_id=opened.deal, leg="CLUB", terms=fee())
    assert await seller.inbox("WORK_OWED") == [opened.deal.id]


async def test_a_renewal_goes_straight_to_the_person(seller, player):
    opened = await seller.deal_open(professional_id=player, terms=renewal())
    assert opening(opened) == ("DIRECT", "PERSONAL", "NOT_REQUIRED")
    assert await player.inbox("WORK_OWED") == [opened.deal.id]


async def test_the_route_outlasts_the_listing_and_ignores_a_later_one(seller, buyer, player, offer):
    listing = await publish(seller, player)
    listed = await bid(buyer, player, listing_id=listing)
    await buyer.offer_revise(offer_id=offer, terms=fee(11_000_000))
    await seller.listing_withdraw(id=listing)
    assert (await seller.deal(offer.deal)).route == "DIRECT"
    assert (await seller.deal(listed.deal)).route == "MARKET"


async def test_many_clubs_bid_at_once_but_each_has_one_live_deal_a_route(
    seller, buyer, rival, player, listing, offer
):
    await bid(rival, player)
    await bid(buyer, player, listing_id=listing)
    assert len(await seller.inbox()) == 3
    for route in ({}, {"listing_id": listing}):
        refusal = await buyer.refused.deal_open(professional_id=player, terms=fee(), **route)
        assert refusal.code == "DEAL_ALREADY_OPEN"
    await buyer.deal_withdraw(deal_id=offer.deal, reason="Starting again")
    assert (await bid(buyer, player)).deal.id != offer.deal.id


async def test_a_deal_that_he_cannot_see_never_stops_him_opening_his_own(buyer, leaver):
    hidden = await bid(buyer, leaver)
    own = await bid(leaver, leaver, free(), acquiring_club_id=buyer)
    assert await leaver.inbox() == [own.deal.id] != [hidden.deal.id]


async def test_a_permission_grants_the_gate_at_send_to_the_clubs_that_it_names(
    seller, buyer, rival, player
):
    await seller.permission_grant(professional_id=player, club_ids=[buyer])
    assert await gate_for(rival, player) == "PENDING"
    offer = await bid(buyer, player)
    assert await player.inbox() == [offer.deal.id]
    assert (await personal_offer(buyer, offer.deal)).state == "SENT"


async def test_a_permission_runs_through_its_last_day_and_for_one_person(
    clock, seller, buyer, player, leaver
):
    await seller.permission_grant(professional_id=player, ends_on="2027-01-15")
    assert await gate_for(buyer, leaver) == "PENDING"
    clock.set("2027-01-15T22:59Z")
    assert await gate_for(buyer, player) == "GRANTED"
    clock.set("2027-01-15T23:00Z")
    assert await gate_for(buyer, player) == "PENDING"


async def test_revoking_a_permission_affects_later_deals_only(seller, buyer, rival, player):
    permission = (await seller.permission_grant(professional_id=player)).permission
    earlier = await bid(buyer, player)
    await seller.permission_revoke(id=permission)
    assert (await buyer.deal(earlier.deal)).owning_club_gate.state == "GRANTED"
    assert await gate_for(rival, player) == "PENDING"


@pytest.mark.parametrize("barred", ["CLUB", "AGENT", "PROFESSIONAL"])
async def test_an_admin_switches_direct_approaches_off_for_one_actor_type(
    market, admin, seller, buyer, rival, free_agent, barred
):
    agent = await market.agent(free_agent, may_answer=True)
    before = await admin.query("{ directApproachSettings { enabled } }")
    assert before.direct_approach_settings == [{"enabled": True}] * 3
    await admin.direct_approach_set(actor=barred, enabled=False)
    assert barred in (await audit_of(admin, selection="detail"))[-1].detail
    for actor, opener, club in (
        ("CLUB", buyer, buyer),
        ("AGENT", agent, rival),
        ("PROFESSIONAL", free_agent, seller),
    ):
        answer = await opener.attempt(
            "deal_open", professional_id=free_agent, acquiring_club_id=club, terms=free()
        )
        expected = ["DIRECT_APPROACH_DISABLED"] if actor == barred else []
        assert [error.code for error in answer.errors] == expected


async def test_the_switch_is_read_when_an_older_draft_is_sent(admin, buyer, player):
    draft = await bid(buyer, player, draft=True)
    await admin.direct_approach_set(actor="CLUB", enabled=False)
    assert (await buyer.refused.draft_send(offer_id=draft)).code == "DIRECT_APPROACH_DISABLED"
    await admin.direct_approach_set(actor="CLUB", enabled=True)
    assert (await buyer.draft_send(offer_id=draft)).offer.state == "SENT"


async def test_the_switch_stops_an_invitation(market, sql, admin, buyer):
    club = await market.shadow_club("Monteverde", contact_email="office@monteverde.test")
    player = await market.record("Luka Brant", club)
    await admin.direct_approach_set(actor="CLUB", enabled=False)
    refusal = await buyer.refused.deal_open(professional_id=player, terms=fee())
    assert refusal.code == "DIRECT_APPROACH_DISABLED"
    assert await mail_to(sql, "office@monteverde.test") == []


async def test_the_switch_stops_a_first_bid_to_a_club_that_never_listed_him(admin, buyer, leaver):
    offer = await bid(buyer, leaver, free(), listing_id=await publish(leaver, leaver))
    await admin.direct_approach_set(actor="CLUB", enabled=False)
    refusal = await buyer.refused.offer_send(deal_id=offer.deal, leg="CLUB", terms=fee())
    assert refusal.code == "DIRECT_APPROACH_DISABLED"


async def test_sent_deals_listings_and_renewals_go_on_with_the_switch_off(
    admin, seller, buyer, rival, player, listing, offer
):
    await buyer.refused.direct_approach_set(actor="CLUB", enabled=False)
    await admin.direct_approach_set(actor="CLUB", enabled=False)
    await seller.offer_reject(offer_id=offer, reason="Too low")
    again = (await buyer.offer_send(deal_id=offer.deal, leg="CLUB", terms=fee(12_000_000))).offer
    listed = await bid(rival, player, listing_id=listing)
    renewed = await bid(seller, player, renewal())
    assert [again.state, listed.state, renewed.state] == ["SENT"] * 3


async def test_a_direct_deal_is_known_to_its_participants_and_the_audit_trail(
    market, admin, seller, rival, offer
):
    assert await knows_nothing(rival, offer.deal)
    assert await knows_nothing(await market.staff(seller, "SCOUT"), offer.deal)
    assert await market.anonymous.deal(offer.deal) is None
    assert len(await audit_of(admin, offer.deal)) == 1


async def test_an_approach_to_a_non_member_invites_it_and_waits_until_it_joins(market, sql, buyer):
    club = await market.shadow_club("Monteverde", contact_email="office@monteverde.test")
    player = await market.record("Luka Brant", club)
    assert not (await buyer.read("club", club, "isMember")).is_member
    opened = await buyer.deal_open(professional_id=player, terms=fee(7_654_321))
    assert (opened.deal.stage, opened.offer.state) == ("INVITATION_SENT", "DRAFT")
    [invitation] = await mail_to(sql, "office@monteverde.test")
    assert "join" in invitation and "654" not in invitation
    assert (await buyer.refused.draft_send(offer_id=opened.offer)).code == "CLUB_NOT_MEMBER"

    joined = await market.join(club)
    assert (await buyer.read("club", club, "isMember")).is_member
    await market.settle()
    assert (await buyer.told())[-1] == "CLUB_JOINED"
    assert await joined.offer(opened.offer) is None
    sent = await buyer.draft_send(offer_id=opened.offer)
    assert (sent.deal.stage, await joined.inbox("WORK_OWED")) == ("OPEN", [opened.deal.id])


async def test_an_address_that_one_sender_typed_is_not_used_for_another(market, sql, buyer, rival):
    player = await market.record("Luka Brant", await market.shadow_club("Monteverde"))
    await bid(buyer, player, invitation_email="chair@monteverde.test")
    await rival.attempt("deal_open", professional_id=player, terms=fee())
    [invitation] = await mail_to(sql, "chair@monteverde.test")
    assert "Valdora" not in invitation


async def test_a_deal_that_reaches_a_person_with_no_seat_asks_the_admins_and_waits(
    market, admin, buyer
):
    record = await market.record("Noel Varga")
    offer = await bid(buyer, record, free(startsOn=TODAY))
    assert await buyer.deal(offer.deal, "professionalHasSeat") == {"professionalHasSeat": False}
    assert await admin.told() == ["PERSON_NEEDS_INVITATION"]
    for stand_in in (admin, buyer):
        await stand_in.refused.offer_accept(offer_id=offer)
    person = await market.seat(admin, "PROFESSIONAL", record.id, professional_id=record.id)
    assert await buyer.deal(offer.deal, "professionalHasSeat") == {"professionalHasSeat": True}
    assert (await person.offer_accept(offer_id=offer)).offer.state == "ACCEPTED"
