"""A party's place in a deal decides what it reads of the deal, its offers and its events."""

from collections import Counter
from datetime import date

import pytest

from app.policies.deals import current_offers, deals, offers
from app.policies.events import event_counter, events
from tests.policies.rules.reader import edge
from tests.policies.scene.cast import BUYER_DEALERS, EVERYONE, FULL, SELLER_DEALERS

BUYER, SELLER = BUYER_DEALERS, SELLER_DEALERS
HE = {"player", "agent"}
FREE_MOVE = BUYER | {"guarded", "leaver", "agent", "admin"}
MANDATE_ENDS = "2029-01-01T00:00+01:00"


@pytest.mark.parametrize(
    ("deal", "expected"),
    [
        ("talks", SELLER | BUYER | HE | {"admin"}),
        ("direct", SELLER | {"rival", "admin"}),
        ("drafted", {"club0"}),
        ("free move", FREE_MOVE),
    ],
)
async def test_a_deal_is_seen_by_the_sides_that_it_has_reached_and_by_admins(look, deal, expected):
    assert await look.who_sees(deals, deal) == expected


async def test_an_admin_follows_the_course_of_a_deal(look):
    course = {
        "professional_id": "loanee",
        "owning_club_id": "guarded",
        "acquiring_club_id": "buyer",
        "stage": "REGISTERED",
        "owner_gate": "GRANTED",
        "person_consent": "GRANTED",
        "side": None,
    }
    assert await look.one("admin", deals, "loan of loanee", *course) == tuple(course.values())
    assert await look.one("admin", deals, "loan of loanee", "filed_at")


async def test_an_admin_reads_the_type_and_dates_only_once_either_leg_is_referred(look):
    move = "deal_type", "starts_on"
    assert await look.who_sees(deals, "talks", *move) == SELLER | BUYER | HE
    assert await look.who_sees(deals, "club refused", *move) == SELLER | HE | {"club2", "admin"}
    assert await look.who_sees(deals, "free move", *move) == FREE_MOVE


async def test_every_side_reads_a_loans_end_and_nobody_a_contracts(look):
    expected = BUYER | {"guarded", "loanee"}
    assert await look.who_sees(deals, "loan of loanee", "loan_ends_on") == expected
    assert await look.one("loanee", deals, "loan of loanee", "loan_ends_on") == date(2027, 6, 30)
    assert await look.who_sees(deals, "agreed", "loan_ends_on") == set()


@pytest.mark.parametrize(
    ("deal", "expected"),
    [
        ("he refused", HE | {"club1"}),
        ("club refused", SELLER | {"club2", "admin"}),
        ("free move", BUYER & FULL | {"leaver", "agent", "admin"}),
        ("agreed", SELLER | BUYER | {"signing"}),
    ],
)
async def test_a_reason_follows_its_leg_and_one_of_no_leg_goes_to_every_side(look, deal, expected):
    assert await look.who_sees(deals, deal, "note") == expected


async def test_the_club_that_a_free_move_leaves_learns_of_no_agent_and_no_cancellation(look):
    known = "agent_id", "cancellation_by"
    assert await look.who_sees(deals, "free move", *known) == FREE_MOVE - {"guarded"}
    assert await look.who_sees(deals, "talks", *known) == SELLER | BUYER | HE | {"admin"}


async def test_a_deal_names_his_agent_once_it_has_reached_him_and_while_the_mandate_runs(look):
    assert await look.around(MANDATE_ENDS, "seller", deals, "talks", "agent_id") == ["agent", None]
    assert await look.one("seller", deals, "direct", "agent_id") is None


async def test_an_agent_loses_his_clients_deals_and_their_events_with_the_mandate(look):
    assert await look.around(MANDATE_ENDS, "agent", deals, "talks") == ["talks", None]
    told = [await look.rows("agent", events, "deal_id", at=at) for at in edge(MANDATE_ENDS)]
    # An unattached client's mandate ends an hour later, at midnight UTC.
    assert ("talks",) in told[0]
    assert {deal for (deal,) in told[1]} == {"unattached", "in his tray", None}
    about = await look.all("agent", events, "professional_id", at=edge(MANDATE_ENDS)[1])
    assert set(about) == {"free_agent"}


