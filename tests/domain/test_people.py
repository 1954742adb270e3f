from dataclasses import replace

import pytest

from app.domain.money import Money
from app.domain.parties import Role, Tier, tier_of
from app.domain.people import Profile, ProfileType, Standing, deal_types_for
from app.domain.strategy import DEFAULT_AUDIENCE, LEAST_TIER, DataType
from tests.domain.notation import MILLION, day, eur, refused

TODAY = day("2027-01-15")


def checked(**facts):
    return Profile(**{"name": "Iker Solana", **facts}).checked(("CB", "ST"), TODAY)


@pytest.mark.parametrize(
    ("profile_type", "standing", "in_free_window", "types"),
    [
        ("PLAYER", "UNDER_CONTRACT", False, "PERMANENT LOAN RENEWAL"),
        ("PLAYER", "UNDER_CONTRACT", True, "PERMANENT LOAN FREE RENEWAL"),
        ("COACH", "UNDER_CONTRACT", False, "PERMANENT RENEWAL"),
        ("STAFF", "UNDER_CONTRACT", True, "PERMANENT FREE RENEWAL"),
        ("PLAYER", "UNATTACHED", False, "FREE"),
        ("PLAYER", "UNCONFIRMED", False, ""),
    ],
)
def test_the_deal_types_on_offer_follow_his_profile_and_contract(
    profile_type, standing, in_free_window, types
):
    offered = deal_types_for(ProfileType(profile_type), Standing(standing), in_free_window)
    assert offered == types.split()


def test_a_profile_is_tidied():
    tidy = checked(
        name=" Iker  Solana",
        position=" cb",
        nationalities=("es",),
        market_value=Money(MILLION, "eur"),
        email="Iker@Example.test",
        phone=" +34 600 000 000 ",
    )
    facts = {"position": "CB", "nationalities": ("ES",), "email": "iker@example.test"}
    facts["phone"] = "+34 600 000 000"
    assert tidy == Profile("Iker Solana", ProfileType.PLAYER, market_value=eur(MILLION), **facts)


def test_a_blank_position_address_or_phone_is_none():
    assert checked(position=" ", email="", phone=" ") == checked() == Profile("Iker Solana")


@pytest.mark.parametrize(
    ("fact", "field", "valid", "invalid"),
    [
        ("born_on", "bornOn", TODAY, day("2027-01-16")),
        ("height_cm", "heightCm", 100, 99),
        ("height_cm", "heightCm", 250, 251),
        ("position", "position", "ST", "QB"),
        ("phone", "phone", "(020) 7946-0000", "ask his agent"),
    ],
)
def test_a_profile_holds_only_what_can_be_true(fact, field, valid, invalid):
    assert checked(**{fact: valid}) == replace(checked(), **{fact: valid})
    with refused("INVALID", field):
        checked(**{fact: invalid})


def test_each_type_of_data_has_a_default_audience_and_a_least_tier():
    assert {kind: (DEFAULT_AUDIENCE[kind], LEAST_TIER[kind].name) for kind in DataType} == {
        "PROFILE": ("PUBLIC", "BASIC"),
        "LISTING": ("CLUBS", "SPORTING"),
        "CONTRACT": ("CLUBS", "SPORTING"),
        "VALUATION": ("CLUBS", "SPORTING"),
        "CONTACT": ("COUNTERPARTY", "FULL"),
        "SALARY": ("NOBODY", "FULL"),
        "MEDICAL": ("NOBODY", "FULL"),
    }


def test_a_scout_reads_more_than_a_visitor_and_less_than_a_negotiator():
    assert tier_of(None) is Tier.BASIC
    assert Tier.BASIC.rank < Tier.SPORTING.rank < Tier.FULL.rank
    assert (tier_of(Role.SCOUT), tier_of(Role.NEGOTIATOR)) == (Tier.SPORTING, Tier.FULL)


def test_an_arabic_name_is_tidied_and_a_blank_one_is_none():
    names = [checked(arabic_name=given).arabic_name for given in (" سالم  علي ", " ", None)]
    assert names == ["سالم علي", None, None]
