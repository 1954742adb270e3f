from dataclasses import replace
from functools import partial
from itertools import product

import pytest

from app.domain import accounts
from app.domain.claims import Claimed, ClaimState, check_pending
from app.domain.parties import Role, Tier
from app.domain.refusals import passes
from tests.domain.notation import refused, utc
from tests.domain.story import START

MAY, JUNE = utc("2027-05-01T00:00"), utc("2027-06-01T00:00")


@pytest.mark.parametrize(
    ("makers", "wanted", "expiry"),
    [(None, None, None), (None, JUNE, JUNE), (MAY, None, MAY), (MAY, JUNE, MAY), (JUNE, MAY, MAY)],
)
def test_a_key_never_outlives_the_key_that_made_it(buyer, makers, wanted, expiry):
    maker = replace(buyer.actor, key_expires_at=makers)
    assert accounts.key_expiry(maker, wanted, START) == expiry


def test_a_key_expires_in_the_future(buyer):
    with refused("INVALID", "expiresAt"):
        accounts.key_expiry(buyer.actor, START, START)


def test_a_seat_has_fifty_keys_at_most():
    accounts.check_room_for_key(49)
    with refused("INVALID"):
        accounts.check_room_for_key(50)


def test_only_negotiators_and_scouts_have_a_choice_of_tier():
    choices = {"NEGOTIATOR": ("SPORTING", "FULL"), "SCOUT": ("BASIC", "SPORTING")}
    for role, tier in product(Role, Tier):
        if tier in choices.get(role, ("FULL",)):
            accounts.check_tier(role, tier)
        else:
            with refused("INVALID", "tier"):
                accounts.check_tier(role, tier)


def test_a_club_keeps_an_owner(story):
    owner, second_owner, negotiator = (
        accounts.Seat(story.new_id(), story.new_id(), role, "seat@example.test")
        for role in (Role.OWNER, Role.OWNER, Role.NEGOTIATOR)
    )
    accounts.check_keeps_an_owner([owner, second_owner], without=owner)
    with refused("INVALID", "seatId"):
        accounts.check_keeps_an_owner([owner, negotiator], without=owner)


def test_only_a_shadow_record_is_merged_into_another_club_of_its_country(story, seller, buyer):
    duplicate = story.club("duplicate", "P. Alto", "ES", is_member=False)
    shadow, spanish, english = (story.dossier.clubs[c.id] for c in (duplicate, seller, buyer))
    accounts.check_mergeable(shadow, spanish, ever_a_member=False)
    with refused("INVALID", "duplicateId"):
        accounts.check_mergeable(shadow, spanish, ever_a_member=True)
    for into in (shadow, english):
        with refused("INVALID", "intoId"):
            accounts.check_mergeable(shadow, into, ever_a_member=False)


def test_only_an_agents_claim_needs_a_name_and_a_licence(story):
    club = Claimed(Role.OWNER, story.new_id())
    assert club.checked() == club
    agency = Claimed(Role.AGENT, None, "North Agency", "A-17")
    assert Claimed(Role.AGENT, None, " North  Agency", " A-17 ").checked() == agency
    for fact, field in (("agent_name", "name"), ("licence_number", "licenceNumber")):
        with refused("INVALID", field):
            replace(agency, **{fact: None}).checked()


def test_only_a_pending_claim_is_decided():
    decidable = [state for state in ClaimState if passes(partial(check_pending, state))]
    assert decidable == ["PENDING"]
