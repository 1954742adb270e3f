"""How often a caller may do things."""

import re
from collections import Counter
from collections.abc import Hashable
from dataclasses import dataclass, fields
from datetime import datetime
from math import ceil

_SECONDS = {"second": 1, "minute": 60, "hour": 3_600, "day": 86_400}
_SETTING = re.compile(rf"(\w+)=([1-9]\d{{0,8}})/({'|'.join(_SECONDS)})", re.ASCII)


@dataclass(frozen=True, slots=True)
class Rate:
    count: int
    period: str

    @property
    def seconds(self) -> int:
        return _SECONDS[self.period]


@dataclass(frozen=True, slots=True)
class RateLimits:
    credential: Rate = Rate(6_000, "minute")
    anonymous: Rate = Rate(600, "minute")
    # Tries at a password or a code, and requests for mail: by network address, and by email.
    sign_in: Rate = Rate(30, "minute")
    account: Rate = Rate(20, "hour")
    approach: Rate = Rate(120, "hour")


DEFAULT_LIMITS = RateLimits()
# In one process. A rate alone would let a client that never closes any fill the memory.
MAX_SUBSCRIPTIONS = 1_000


def parse_limits(text: str) -> RateLimits | None:
    """`off`, `on`, or the ones that differ: `anonymous=100/minute, approach=20/day`."""
    words = "".join(text.lower().split())
    if words in ("on", "off"):
        return DEFAULT_LIMITS if words == "on" else None
    rates = {}
    for setting in words.split(","):
        match = _SETTING.fullmatch(setting)
        if not match or match[1] not in (field.name for field in fields(RateLimits)):
            raise ValueError(setting)
        rates[match[1]] = Rate(int(match[2]), match[3])
    return RateLimits(**rates)


class RateLimited(Exception):
    def __init__(self, rate: Rate, what: str, wait_seconds: float) -> None:
        self.retry_after = ceil(wait_seconds)
        super().__init__(
            f"The limit is {rate.count:,} {what} per {rate.period}. "
            f"Try again in {self.retry_after} s."
        )


class TooManySubscriptions(Exception):
    def __init__(self) -> None:
        super().__init__(f"A party has {MAX_SUBSCRIPTIONS:,} subscriptions open at most; end some.")


class Tally:
    """Counts each caller's requests within the current period, and forgets them all after it."""

    def __init__(self, rate: Rate, what: str) -> None:
        self._rate, self._what = rate, what
        self._counts: Counter[Hashable] = Counter()
        self._period = 0.0

    def count(self, caller: Hashable, now: datetime) -> None:
        period, elapsed = divmod(now.timestamp(), self._rate.seconds)
        if period != self._period:
            self._period, self._counts = period, Counter()
        self._counts[caller] += 1
        if self._counts[caller] > self._rate.count:
            raise RateLimited(self._rate, self._what, self._rate.seconds - elapsed)
