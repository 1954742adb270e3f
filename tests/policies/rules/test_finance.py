"""Who sees the figures behind a budget, a net statement and a rule's warning."""

from collections import Counter
from datetime import date

import pytest

from app.policies.finance import budgeted, deductions, past_moves, payroll
from tests.policies.scene.cast import BUYER, CLUBS, FULL, SELLER, SPORTING


@pytest.mark.parametrize(
    ("who", "expected"),
    [
        ("seller", [("CLUB", "seller")]),
        ("buyer", [("CLUB", "buyer"), ("PERSONAL", "buyer")]),
        ("buyer_junior", [("CLUB", "buyer")]),
        ("player", [("PERSONAL", "player")]),
        ("agent", [("PERSONAL", "player")]),
        ("buyer_scout", []),
        ("admin", []),
    ],
)
async def test_deductions_belong_to_the_side_that_entered_them(look, who, expected):
    rows = await look.rows(who, deductions, "leg", "entries")
    assert sorted((leg, entry.label) for leg, (entry,) in rows) == expected


async def test_a_payroll_is_read_by_the_clubs_dealers_who_read_pay(look):
    assert await look.who_sees(payroll, "player", key="professional_id") == SELLER & FULL


async def test_a_clubs_flows_are_read_by_its_dealers_who_read_pay(look):
    for who in SELLER & FULL:
        flows = [each for (its,) in await look.rows(who, budgeted, "flows") for each in its or ()]
        assert {len(each.legs) for each in flows if not each.outgoing} == {1}
    for who in (SELLER - FULL) | {"player", "agent", "admin", "anonymous"}:
        assert await look.rows(who, budgeted, "flows") == []


async def test_a_club_reads_the_loans_that_it_made_without_their_pay_and_no_other_move(look):
    rows = await look.rows("guarded", payroll, "professional_id", "club_id", "salary_amount")
    own = [(name, "guarded", 9) for name in ("leaver", "mover", "late_leaver", "loanee")]
    assert Counter(rows) == Counter([*own, ("loanee", "buyer", None)])


async def test_a_past_move_is_contract_data_of_a_profile_that_is_seen(look):
    async def who_sees(person):
        return await look.who_sees(past_moves, person, key="professional_id")

    assert await who_sees("loanee") == {"guarded", "loanee"}
    assert await who_sees("secret") == BUYER & SPORTING | {"hidden", "secret"}
    assert await who_sees("renewed") == set()
    assert await who_sees("club0_player") == CLUBS & SPORTING


async def test_a_registered_move_counts_from_when_it_takes_effect(look):
    move = "mover", past_moves, "mover", "moved_on", "from_club_id", "to_club_id"
    seen = await look.around("2027-07-01T00:00+02:00", *move, key="professional_id")
    assert seen == [None, (date(2027, 7, 1), "guarded", "buyer")]


async def test_an_imported_move_counts_from_its_day_if_it_is_to_a_club_on_file(look):
    move = "rival", past_moves, "player", "moved_on"
    seen = await look.around("2027-02-01T00:00Z", *move, key="professional_id")
    assert seen == [None, date(2027, 2, 1)]
