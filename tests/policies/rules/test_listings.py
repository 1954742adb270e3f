"""Who finds a listing, and for how long."""

from functools import partial

import pytest

from app.policies.listings import listings
from tests.policies.scene.cast import BUYER, CLUBS, OUTSIDERS, SELLER, SPORTING, STRATEGIES

SUMMER = "2027-07-01T00:00+02:00"
past_too = partial(listings, past_too=True)


async def test_a_clubs_listing_follows_the_clubs_strategy(look):
    expected = CLUBS & SPORTING | {"player", "agent"}
    assert await look.who_sees(listings, "player by seller") == expected
    assert await look.who_sees(past_too, "player by seller") == expected
    assert await look.who_sees(listings, "leaver by guarded") == {"guarded", "leaver", "agent"}
    for club, strategy in STRATEGIES.items():
        expected = (OUTSIDERS[strategy["LISTING"]] | {club}) & SPORTING
        assert await look.who_sees(listings, f"{club}_player by {club}") == expected


async def test_his_own_listing_follows_his_own_strategy(look):
    expected = CLUBS & SPORTING | {"leaver", "agent"}
    assert await look.who_sees(listings, "leaver by leaver") == expected
    assert await look.who_sees(listings, "discreet by discreet") == {"discreet"}
    assert await look.who_sees(listings, "free_agent by free_agent") == SPORTING


async def test_a_listing_is_hidden_with_its_persons_profile(look):
    expected = BUYER & SPORTING | {"hidden", "secret"}
    assert await look.who_sees(listings, "secret by hidden") == expected


async def test_a_withdrawn_listing_is_found_by_nobody_and_kept_by_its_lister(look):
    assert await look.who_sees(listings, "withdrawn by seller") == set()
    assert await look.who_sees(past_too, "withdrawn by seller") == SELLER | {"player", "agent"}
    assert await look.who_sees(past_too, "withdrawn by wary") == {"wary"}


async def test_a_clubs_listing_ends_with_his_contract_and_his_own_goes_on(look):
    clubs, own = "leaver by guarded", "leaver by leaver"
    assert await look.around(SUMMER, "leaver", listings, clubs) == [clubs, None]
    assert await look.around(SUMMER, "guarded", past_too, clubs) == [clubs, clubs]
    assert await look.around(SUMMER, "rival", listings, own) == [own, own]


async def test_his_own_listing_ends_if_nobody_has_confirmed_that_he_is_then_unattached(look):
    own = "imported by imported"
    assert await look.around(SUMMER, "rival", listings, own) == [own, None]


def test_a_past_listing_carries_nothing_of_the_person(scene):
    assert {"name", "club_country", "deal_types"}.isdisjoint(
        past_too(scene.actors["seller"].role).fields
    )


async def test_a_listing_is_searched_by_his_facts_and_by_its_own_date(look):
    found = "name", "asking_amount", "created_at", "published_at"
    name, asking, searched, published = await look.one(
        "rival", listings, "player by seller", *found
    )
    assert (name, asking, searched) == ("player", 25, published)


@pytest.mark.parametrize(
    ("listing", "expected"),
    [
        ("player by seller", "PERMANENT LOAN"),
        ("coach by seller", "PERMANENT"),
        ("prospect by seller", "LOAN"),
        ("leaver by leaver", "FREE"),
    ],
)
async def test_a_listing_offers_the_moves_that_fit_him_and_that_it_names(look, listing, expected):
    found = await look.one("rival", listings, listing, "deal_types")
    assert [kind for kind in found if kind] == expected.split()
