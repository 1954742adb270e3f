"""What a deal lets its acquiring club see is known to that club and to whoever keeps the data."""

import pytest

from app.policies.grants import grants
from tests.policies.scene.cast import BUYER_DEALERS, SELLER_DEALERS, STRATEGIES


@pytest.mark.parametrize(
    ("deal", "keepers", "data_types"),
    [
        ("talks", SELLER_DEALERS, {"CONTACT", "MEDICAL"}),
        ("free move", {"guarded"}, {"MEDICAL"}),
        ("unattached", {"free_agent", "agent"}, {"CONTACT", "MEDICAL"}),
        ("his own approach", {"wary"}, {"PROFILE", "CONTACT"}),
    ],
)
async def test_a_grant_is_known_to_its_club_and_to_the_keeper(look, deal, keepers, data_types):
    assert await look.who_sees(grants, deal) == BUYER_DEALERS | keepers
    assert await look.one("buyer", grants, deal, "data_types") == data_types


async def test_a_deal_grants_the_types_that_his_club_shows_to_counterparties(look):
    for club, strategy in STRATEGIES.items():
        expected = {kind for kind, audience in strategy.items() if audience == "COUNTERPARTY"}
        assert await look.one(club, grants, f"with {club}", "data_types") == expected


@pytest.mark.parametrize(
    "deal", ["direct", "drafted", "trayed", "he refused", "renewal", "for minor"]
)
async def test_a_deal_that_shows_nothing_more_is_no_grant(look, deal):
    assert await look.who_sees(grants, deal) == set()


async def test_once_he_is_unattached_he_knows_of_the_grant_and_his_old_club_does_not(look):
    leaves, grant = "2027-07-01T00:00+02:00", (grants, "free move", "data_types")
    assert await look.around(leaves, "guarded", *grant) == [{"MEDICAL"}, None]
    assert await look.around(leaves, "leaver", *grant) == [None, {"CONTACT"}]


async def test_a_grant_ends_when_its_deal_takes_effect(look):
    starts = "2027-07-01T00:00+01:00"
    assert await look.around(starts, "buyer", grants, "next loan") == ["next loan", None]
