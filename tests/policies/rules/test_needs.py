"""Who sees a need and its candidates, and which needs a search finds."""

from functools import partial

import pytest

from app.domain.criteria import Criteria
from app.domain.money import Money
from app.domain.parties import Role
from app.domain.refusals import Refusal
from app.policies import need_search
from app.policies.needs import alerting_needs, applications, is_open, needs, needs_with_publisher
from tests.policies.rules.reader import edge
from tests.policies.scene.cast import (
    BUYER,
    BUYER_DEALERS,
    FULL,
    SELLER,
    SELLER_DEALERS,
    SPORTING,
)

DEADLINE = "2027-01-31T23:00Z"
ROSTER = {"player", "star", "signing", "discreet", "agent"}
OPEN = {"cheap", "keeper", "nameless", "striker"}


async def test_a_saved_need_is_its_clubs_and_a_published_one_is_for_every_member(look):
    assert await look.who_sees(needs, "saved") == BUYER & SPORTING
    named = "name", "criteria", "deadline", "club_id", "country"
    assert await look.who_sees(needs_with_publisher, "striker", *named) == SPORTING
    assert await look.who_sees(needs, "striker", "alerts", "created_at") == BUYER & SPORTING


async def test_the_need_of_a_club_that_is_no_member_is_off_the_board(look):
    assert await look.who_sees(needs, "lapsed") == set()


async def test_an_anonymous_need_names_its_club_to_that_club_alone(look):
    assert (
        await look.who_sees(
            needs_with_publisher, "nameless", "club_id", "country", "competition_id"
        )
        == SELLER
    )


async def test_only_an_anonymous_need_is_kept_from_its_roster_and_their_agents(look):
    assert await look.who_sees(needs, "nameless") == SPORTING - ROSTER
    assert await look.who_sees(needs, "keeper") == SPORTING


async def test_it_is_kept_from_them_only_while_the_contract_or_the_mandate_runs(look):
    for who, ends in (("discreet", "2027-07-01T00:00+02:00"), ("agent", "2029-01-01T00:00+01:00")):
        assert await look.around(ends, who, needs, "nameless") == [None, "nameless"]


async def test_a_need_is_open_until_it_is_withdrawn_filled_or_past_its_deadline(look):
    states = dict(await look.rows("buyer", needs, "id", "state"))
    closed = {"saved": "SAVED", "watching": "SAVED", "given up": "WITHDRAWN", "filled": "FILLED"}
    assert states == closed | dict.fromkeys(OPEN, "OPEN")
    assert await look.around(DEADLINE, "rival", needs, "striker", "state") == ["OPEN", "EXPIRED"]
    view = needs(Role.OWNER)
    board = [await look.passing("buyer", view, is_open(view), at=at) for at in edge(DEADLINE)]
    assert board == [sorted(OPEN), []]


async def test_a_need_gives_alerts_if_its_club_wants_them_and_while_it_is_live(look):
    assert set(await look.all("anonymous", alerting_needs())) == OPEN | {"watching", "lapsed"}


async def test_he_is_not_told_that_his_club_offers_him_and_nor_is_a_scout(look):
    assert await look.who_sees(applications, "star offered") == SELLER_DEALERS | BUYER_DEALERS


async def test_a_nomination_is_seen_by_him_his_agent_and_the_publishers_dealers(look):
    expected = BUYER_DEALERS | {"free_agent", "agent"}
    assert await look.who_sees(applications, "nomination") == expected


async def test_the_candidates_of_a_need_that_tests_pay_are_for_seats_that_read_pay(look):
    assert await look.who_sees(applications, "star offered cheaply") == (SELLER | BUYER) & FULL


async def test_an_application_is_a_candidate_to_the_publisher_and_his_own_to_the_applicant(look):
    assert await look.one("buyer", applications, "star offered", "is_candidate") is True
    assert await look.one("seller", applications, "star offered", "is_candidate") is False
    own = partial(applications, own_only=True)
    assert await look.who_sees(own, "star offered") == SELLER_DEALERS


async def passed_over(look, **criteria):
    view, tests = needs_with_publisher(Role.OWNER), list(Criteria(**criteria).tests())
    values = need_search.operands(tests)
    wanted = need_search.wanting(view, [test.shape for test in tests])
    return OPEN - set(await look.passing("rival", view, *wanted, **values))


@pytest.mark.parametrize(
    ("criteria", "expected"),
    [
        ({"profile_type": "PLAYER", "foot": "LEFT"}, set()),
        ({"profile_type": "COACH"}, {"keeper"}),
        ({"foot": "RIGHT"}, {"keeper"}),
        ({"positions": ("CB", "CF")}, {"keeper"}),
        ({"positions": ("GK",)}, {"striker"}),
        ({"nationalities": ("CH", "BR"), "deal_types": ("LOAN",)}, set()),
        ({"nationalities": ("BR",)}, {"keeper"}),
        ({"deal_types": ("FREE",)}, {"keeper"}),
        ({"min_age": 28, "min_height_cm": 195}, set()),
        ({"min_age": 29}, {"keeper"}),
        ({"min_height_cm": 196}, {"keeper"}),
        ({"max_age": 24}, set()),
        ({"max_age": 19}, {"keeper", "nameless"}),
    ],
)
async def test_a_search_passes_over_needs_that_such_a_person_would_miss(look, criteria, expected):
    assert await passed_over(look, **criteria) == expected


async def test_an_anonymous_need_is_not_found_by_its_clubs_country_or_competition(look):
    league = look.id_of("league")
    assert await passed_over(look, club_countries=("ES",)) == OPEN - {"keeper"}
    assert await passed_over(look, competition_ids=(league,)) == OPEN - {"keeper"}


async def test_needs_are_not_searched_by_money(look):
    with pytest.raises(Refusal, match="not searched by sums"):
        await passed_over(look, foot="LEFT", max_asking=Money(1, "EUR"))
