"""A person joined to whoever holds him now, and what follows from the date alone."""

from typing import Any

from sqlalchemy import ColumnElement, Date, FromClause, and_, cast, func, literal_column, or_

from app.db import tables
from app.db.statements import NOW, Condition
from app.domain.calendar import ADULT_AGE, FREE_WINDOW_MONTHS, NO_CLUB_ZONE
from app.policies.views import likely, opaque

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


today = cast(func.timezone(func.coalesce(owner.c.time_zone, NO_CLUB_ZONE), NOW), Date)
is_adult = or_(
    person.c.born_on.is_(None), person.c.born_on <= today - _interval(f"{ADULT_AGE} years")
)
_day_after_contract = contract.c.ends_on + _interval("1 day")
window_opens_on = cast(_day_after_contract - _interval(f"{FREE_WINDOW_MONTHS} months"), Date)
has_window = contract.c.followed_by.is_(None)
in_free_window = and_(has_window, window_opens_on <= today)
is_unattached = and_(opaque(contract.c.id.is_(None)), person.c.vouched)
# The admins keep the records that no member keeps.
is_unkept = ~func.coalesce(owner.c.is_member, person.c.has_seat)
