"""Registration windows."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from functools import cache
from uuid import UUID
from zoneinfo import available_timezones

from app.domain.calendar import day_of
from app.domain.countries import clean_country
from app.domain.inputs import clean_name
from app.domain.refusals import invalid

_time_zones = cache(available_timezones)


@dataclass(frozen=True, slots=True)
class Window:
    id: UUID
    country: str
    season: str
    opens_at: datetime
    closes_at: datetime
    time_zone: str

    def checked(self) -> "Window":
        if self.closes_at <= self.opens_at:
            raise invalid("A window must close after it opens.", "closesAt")
        if self.time_zone not in _time_zones():
            raise invalid(
                f"'{self.time_zone}' is not a time zone, such as Europe/London.", "timeZone"
            )
        return replace(
            self,
            country=clean_country(self.country, "country"),
            season=clean_name(self.season, "season"),
        )


def first_open_day(windows: Sequence[Window], now: datetime) -> date | None:
    days = [
        day_of(max(window.opens_at, now), window.time_zone)
        for window in windows
        if now < window.closes_at
    ]
    return min(days, default=None)
