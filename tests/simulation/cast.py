"""The small world that each episode starts from, and the shape of a command."""

from dataclasses import dataclass, field
from datetime import date, timedelta

from app.domain.people import ProfileType
from tests.support.market import START

COUNTRIES = ("ES", "GB-ENG", "US", "JP")
# The last club is not a member until it joins, and its country has no window on file.
MEMBERS = 3
WINDOWS = [
    (country, START + timedelta(days=opens), START + timedelta(days=opens + 60))
    for country in COUNTRIES[:MEMBERS]
    for opens in range(-20, 900, 100)
]
NEED_LASTS = timedelta(days=60)


@dataclass(frozen=True)
class Part:
    club: int | None
    ends_on: date | None = None
    profile_type: ProfileType = ProfileType.PLAYER
    release_clause: int | None = None


PARTS = (
    Part(0, date(2030, 6, 30), release_clause=50_000_000),
    Part(1, date(2029, 6, 30)),
    Part(0, date(2027, 6, 30)),
    Part(2, date(2027, 8, 31)),
    Part(1, date(2027, 12, 31), ProfileType.COACH),
    Part(3, date(2028, 6, 30)),
    Part(3, date(2027, 5, 31)),
    Part(None),
)


@dataclass
class Cast:
    clubs: list
    people: list
    agents: list
    admin: object = None
    # Every actor of a party, by the party's id. A club's owner comes first.
    seats: dict = field(default_factory=dict)


@dataclass
class Command:
    """A mutation by its name in the API, with arguments in the domain's own types."""

    name: str
    actor: object
    person: object
    arguments: dict


@dataclass
class Reply:
    error: str | None = None
    warnings: tuple = ()
