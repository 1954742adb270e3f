from dataclasses import replace

import pytest

from app.domain.rates import DEFAULT_LIMITS, Rate, RateLimited, Tally, parse_limits
from tests.domain.notation import utc


def test_limits_are_on_off_or_changed_one_by_one():
    assert (parse_limits(" ON "), parse_limits("off")) == (DEFAULT_LIMITS, None)
    assert parse_limits("anonymous=100/minute, approach=20/day") == replace(
        DEFAULT_LIMITS, anonymous=Rate(100, "minute"), approach=Rate(20, "day")
    )


@pytest.mark.parametrize("setting", ["anonymous=0/minute", "anonymous=1/week", "guest=1/day"])
def test_a_setting_that_is_no_limit_is_named(setting):
    with pytest.raises(ValueError, match=setting):
        parse_limits(f"approach=20/day,{setting}")


@pytest.mark.parametrize(
    ("period", "seconds"), [("second", 1), ("minute", 60), ("hour", 3_600), ("day", 86_400)]
)
def test_a_caller_over_its_limit_is_told_how_long_the_period_still_runs(period, seconds):
    tally, now = Tally(Rate(1, period), "requests"), utc("2027-01-15T00:00:00.5")
    tally.count("buyer", now)
    with pytest.raises(RateLimited, match=f"1 requests per {period}") as raised:
        tally.count("buyer", now)
    assert raised.value.retry_after == seconds


def test_each_caller_is_counted_apart_and_afresh_in_each_period():
    tally = Tally(Rate(2, "minute"), "requests")
    for minute in ("2027-01-15T12:00", "2027-01-15T12:01"):
        for caller in ("buyer", "seller", "buyer"):
            tally.count(caller, utc(minute))
        with pytest.raises(RateLimited) as raised:
            tally.count("buyer", utc(f"{minute}:59"))
        assert raised.value.retry_after == 1
