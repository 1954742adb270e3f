"""Days, instants and seasons."""

from datetime import UTC, date, datetime, time, timedelta
from functools import cache, lru_cache
from zoneinfo import ZoneInfo

from dateutil.relativedelta import relativedelta

DAY = timedelta(days=1)
NEVER = datetime(1970, 1, 1, tzinfo=UTC)
FOREVER = datetime(9000, 1, 1, tzinfo=UTC)
NO_CLUB_ZONE = "UTC"
FREE_WINDOW_MONTHS = 6
ADULT_AGE = 18
_SEASON_STARTS_IN_MONTH = 7
# ZoneInfo itself keeps eight, and reads any other from disk again.
_zone = cache(ZoneInfo)


def day_of(instant: datetime, zone: str) -> date:
    return instant.astimezone(_zone(zone)).date()


# Most contracts end on the same few days.
@lru_cache(4096)
def start_of(day: date, zone: str) -> datetime:
    return datetime.combine(day, time.min, _zone(zone)).astimezone(UTC)


def end_of(day: date, zone: str) -> datetime:
    """The first instant after the day."""
    return start_of(day + DAY, zone)


# The lines of an offer all count from one start date.
@lru_cache(4096)
def add_months(day: date, months: int) -> date:
    return day + relativedelta(months=months)


def free_window_opens_on(last_day: date) -> date:
    return add_months(last_day + DAY, -FREE_WINDOW_MONTHS)


def season_start(day: date) -> date:
    return date(day.year - (day.month < _SEASON_STARTS_IN_MONTH), _SEASON_STARTS_IN_MONTH, 1)


def season_of(day: date) -> str:
    year = season_start(day).year
    return f"{year}/{(year + 1) % 100:02}"
