"""Who holds a person, what follows from the date, and who may know it."""

from datetime import date

import pytest

from app.policies.people import names, people, people_with_asking, permissions, squads
from tests.policies.rules.reader import edge
from tests.policies.scene.cast import BUYER, CLUBS, SELLER, SELLER_DEALERS, SPORTING

SUMMER = "2027-07-01T00:00+02:00"


async def test_anyone_reads_a_public_profile(look):
    profile = {
        "name": "Rui Silvo",
        "born_on": date(2001, 1, 11),
        "age": 25,
        "position": "CB",
        "nationalities": ("PT",),
        "foot": "RIGHT",
        "height_cm": 179,
        "club_id": "academy",
        "club_country": "PT",
        "training": (),
    }
    assert await look.one("anonymous", people, "Rui Silvo", *profile) == tuple(profile.values())


async def test_a_name_alone_is_there_for_those_who_deal_with_a_hidden_person(look):
    assert await look.one("rival", names(), "secret", "name") == "secret"
    assert set(names().fields) == {"id", "name", "profile_type"}


async def test_a_loan_leaves_his_contract_in_place_and_ends_at_the_borrowers_midnight(look):
    held = "anonymous", people, "loanee", "club_id", "loan_club_id"
    returns = "2027-07-01T00:00+01:00"
    assert await look.around(returns, *held) == [("guarded", "buyer"), ("guarded", None)]
    assert await look.one("anonymous", people, "player", "loan_club_id") is None
    assert await look.one("anonymous", people, "loanee", "loan_club_country") == "GB-ENG"
    assert await look.around(returns, "buyer", people, "secret") == ["secret", None]


async def test_a_borrower_reads_the_loans_end_and_not_the_contracts(look):
    his_own = {"guarded", "loanee"}
    assert await look.who_sees(people, "loanee", "loan_ends_on") == his_own | BUYER & SPORTING
    assert await look.who_sees(people, "loanee", "contract_ends_on") == his_own
    assert await look.one("buyer", people, "loanee", "loan_ends_on") == date(2027, 6, 30)


async def test_the_first_day_of_his_contract_is_for_insiders_who_read_its_last(look):
    assert await look.who_sees(people, "renewed", "contract_starts_on") == SELLER
    joined = {"at": edge("2027-07-02T00:00Z")[1]}
    expected = BUYER & SPORTING | {"mover"}
    assert await look.who_sees(people, "mover", "contract_starts_on", **joined) == expected


async def test_a_club_cannot_hide_an_open_free_window_from_other_clubs(look):
    expected = CLUBS & SPORTING | {"leaver", "agent"}
    assert await look.who_sees(people, "leaver", "contract_ends_on") == expected


async def test_the_window_opens_six_months_before_the_day_after_his_contract(look):
    opens = "2027-03-01T00:00+01:00"
    window = people, "late_leaver", "in_free_window", "free_window_opens_on", "contract_ends_on"
    dates = date(2027, 3, 1), date(2027, 8, 31)
    assert await look.around(opens, "guarded", *window) == [(False, *dates), (True, *dates)]
    assert await look.around(opens, "rival", *window) == [(None, None, None), (True, *dates)]


async def test_someone_who_has_registered_his_next_contract_has_no_window(look):
    window = people, "mover", "in_free_window", "free_window_opens_on", "contract_ends_on"
    assert await look.one("guarded", *window) == (False, None, date(2027, 6, 30))
    assert await look.one("rival", *window) == (None, None, None)


@pytest.mark.parametrize(
    ("who", "person", "expected"),
    [
        ("rival", "player", "PERMANENT LOAN"),
        ("rival", "coach", "PERMANENT"),
        ("seller", "player", "PERMANENT LOAN RENEWAL"),
        ("agent", "player", "PERMANENT LOAN RENEWAL"),
        ("rival", "leaver", "PERMANENT LOAN FREE"),
        ("anonymous", "leaver", "PERMANENT LOAN"),
        ("anonymous", "free_agent", "FREE"),
        ("free_agent", "free_agent", "FREE"),
        ("rival", "unconfirmed", ""),
    ],
)
async def test_the_deal_types_on_offer_tell_nothing_that_is_withheld(look, who, person, expected):
    found = await look.one(who, people, person, "deal_types")
    assert [kind for kind in found if kind] == expected.split()


async def test_only_his_keepers_know_whether_he_has_a_seat(look):
    keepers = SELLER | {"player", "agent", "admin"}
    assert await look.who_sees(people, "player", "has_seat", "is_unkept") == keepers
    kept = dict(await look.rows("admin", people, "id", "is_unkept"))
    assert [kept[name] for name in ("imported", "seatless")] == [True, True]
    assert [kept[name] for name in ("minor", "free_agent")] == [False, False]


async def test_an_insider_is_his_club_he_or_his_agent(look):
    for who in ("seller_scout", "player", "agent"):
        assert await look.one(who, people, "player", "is_insider")
    for who in ("buyer", "star", "hopeful_agent", "admin", "anonymous"):
        assert not await look.one(who, people, "player", "is_insider")


async def test_a_proposal_to_end_his_contract_is_kept_from_scouts_and_other_clubs(look):
    assert await look.who_sees(people, "coach", "end_asked_by") == SELLER_DEALERS | {"admin"}


async def test_the_asking_price_is_that_of_his_present_clubs_active_listing(look):
    asked = people_with_asking, "leaver", "asking_amount"
    assert await look.around(SUMMER, "leaver", *asked) == [3, None]
    assert await look.one("rival", people_with_asking, "player", "asking_amount") == 25
    assert await look.one("rival", people_with_asking, "star", "name", "asking_amount") == (
        "star",
        None,
    )


async def test_during_a_loan_he_is_in_two_squads_for_those_who_see_him(look):
    async def squads_of(who, person, **at):
        rows = await look.rows(who, squads, "id", "squad_id", **at)
        return sorted(squad for name, squad in rows if name == person)

    assert await squads_of("anonymous", "loanee") == ["buyer", "guarded"]
    assert await squads_of("buyer", "secret") == ["buyer", "hidden"]
    assert await squads_of("rival", "secret") == []
    before, after = [await squads_of("rival", "mover", at=at) for at in edge(SUMMER)]
    assert (before, after) == (["guarded"], ["buyer"])


async def test_a_permission_is_read_by_his_clubs_dealers_him_and_his_agent(look):
    expected = SELLER_DEALERS | {"player", "agent"}
    assert await look.who_sees(permissions, "permission for player") == expected


async def test_a_permission_lapses_when_he_leaves_the_club_that_gave_it(look):
    name = "permission for mover"
    assert await look.around(SUMMER, "mover", permissions, name) == [name, None]
