"""A value is shown only if both its audience and the viewer's tier allow it."""

from datetime import datetime

import pytest

from app.domain.parties import Tier
from app.domain.strategy import Audience
from app.policies.audiences import stand_in
from app.policies.people import people, people_with_asking
from tests.policies.scene.cast import (
    BUYER,
    BUYER_DEALERS,
    CLUBS,
    EVERYONE,
    FULL,
    OUTSIDERS,
    SELLER,
    SPORTING,
    STRATEGIES,
)

COVERS = {
    "LISTING": ("asking_amount", "asking_currency"),
    "CONTRACT": ("contract_ends_on", "free_window_opens_on", "in_free_window"),
    "VALUATION": ("value_amount", "value_currency"),
    "CONTACT": ("email", "phone"),
    "SALARY": ("salary_amount", "salary_currency", "release_amount", "release_currency"),
    "MEDICAL": ("fitness", "medical_note"),
}
WITHIN_TIER = dict.fromkeys(("LISTING", "CONTRACT", "VALUATION"), SPORTING)
HIS_OWN = SELLER | {"player", "agent"}


@pytest.fixture
def who_reads(look):
    async def read(person, data_type):
        policy = people_with_asking if data_type == "LISTING" else people
        return await look.who_sees(policy, person, *COVERS[data_type])

    return read


@pytest.mark.parametrize("data_type", COVERS)
async def test_each_type_goes_to_its_own_audience_within_the_tier(who_reads, data_type):
    for club, strategy in STRATEGIES.items():
        admitted = OUTSIDERS[strategy[data_type]] | {club}
        expected = admitted & WITHIN_TIER.get(data_type, FULL)
        assert await who_reads(f"{club}_player", data_type) == expected, club


@pytest.mark.parametrize("data_type", WITHIN_TIER)
async def test_by_default_every_club_reads_his_sporting_data(who_reads, data_type):
    assert await who_reads("player", data_type) == (CLUBS | HIS_OWN) & SPORTING


async def test_by_default_only_his_club_he_and_his_running_agent_read_his_pay(who_reads):
    assert await who_reads("player", "SALARY") == HIS_OWN & FULL


async def test_contact_details_go_to_the_one_live_bidder_that_has_reached_him(who_reads):
    """The rival has not reached him, one club has only a draft, and two were refused."""
    assert await who_reads("player", "CONTACT") == (HIS_OWN | BUYER_DEALERS) & FULL


async def test_only_contact_details_wait_until_he_is_reached(who_reads):
    assert await who_reads("coach", "MEDICAL") == SELLER & FULL | {"rival"}
    assert await who_reads("coach", "CONTACT") == SELLER & FULL


async def test_a_bid_in_a_tray_grants_nothing(who_reads):
    assert await who_reads("prospect", "CONTACT") == SELLER & FULL
    assert await who_reads("free_agent", "CONTACT") == {"free_agent", "agent"} | BUYER & FULL


async def test_a_disclosure_shows_one_type_of_one_person_to_one_deal(who_reads):
    assert await who_reads("player", "MEDICAL") == (HIS_OWN | BUYER) & FULL
    assert await who_reads("minor", "MEDICAL") == SELLER & FULL
    assert await who_reads("free_agent", "MEDICAL") == {"free_agent", "agent"} | BUYER & FULL


async def test_a_disclosure_ends_with_its_makers_contract_but_the_counterparty_stays(look):
    before, after = await look.around(
        "2027-07-01T00:00+02:00", "buyer", people, "leaver", "fitness", "email"
    )
    assert (before, after) == (("FIT", None), (None, "person@example.test"))


async def test_a_deal_with_his_old_club_grants_nothing_at_his_new_one(look):
    mover = "rival", people, "mover", "club_id", "salary_amount", "email"
    assert await look.one(*mover) == ("guarded", 9, None)
    joins = datetime.fromisoformat("2027-07-01T00:00+01:00")
    assert await look.one(*mover, at=joins) == ("buyer", None, None)


async def test_an_agent_reads_his_client_until_the_mandates_last_midnight(look):
    ends = "2029-01-01T00:00+01:00"
    assert await look.around(ends, "agent", people, "player", "salary_amount") == [9, None]


async def test_a_profile_has_an_audience_too_but_admins_and_a_borrower_always_see_it(look):
    assert await look.who_sees(people, "player") == EVERYONE
    assert await look.who_sees(people, "wary") == {"wary", "admin"} | BUYER_DEALERS
    assert await look.who_sees(people, "secret") == {"secret", "hidden", "admin"} | BUYER
    assert await look.who_sees(people_with_asking, "wary") == {"wary", "admin"} | BUYER_DEALERS


async def test_a_minor_is_not_public_before_his_birthday_where_his_club_is(look):
    assert await look.who_sees(people, "minor") == CLUBS | {"admin"}
    birthday = "2027-01-20T00:00+01:00"
    assert await look.around(birthday, "anonymous", people, "minor", "age") == [None, 18]
    assert await look.around(birthday, "rival", people, "minor", "age") == [17, 18]


async def test_neither_a_deal_nor_a_disclosure_gives_out_a_minors_contact_details(who_reads):
    assert await who_reads("minor", "CONTACT") == SELLER & FULL


async def test_someone_with_no_birth_date_counts_as_an_adult(look):
    assert await look.who_sees(people, "seatless") == EVERYONE


async def test_admins_read_as_a_club_would_only_the_records_that_no_member_keeps(who_reads):
    for person in ("imported", "seatless"):
        assert await who_reads(person, "VALUATION") == CLUBS & SPORTING | {"admin"}
        assert await who_reads(person, "MEDICAL") == set()
    assert "admin" not in await who_reads("free_agent", "VALUATION")


async def test_he_shows_his_release_clause_to_one_clubs_dealers_and_not_his_pay(look):
    his_own = SELLER & FULL | {"star"}
    assert await look.who_sees(people, "star", "release_amount") == his_own | BUYER & FULL
    assert await look.who_sees(people, "star", "salary_amount") == his_own


async def test_a_release_clause_is_shown_from_its_first_day_to_its_last(look):
    clause = "buyer", people, "mover", "release_amount"
    assert await look.around("2027-08-01T00:00+01:00", *clause) == [None, 70]
    assert await look.around("2027-09-01T00:00+01:00", *clause) == [70, None]


@pytest.mark.parametrize(
    ("audience", "reads"),
    [
        (Audience.PUBLIC, [False, False, False]),
        (Audience.CLUBS, [True, False, False]),
        (Audience.COUNTERPARTY, [True, True, False]),
    ],
)
async def test_a_stand_in_reads_what_his_audience_does(look, audience, reads):
    actor = stand_in(look.scene.actors["seller"], audience, Tier.FULL)
    found = await look.one(actor, people, "prospect", "value_amount", "email", "fitness")
    assert [value is not None for value in found] == reads
    assert actor.read_only


def test_a_stand_in_has_the_lower_of_two_tiers_and_there_is_none_for_nobody(scene):
    owner, scout = scene.actors["seller"], scene.actors["seller_scout"]
    assert stand_in(owner, Audience.CLUBS, Tier.BASIC).tier is Tier.BASIC
    assert stand_in(scout, Audience.CLUBS, Tier.FULL).tier is Tier.SPORTING
    assert stand_in(owner, Audience.NOBODY, Tier.FULL) is None
