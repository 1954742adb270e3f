"""Who may do what outside a deal."""

from dataclasses import replace
from datetime import date

import pytest

from app.domain.parties import Role
from app.domain.squads import SquadField
from app.domain.tenures import Contract
from app.domain.words import Leg, Side
from app.policies import authority
from app.policies.mandates import check_is_agent
from tests.policies.rules.actors import (
    ACTORS,
    AGENT,
    CLUB,
    DEALERS,
    OTHER_CLUB,
    PERSON,
    outcome,
    who_may,
)


def test_an_anonymous_caller_is_told_to_sign_in():
    assert authority.signed_in(ACTORS["scout"]) is ACTORS["scout"]
    assert outcome(authority.signed_in, None) == "FORBIDDEN"


def test_a_read_only_key_changes_nothing():
    callers = None, ACTORS["owner"], replace(ACTORS["owner"], read_only=True)
    found = [outcome(authority.check_may_change, caller) for caller in callers]
    assert found == ["OK", "OK", "FORBIDDEN"]


def test_some_acts_belong_to_a_role():
    owners = {"owner", "rival"}
    assert who_may(authority.check_admin) == {"admin"}
    assert who_may(authority.check_club_owner) == owners
    assert who_may(authority.check_may_set_strategy) == owners | {"person", "stranger"}
    assert who_may(authority.check_invites) == owners | {"admin"}


def test_a_budget_is_for_dealers_who_read_pay():
    assert who_may(authority.check_reads_budget) == {"owner", "negotiator", "rival"}


def test_deductions_are_entered_by_a_side_of_the_leg_that_reads_it():
    enter, buying = authority.side_for_deductions, Side.ACQUIRING_CLUB
    assert enter(ACTORS["junior"], buying, Leg.CLUB) is buying
    assert enter(ACTORS["owner"], buying, Leg.PERSONAL) is buying
    assert outcome(enter, ACTORS["junior"], buying, Leg.PERSONAL) == "FORBIDDEN"
    assert outcome(enter, ACTORS["owner"], Side.OWNING_CLUB, Leg.PERSONAL) == "FORBIDDEN"
    assert outcome(enter, ACTORS["admin"], None, Leg.CLUB) == "FORBIDDEN"


def test_an_admin_adds_anyone_and_a_club_its_own_people():
    create = authority.check_may_create_professional
    assert who_may(create, Contract(CLUB, date(2030, 6, 30))) == DEALERS | {"admin"}
    assert who_may(create, None) == {"admin"}


@pytest.mark.parametrize(
    ("club_id", "unkept", "fields", "expected"),
    [
        (CLUB, False, ["name"], DEALERS),
        (CLUB, False, ["email"], {"owner", "negotiator", "person"}),
        (CLUB, False, ["phone"], {"owner", "negotiator", "person"}),
        (CLUB, False, ["email", "phone"], {"owner", "negotiator", "person"}),
        (CLUB, False, ["email", "name"], {"owner", "negotiator"}),
        (CLUB, False, ["fitness"], {"owner", "negotiator"}),
        (CLUB, False, ["medical_note"], {"owner", "negotiator"}),
        (None, False, ["name", "fitness"], {"person"}),
        (None, True, ["name"], {"person", "admin"}),
    ],
)
def test_whoever_keeps_a_record_edits_what_he_reads_of_it(club_id, unkept, fields, expected):
    assert who_may(authority.check_may_edit_profile, PERSON, club_id, unkept, fields) == expected


@pytest.mark.parametrize("role", [Role.OWNER, Role.NEGOTIATOR, Role.SCOUT])
@pytest.mark.parametrize("club_id", [None, CLUB])
def test_an_owner_invites_staff_to_his_own_club_named_or_not(role, club_id):
    assert authority.invited_party(ACTORS["owner"], role, club_id, None, None) == (CLUB, "clubId")


@pytest.mark.parametrize(
    ("role", "ids", "expected"),
    [
        (Role.OWNER, (CLUB, None, None), (CLUB, "clubId")),
        (Role.PROFESSIONAL, (None, PERSON, None), (PERSON, "professionalId")),
        (Role.AGENT, (None, None, AGENT), (AGENT, "agentId")),
    ],
)
def test_an_admin_invites_an_owner_a_person_or_an_agent(role, ids, expected):
    assert authority.invited_party(ACTORS["admin"], role, *ids) == expected


@pytest.mark.parametrize(
    ("who", "role", "ids", "code"),
    [
        ("negotiator", Role.OWNER, (CLUB, None, None), "FORBIDDEN"),
        ("owner", Role.SCOUT, (OTHER_CLUB, None, None), "FORBIDDEN"),
        ("owner", Role.AGENT, (None, None, AGENT), "FORBIDDEN"),
        ("admin", Role.NEGOTIATOR, (CLUB, None, None), "FORBIDDEN"),
        ("admin", Role.ADMIN, (None, None, None), "FORBIDDEN"),
        ("admin", Role.OWNER, (None, None, None), "INVALID"),
        ("admin", Role.AGENT, (CLUB, None, AGENT), "INVALID"),
    ],
)
def test_any_other_invitation_is_refused(who, role, ids, code):
    assert outcome(authority.invited_party, ACTORS[who], role, *ids) == code


def test_a_club_is_named_by_its_owner_or_an_admin():
    assert who_may(authority.check_may_name_club, CLUB) == {"owner", "admin"}


def test_dealers_upload_a_squad_and_every_seat_of_a_club_exports():
    assert who_may(authority.check_keeps_squad) == DEALERS | {"rival"}
    assert who_may(authority.check_exports) == DEALERS | {"rival", "scout"}


def test_a_squads_column_is_read_from_its_types_tier_upwards():
    columns = SquadField.NAME, SquadField.MARKET_VALUE, SquadField.YEARLY_SALARY
    for who, expected in (("owner", [True, True, True]), ("junior", [True, True, False])):
        assert [authority.reads_field(ACTORS[who], each) for each in columns] == expected


def test_only_an_agent_has_an_agents_profile():
    assert who_may(check_is_agent) == {"agent"}
