"""Who sees clubs, strategies, agents and mandates."""

from functools import partial

import pytest

from app.domain.strategy import DEFAULT_AUDIENCE
from app.policies.mandates import agents, mandates
from app.policies.market import (
    COMPETITIONS,
    EXCHANGE_RATES,
    LATEST_RATES,
    POSITIONS,
    REGULATIONS,
    SETTINGS,
    WINDOWS,
    clubs,
    strategy,
    unmerged_clubs,
)
from tests.policies.scene.cast import EVERYONE, SELLER


async def test_anyone_sees_a_club_and_only_its_seats_how_it_approves_offers(look):
    assert (
        await look.who_sees(clubs, "seller", "name", "club_country", "competition_id") == EVERYONE
    )
    assert await look.who_sees(clubs, "seller", "approval_required") == SELLER


async def test_a_merged_club_is_not_listed_and_points_to_the_one_that_it_joined(look):
    assert await look.one("anonymous", clubs, "duplicate", "merged_into") == "outside"
    every, listed = [await look.all("anonymous", each) for each in (clubs, unmerged_clubs)]
    assert set(every) - set(listed) == {"duplicate"}
    assert await look.all("anonymous", partial(unmerged_clubs, is_member=False)) == [
        "outside",
        "western",
    ]


@pytest.mark.parametrize(
    ("who", "changed"),
    [
        ("seller_scout", {}),
        ("hidden", {"PROFILE": "NOBODY"}),
        ("wary", {"PROFILE": "COUNTERPARTY"}),
    ],
)
async def test_a_party_reads_its_own_strategy_alone(look, who, changed):
    expected = DEFAULT_AUDIENCE | changed
    assert await look.rows(who, strategy, *expected) == [tuple(expected.values())]


async def test_what_the_admins_keep_is_public(look):
    assert await look.all("anonymous", WINDOWS, "country") == ["GB-ENG"]
    assert await look.all("anonymous", SETTINGS, "offer_days") == [7]
    assert await look.all("anonymous", COMPETITIONS) == ["league"]
    assert await look.all("anonymous", EXCHANGE_RATES, "quote") == ["GBP"]
    assert await look.all("anonymous", LATEST_RATES, "quote") == ["GBP"]
    assert await look.all("anonymous", REGULATIONS, "rule") == ["LOAN_CAP"]
    assert "GK" in await look.all("anonymous", POSITIONS, "code")


async def test_agents_are_seen_by_whoever_has_a_seat(look):
    assert await look.who_sees(agents, "agent", "name") == EVERYONE - {"anonymous"}


async def test_an_agent_is_verified_while_he_holds_a_seat(look):
    verified = dict(await look.rows("rival", agents, "id", "verified"))
    assert [verified[name] for name in ("agent", "uninvited", "struck_off")] == [True, False, False]


@pytest.mark.parametrize("agent", ["agent", "former_agent", "hopeful_agent"])
async def test_a_mandate_in_any_state_is_seen_by_its_two_parties_alone(look, agent):
    assert await look.who_sees(mandates, f"{agent} for player") == {agent, "player"}
