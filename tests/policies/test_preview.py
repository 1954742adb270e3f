"""A club previews its own data as each audience would see it."""

from random import Random

from tests.support.client import SERVED
from tests.support.market import bid
from tests.support.sight import FIELDS, SELECTION, SPORTING, set_all, types_in


async def preview(viewer, person, audience, tier="FULL"):
    found = await viewer.professional(
        person, f"seenAs(audience: {audience}, tier: {tier}) {{ {SELECTION} }}"
    )
    return found.seen_as


async def test_a_preview_is_what_a_real_member_of_the_audience_reads(
    market, seller, buyer, rival, player, listing
):
    minor = await market.person(
        "Young", seller, "2027-06-30", bornOn="2010-06-01", email="y@x.test"
    )
    await bid(buyer, player, listing_id=listing)
    await seller.offer_accept(offer_id=await bid(buyer, minor))
    real = {
        ("PUBLIC", "BASIC"): market.anonymous,
        ("PUBLIC", "FULL"): await market.agent(),
        ("CLUBS", "SPORTING"): await market.staff(rival, "SCOUT"),
        ("CLUBS", "FULL"): rival,
        ("COUNTERPARTY", "SPORTING"): await market.staff(buyer, "NEGOTIATOR", "SPORTING"),
        ("COUNTERPARTY", "FULL"): buyer,
    }
    rng, answers = Random(4), set()
    for _ in range(6):
        for kind in FIELDS:
            await set_all(seller, rng.choice(["PUBLIC", "CLUBS", "COUNTERPARTY", "NOBODY"]), [kind])
        for person in (player, minor):
            for audience, viewer in real.items():
                actual = await viewer.professional(person, SELECTION)
                assert await preview(seller, person, *audience) == actual
                answers.add(frozenset(types_in(actual)))
    assert len(answers) > 5


async def test_only_his_club_he_and_his_agent_get_a_preview(
    market, seller, rival, player, agent, listing
):
    for viewer in (seller, player, agent):
        assert types_in(await preview(viewer, player, "COUNTERPARTY")) == SPORTING | {"CONTACT"}
        assert await preview(viewer, player, "NOBODY") is None
    for viewer in (rival, market.admin, market.anonymous):
        assert await preview(viewer, player, "COUNTERPARTY") is None


async def test_a_preview_shows_no_more_than_the_viewers_own_tier(market, seller, player, listing):
    scout = await market.staff(seller, "SCOUT")
    assert types_in(await preview(scout, player, "COUNTERPARTY")) == SPORTING


async def test_a_preview_does_not_show_a_club_the_listing_that_he_hides_from_it(seller, leaver):
    await leaver.listing_publish(professional_id=leaver)
    await set_all(leaver, "COUNTERPARTY", ["LISTING"])
    assert (await preview(leaver, leaver, "COUNTERPARTY")).listings
    assert (await preview(seller, leaver, "COUNTERPARTY")).listings == []


async def test_a_preview_cannot_overwrite_a_record_in_a_cache_that_is_keyed_by_id(
    seller, player, listing
):
    brief = {"dealType": "PERMANENT", "currency": "EUR", "ideal": "9", "walkAway": "8", "rounds": 3}
    await seller.listing_brief_set(id=listing, brief=brief)
    listings = "listings { id brief { rounds } }"
    him = await seller.professional(player, f"{listings} seenAs(audience: CLUBS) {{ {listings} }}")
    assert him.seen_as.listings == him.listings == [{"id": listing.id, "brief": {"rounds": 3}}]
    assert "id" not in SERVED.type_map["SeenProfessional"].fields
