"""A person joined to whoever holds him now, and what follows from the date alone."""

from typing import Any

from sqlalchemy import (
    ColumnElement,
    Date,
    DateTime,
    FromClause,
    and_,
    case,
    cast,
    func,
    literal_column,
    or_,
    select,
)

from app.db import tables
from app.db.statements import NOW, Condition
from app.domain.calendar import ADULT_AGE, FREE_WINDOW_MONTHS, NO_CLUB_ZONE
from app.policies.views import age_on, likely, opaque

person = tables.professional
contract, loan = tables.tenure.alias("contract"), tables.tenure.alias("loan")
owner = tables.club.alias("owner")


def holds(tenure: FromClause) -> Condition:
    return likely(and_(tenure.c.from_at <= NOW, tenure.c.until_at > NOW))


def with_holders(people: FromClause) -> FromClause:
    def his(tenure: FromClause) -> Condition:
        return and_(tenure.c.professional_id == person.c.id, holds(tenure))

    return (
        people.outerjoin(contract, and_(his(contract), ~contract.c.is_loan))
        .outerjoin(owner, owner.c.id == contract.c.club_id)
        .outerjoin(loan, and_(his(loan), loan.c.is_loan))
    )


def _interval(text: str) -> ColumnElement[Any]:
    return literal_column(f"interval '{text}'")


_zone = func.coalesce(owner.c.time_zone, NO_CLUB_ZONE)
today = cast(func.timezone(_zone, NOW), Date)
is_adult = or_(
    person.c.born_on.is_(None), person.c.born_on <= today - _interval(f"{ADULT_AGE} years")
)
_day_after_contract = contract.c.ends_on + _interval("1 day")
window_opens_on = cast(_day_after_contract - _interval(f"{FREE_WINDOW_MONTHS} months"), Date)
has_window = contract.c.followed_by.is_(None)
in_free_window = and_(has_window, window_opens_on <= today)
# Whatever his club's time zone, which spares a look at the club.
may_be_in_free_window = and_(has_window, window_opens_on <= NOW + _interval("2 days"))
is_unattached = and_(opaque(contract.c.id.is_(None)), person.c.vouched)
# The admins keep the records that no member keeps.
is_unkept = ~func.coalesce(owner.c.is_member, person.c.has_seat)


def _start_of(day: ColumnElement[Any]) -> ColumnElement[Any]:
    """Where the clocks change at midnight, PostgreSQL reads one of these two an hour late."""
    midnight, second = cast(day, DateTime), _interval("1 second")
    return func.least(
        func.timezone(_zone, midnight), func.timezone(_zone, midnight - second) + second
    )


def _steady_until() -> ColumnElement[Any]:
    tenure = tables.tenure.alias("next_tenure")
    edge = case((tenure.c.from_at > NOW, tenure.c.from_at), else_=tenure.c.until_at)
    his = tenure.c.professional_id == person.c.id, tenure.c.until_at > NOW
    next_move = select(func.min(edge)).where(*his).correlate(person).scalar_subquery()
    age = age_on(today, person.c.born_on)
    birthday = cast(person.c.born_on + func.make_interval(age + 1), Date)
    # One who was born on 29 February grows older a day after that sum.
    older_on = case((birthday > today, birthday), (birthday <= today, today + 1))
    free_on = case((window_opens_on > today, window_opens_on))
    return func.least(next_move, _start_of(func.least(older_on, free_on)))


# The next instant at which the clock alone changes anything above. Empty if it never does.
steady_until = _steady_until()
