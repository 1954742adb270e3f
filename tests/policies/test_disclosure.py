"""Showing one deal more than the strategy does, and knowing who has such sight."""

import pytest

from tests.support.market import agree, bid, eur, fee, free, register
from tests.support.sight import SPORTING, seen, set_all


def disclosure(offer, data_type="MEDICAL", disclosed=True):
    return {"deal_id": offer.deal, "data_type": data_type, "disclosed": disclosed}


async def grants(viewer, person):
    found = await viewer.professional(person, "grants { deal { id } club { id } dataTypes }")
    return [(each.deal.id, each.club.id, each.data_types) for each in found.grants]


@pytest.fixture
async def offer(buyer, player, listing):
    return await bid(buyer, player, listing_id=listing)


async def test_a_disclosure_reaches_one_deal_until_it_is_taken_back(
    market, seller, buyer, rival, player, offer
):
    await bid(rival, player)
    teammate = await market.record("Teammate", seller, fitness="INJURED")
    await seller.disclosure_set(**disclosure(offer))
    assert await seen(buyer, player) == SPORTING | {"CONTACT", "MEDICAL"}
    assert "MEDICAL" not in await seen(buyer, teammate)
    for viewer in (rival, await market.staff(buyer, "NEGOTIATOR", "SPORTING")):
        assert await seen(viewer, player) == SPORTING
    await seller.disclosure_set(**disclosure(offer, disclosed=False))
    assert await seen(buyer, player) == SPORTING | {"CONTACT"}


async def test_a_scout_sees_nothing_that_was_disclosed_to_his_clubs_deal(
    market, seller, buyer, player, offer
):
    await set_all(seller, "NOBODY", ["VALUATION"])
    await seller.disclosure_set(**disclosure(offer, "VALUATION"))
    assert "VALUATION" in await seen(buyer, player)
    scout = await market.staff(buyer, "SCOUT")
    assert "VALUATION" not in await seen(scout, player)
    assert await grants(scout, player) == []


async def test_the_two_clubs_alone_know_of_a_disclosure(seller, buyer, player, admin, offer):
    for _ in range(2):
        await seller.disclosure_set(**disclosure(offer))
    for viewer, knows in ((seller, 1), (buyer, 1), (player, 0), (admin, 0)):
        assert (await viewer.deal(offer.deal, "disclosed")).disclosed == ["MEDICAL"] * knows
        assert (await viewer.told()).count("DISCLOSURE_CHANGED") == knows


async def test_a_disclosure_ends_with_its_deal(seller, buyer, player, offer):
    await seller.disclosure_set(**disclosure(offer))
    await buyer.deal_withdraw(deal_id=offer.deal, reason="No")
    assert await seen(buyer, player) == SPORTING
    assert await grants(seller, player) == []
    assert (await seller.refused.disclosure_set(**disclosure(offer))).code == "INVALID"


async def test_a_disclosure_by_his_old_club_does_not_open_his_new_clubs_records(
    market, clock, seller, buyer, rival, leaver
):
    await market.window()
    await seller.professional_update(professional_id=leaver, changes={"fitness": "FIT"})
    summer = await bid(rival, leaver, free())
    await seller.disclosure_set(**disclosure(summer))
    assert "MEDICAL" in await seen(rival, leaver)
    clock.set("2027-07-01T12:00+00:00")
    assert "MEDICAL" not in await seen(rival, leaver)


async def test_only_whoever_keeps_the_data_discloses_it(market, seller, buyer, player, offer):
    junior = await market.staff(seller, "NEGOTIATOR", "SPORTING")
    for viewer in (buyer, player, market.admin, junior):
        assert (await viewer.refused.disclosure_set(**disclosure(offer))).code == "FORBIDDEN"
    await seller.approval_set(enabled=True)
    refusal = await junior.refused.disclosure_set(**disclosure(offer, "VALUATION"))
    assert refusal.code == "APPROVAL_REQUIRED"


async def test_an_unattached_person_discloses_his_own_data(market, buyer):
    person = await market.person("Noel Varga", fitness="RECOVERING")
    offer = await bid(buyer, person, free())
    await person.disclosure_set(**disclosure(offer))
    assert "MEDICAL" in await seen(buyer, person)
    assert await grants(person, person) == [(offer.deal.id, buyer.id, ["CONTACT", "MEDICAL"])]


async def test_nothing_is_disclosed_to_a_bid_in_the_tray(seller, buyer, player):
    policy = {"restricted": True, "criteria": {"minValue": eur(20_000_000)}}
    listing = (await seller.listing_publish(professional_id=player, policy=policy)).listing
    offer = await bid(buyer, player, fee(1), listing_id=listing)
    assert (await seller.refused.disclosure_set(**disclosure(offer))).code == "INVALID"


async def test_no_disclosure_gives_a_club_a_minors_contact_details(market, seller, buyer):
    minor = await market.person("Young", seller, bornOn="2010-06-01", email="y@example.test")
    offer = await bid(buyer, minor)
    await seller.offer_accept(offer_id=offer)
    await seller.disclosure_set(**disclosure(offer, "CONTACT"))
    assert "CONTACT" not in await seen(buyer, minor)
    assert await grants(seller, minor) == []


async def test_each_club_is_told_which_deal_grants_its_sight_and_the_owner_all(
    seller, buyer, rival, player, admin, offer
):
    direct = await bid(rival, player)
    await set_all(seller, "COUNTERPARTY", ["VALUATION"])
    await seller.disclosure_set(**disclosure(offer, "SALARY"))
    buyers = (offer.deal.id, buyer.id, ["CONTACT", "SALARY", "VALUATION"])
    rivals = (direct.deal.id, rival.id, ["VALUATION"])
    assert await grants(buyer, player) == [buyers]
    assert await grants(rival, player) == [rivals]
    assert await grants(seller, player) == [buyers, rivals]
    assert await grants(player, player) == await grants(admin, player) == []


async def test_a_grant_ends_when_the_deal_takes_effect(market, seller, buyer, player):
    await market.window()
    deal = await agree(seller, buyer, player)
    assert await grants(buyer, player) == [(deal.id, buyer.id, ["CONTACT"])]
    await register(buyer, player, deal)
    assert await grants(buyer, player) == await grants(seller, player) == []
