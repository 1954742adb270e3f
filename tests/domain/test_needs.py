"""Keeping and publishing a need, and the suggestions for one."""

from dataclasses import replace
from datetime import timedelta
from uuid import UUID

import pytest

from app.domain import needs
from app.domain.criteria import Criteria, Result, Verdict
from app.domain.limits import MAX_NEED_DAYS, MAX_NEEDS
from app.domain.matching import Match, alert_tests, fit_to_apply, meets_all, with_percentiles
from app.domain.needs import NeedState
from app.domain.parties import Tier
from tests.domain.notation import eur, refused
from tests.domain.seat import Seat
from tests.domain.story import START

SOON = START + timedelta(days=7)
YOUNG_BACK = Criteria(positions=("CB",), max_age=23, preferred=("AGE",))


def save(seat, kept=0, **criteria):
    given = {"name": " A  back ", "criteria": Criteria(**criteria)}
    return needs.create(seat.actor, UUID(int=99), given, kept, ["CB", "LB"], START)


def publish(seat, need, deadline=SOON, budget=None):
    return needs.publish(need, seat.actor, deadline, budget, True, START)


def update(seat, need, kept=0, **changes):
    return needs.update(need, seat.actor, changes, kept, ["CB", "LB"], START)


@pytest.fixture
def published(buyer):
    return replace(publish(buyer, save(buyer), budget=eur(5)), state=NeedState.OPEN)


def test_any_seat_of_a_club_that_reads_listings_saves_a_need(buyer, agent):
    need = save(buyer.scout, positions=("cb",))
    assert (need.club_id, need.season, need.criteria.positions) == (buyer.id, "2026/27", ("CB",))
    for actor in (agent.actor, replace(buyer.actor, tier=Tier.BASIC)):
        with refused("FORBIDDEN"):
            needs.create(actor, need.id, {"name": "A back"}, 0, [], START)


def test_a_need_that_nobody_could_meet_is_refused(buyer):
    assert save(buyer, min_age=20, max_age=20).criteria.max_age == 20
    for field, criteria in {
        "positions": {"positions": ("CB", "XX")},
        "maxAge": {"min_age": 21, "max_age": 20},
        "maxHeightCm": {"min_height_cm": 181, "max_height_cm": 180},
    }.items():
        with refused("INVALID", f"criteria.{field}"):
            save(buyer, **criteria)


def test_neither_saving_nor_reopening_passes_the_limit(buyer, published):
    expired = replace(published, state=NeedState.EXPIRED)
    assert update(buyer, expired, MAX_NEEDS - 1, deadline=SOON).deadline == SOON
    assert update(buyer, published, MAX_NEEDS, deadline=SOON).deadline == SOON
    with refused("INVALID", saying="at most"):
        save(buyer, MAX_NEEDS)
    with refused("INVALID", saying="at most"):
        update(buyer, expired, MAX_NEEDS, deadline=SOON)


def test_it_is_published_once_and_not_by_a_scout(buyer, published):
    assert (published.published_at, published.deadline) == (START, SOON)
    assert (published.budget, published.anonymous) == (eur(5), True)
    with refused("FORBIDDEN"):
        publish(buyer.scout, save(buyer))
    with refused("NEED_NOT_OPEN"):
        publish(buyer, published)


def test_a_deadline_lies_ahead_within_the_limit(buyer, published):
    latest = START + timedelta(days=MAX_NEED_DAYS)
    assert publish(buyer, save(buyer), latest).deadline == latest
    with refused("INVALID", "deadline"):
        publish(buyer, save(buyer), START)
    with refused("INVALID", "deadline"):
        update(buyer, published, deadline=latest + timedelta(seconds=1))


def test_publishing_fixes_the_criteria_and_opens_the_budget(buyer, published):
    assert update(buyer.scout, save(buyer), criteria=YOUNG_BACK).criteria == YOUNG_BACK
    assert update(buyer, published, budget=None).budget is None
    with refused("INVALID", "budget"):
        update(buyer, save(buyer), budget=eur(1))
    with refused("INVALID", "criteria"):
        update(buyer, published, criteria=YOUNG_BACK)


def test_only_its_negotiators_change_a_published_need_until_it_closes(buyer, rival, published):
    for seat in (rival, buyer.scout):
        with refused("FORBIDDEN"):
            update(seat, published, name="Ours")
    with refused("NEED_NOT_OPEN"):
        update(buyer, replace(published, state=NeedState.FILLED), name="Again")


def test_an_alert_needs_every_required_criterion_met_and_tests_no_pay():
    tests = alert_tests(replace(YOUNG_BACK, max_yearly_salary=eur(1)), [])
    facts = [{"POSITION": "CB", "AGE": 30, "SALARY": eur(2)}, {"POSITION": "LB"}, {}]
    assert [meets_all(tests, each) for each in facts] == [True, False, False]


def test_he_is_suggested_if_he_meets_something_and_misses_nothing_required():
    facts = [{"POSITION": "CB", "AGE": 30}, {"AGE": 20}, {"POSITION": "LB", "AGE": 20}, {}]
    fits = [bool(fit_to_apply(list(YOUNG_BACK.tests()), each)) for each in facts]
    assert fits == [True, True, False, False]


def test_a_score_is_the_share_met_and_equal_scores_share_a_percentile():
    def match(verdicts):
        factors = tuple(Result("AGE", Verdict(each), False) for each in verdicts.split())
        return Match(UUID(int=1), UUID(int=2), None, factors)

    found = with_percentiles([*map(match, ("MET MET UNKNOWN", "", "MISSED", "UNKNOWN"))])
    scores = [(each.score, each.percentile) for each in found]
    assert scores == [(66, 75), (100, 100), (0, 50), (0, 50)]


def test_a_need_keeps_its_name_tidy_and_may_have_one_bound_and_every_position(buyer):
    need = save(buyer, min_age=20, positions=("CB", "LB"))
    assert (need.id, need.name, need.criteria.min_age) == (UUID(int=99), "A back", 20)


def test_a_deadline_waits_for_publishing_which_sets_the_season_and_checks_the_budget(buyer):
    old = replace(save(buyer), season="2025/26")
    assert publish(buyer, old).season == "2026/27"
    with refused("INVALID", "deadline"):
        update(buyer, old, deadline=SOON)
    with refused("INVALID", "budget.amount"):
        publish(buyer, old, budget=eur(-1))


def test_a_seat_that_reads_no_listings_neither_changes_nor_publishes_a_need(story, buyer):
    basic = Seat(story, replace(buyer.negotiator.actor, tier=Tier.BASIC))
    for step in (update, publish):
        with refused("FORBIDDEN", saying="read listings"):
            step(basic, save(buyer))


def test_one_required_criterion_of_two_sets_off_no_alert():
    tests = alert_tests(Criteria(positions=("CB",), max_age=23), [])
    assert [meets_all(tests, {"POSITION": "CB", "AGE": age}) for age in (23, 24)] == [True, False]