async def test_whether_he_has_a_seat_is_told_once_he_is_reached(look):
    has_seat = dict(await look.rows("seller", deals, "id", "person_has_seat"))
    assert [has_seat[deal] for deal in ("talks", "for minor", "direct")] == [True, False, None]


async def test_only_its_maker_and_the_acquiring_club_know_of_a_disclosure(look):
    assert await look.who_sees(deals, "talks", "disclosed") == SELLER | BUYER
    assert await look.who_sees(deals, "unattached", "disclosed") == BUYER | {"free_agent", "agent"}


async def test_the_tray_is_known_to_those_who_read_the_listers_leg(look):
    assert await look.who_sees(deals, "talks", "out_of_scope") == SELLER | BUYER
    expected = {"rival", "free_agent", "agent"}
    assert await look.who_sees(deals, "in his tray", "out_of_scope") == expected


async def test_a_clause_that_settled_the_club_leg_follows_that_leg(look):
    assert await look.who_sees(deals, "released") == SELLER | BUYER | {"star", "admin"}
    assert await look.who_sees(deals, "released", "clause") == SELLER | BUYER


async def test_an_answer_is_owed_until_the_offer_expires(look):
    expires = "2027-01-15T00:00Z"
    assert await look.around(expires, "seller", deals, "direct", "box") == ["WORK_OWED", "WAITING"]
    assert await look.one("rival", deals, "direct", "box") == "WAITING"


@pytest.mark.parametrize(
    ("offer", "expected"),
    [
        ("talks: first", SELLER | BUYER),
        ("talks: pay", BUYER & FULL | HE),
        ("talks: draft", BUYER & FULL),
        ("drafted: first", {"club0"}),
        ("club refused: first", SELLER | {"club2", "admin"}),
    ],
)
async def test_an_offer_is_read_on_its_leg_and_a_draft_on_its_side(look, offer, expected):
    assert await look.who_sees(offers, offer) == expected


FEE, DEMAND = ("CLUB", "ACCEPTED"), ("PERSONAL", "SENT")


@pytest.mark.parametrize(
    ("who", "expected"),
    [
        (
            "buyer",
            {
                (*FEE, "talks: fee"),
                (*DEMAND, "talks: demand"),
                ("PERSONAL", "DRAFT", "talks: draft"),
            },
        ),
        ("buyer_junior", {(*FEE, "talks: fee"), (*DEMAND, None)}),
        ("seller", {(*FEE, "talks: fee"), (*DEMAND, None)}),
        ("agent", {(*FEE, None), (*DEMAND, "talks: demand")}),
        ("admin", {(*FEE, None), (*DEMAND, None)}),
        ("buyer_scout", set()),
        ("rival", set()),
    ],
)
async def test_a_leg_that_is_not_read_shows_its_latest_state_alone(look, who, expected):
    rows = await look.rows(who, current_offers, "deal_id", "leg", "state", "id", "terms")
    assert Counter(row[1:4] for row in rows if row[0] == "talks") == Counter(expected)
    assert all((id is None) == (terms is None) for *_, id, terms in rows)


async def test_the_club_that_a_free_move_leaves_sees_no_state_of_the_personal_leg(look):
    expected = FREE_MOVE - {"guarded"}
    assert await look.who_sees(current_offers, "free move", "state", key="deal_id") == expected


async def test_each_party_reads_and_counts_its_own_events_and_a_scout_none(look):
    for who in ("seller", "seller_negotiator", "buyer", "player", "agent", "admin"):
        party = who.removesuffix("_negotiator")
        (head,) = await look.all(who, event_counter, "head")
        told = await look.rows(who, events, "party_id", "number")
        assert sorted(told) == [(party, number + 1) for number in range(head)]
    for who in {"anonymous"} | {name for name in EVERYONE if name.endswith("_scout")}:
        assert await look.all(who, events, "number") == []
        assert await look.all(who, event_counter, "head") == []


async def test_an_event_of_no_deal_reaches_those_it_is_addressed_to(look):
    for who in ("seller", "admin"):
        assert await look.one(who, events, "CONTRACT_END_REQUESTED", "professional_id", key="type")
