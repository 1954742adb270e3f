"""The admins' count of the market's recent deals, which are too many to read one by one."""

from dataclasses import dataclass
from datetime import date, datetime
from typing import Any

from sqlalchemy import (
    ARRAY,
    ClauseElement,
    ColumnElement,
    Date,
    DateTime,
    Float,
    Integer,
    and_,
    bindparam,
    func,
    literal_column,
    or_,
    select,
)

from app.db.statements import Condition, among, statement
from app.domain.criteria import Criteria
from app.domain.figures import RecentDeals, births_at
from app.domain.parties import Role
from app.policies.figures import everyones_places
from app.policies.market import clubs
from app.policies.people import people
from app.policies.tallies import market_tally, total_of
from app.policies.views import View, opaque
from app.services.sessions import Session

SINCE = bindparam("since", type_=DateTime(timezone=True))
_NEXT_MIDNIGHT = func.date_trunc("day", SINCE, "UTC") + literal_column("interval '24 hours'")
_places, _tally = everyones_places(Role.ADMIN), market_tally(Role.ADMIN)


def _month_of(instant: ColumnElement[Any]) -> ColumnElement[Any]:
    return func.date_trunc(
        literal_column("'month'"), func.timezone(literal_column("'UTC'"), instant)
    )


_is_active = _places.value("updated_at") > SINCE
# Implied by that, but it is what the indexes by seller and by birth year know.
_in_active_month = _month_of(_places.value("updated_at")) >= _month_of(SINCE)
_is_registered = _places.value("filed_at") > SINCE


@dataclass(frozen=True, slots=True)
class _Asked:
    position: bool
    ages: bool

    def in_position(self, view: View) -> list[Condition]:
        return [view.value("position") == bindparam("position")] if self.position else []

    @property
    def filters(self) -> list[Condition]:
        return [_is_active, *self.in_position(_places), *([_is_of_age()] if self.ages else [])]


def _within(value: ColumnElement[Any], name: str, kind: Any) -> Condition:
    return value.between(bindparam(f"{name}_from", type_=kind), bindparam(f"{name}_to", type_=kind))


def _is_of_age() -> Condition:
    """He is looked up only if it turns on the date where his club is."""
    born_on, person = _places.value("born_on"), people(Role.ADMIN)
    age = person.select(person.value("age"))
    age = age.where(person.value("id") == _places.value("professional_id"))
    passes = _within(age.correlate(_places.source).scalar_subquery(), "age", Integer)
    is_near = _within(born_on, "possible", Date)
    return opaque(or_(_within(born_on, "sure", Date), and_(is_near, passes)))


@statement(RecentDeals, replanned=True)
def _of_country(asked: _Asked) -> ClauseElement:
    club = clubs(Role.ADMIN)
    sellers = club.select(club.value("id")).where(club.value("country") == bindparam("country"))
    sold_there = among(_places.value("seller_id"), func.array(sellers.scalar_subquery()))
    counts = _places.select(func.count(), func.count().filter(_is_registered))
    return counts.where(sold_there, _in_active_month, *asked.filters)


@statement(RecentDeals, replanned=True)
def _of_all_countries(asked: _Asked) -> ClauseElement:
    """The tally has whole days and whole years of birth, so only the rest is counted."""
    active, year = _places.count().where(*asked.filters), _places.value("birth_year")
    tallied = [_tally.value("day") >= _NEXT_MIDNIGHT, *asked.in_position(_tally)]
    rest = [_places.value("updated_at") < _NEXT_MIDNIGHT]
    if asked.ages:
        tallied.append(_within(_tally.value("birth_year"), "whole", Integer))
        is_in_part_year = among(year, bindparam("part_years", type_=ARRAY(Float)))
        is_later = _places.value("updated_at") >= _NEXT_MIDNIGHT
        rest.append(and_(is_later, _in_active_month, is_in_part_year))
    counted = (active.where(each).scalar_subquery() for each in rest)
    registered = active.where(_is_registered).scalar_subquery()
    return select(sum(counted, total_of(_tally, *tallied)), registered)


def _age_values(of: Criteria, now: datetime) -> dict[str, Any]:
    births = births_at(of.min_age, of.max_age, now)
    spans: dict[str, tuple[Any, Any]] = {
        "age": (of.min_age or 0, date.max.year if of.max_age is None else of.max_age),
        "sure": births.sure,
        "possible": births.possible,
        "whole": births.whole_years,
    }
    values: dict[str, Any] = {"part_years": births.part_years}
    for name, (first, last) in spans.items():
        values |= {f"{name}_from": first, f"{name}_to": last}
    return values


async def count(session: Session, of: Criteria, since: datetime) -> RecentDeals:
    positions, country = of.checked().positions, next(iter(of.club_countries), None)
    asked = _Asked(bool(positions), (of.min_age, of.max_age) != (None, None))
    reading = (_of_country if country else _of_all_countries)(asked)
    # In the tally a blank stands for no position, which no search asks for.
    values = {"position": next(filter(None, positions), None), "country": country}
    (found,) = await session.fetch(reading, since=since, **values, **_age_values(of, session.now))
    return found
