"""Reading the audit trail."""

import operator
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from typing import Any
from uuid import UUID

from sqlalchemy import ClauseElement, ColumnElement, DateTime, bindparam, func, literal_column

from app.db.statements import ID, Condition, only, statement
from app.domain.parties import Role
from app.policies.accounts import audit_trail, audited_seats
from app.policies.tallies import audit_tally, total_of
from app.policies.views import View, Viewer
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session

# Any other filter asks for that value of the field of its name.
_BOUNDS = {"since": ("at", operator.ge), "until": ("at", operator.lt)}
_TALLIED = {"action", "since", "until"}


@dataclass(slots=True)
class AuditRow:
    at: datetime
    action: str
    seat_id: UUID | None
    email: str | None
    role: Role | None
    party_id: UUID | None
    deal_id: UUID | None
    subject_id: UUID | None
    detail: str | None


def _filter(view: View, name: str) -> Condition:
    field, compare = _BOUNDS.get(name, (name, operator.eq))
    column = view.value(field)
    passes: Condition = compare(column, bindparam(name, type_=column.type))
    return passes


def _hour_by(name: str, later: str = "0") -> ColumnElement[Any]:
    instant = bindparam(name, type_=DateTime(timezone=True)) + literal_column(f"interval '{later}'")
    return func.date_trunc("hour", instant, "UTC", type_=instant.type)


def _total(viewer: Viewer, names: tuple[str, ...]) -> ColumnElement[int]:
    """The tally has the whole hours. Only the part of an hour at either end is counted."""
    view, tally = audit_trail(viewer), audit_tally(viewer)
    at, hour = view.value("at"), tally.value("hour")
    start, stop = _hour_by("since", later="00:59:59.999999"), _hour_by("until")
    whole, parts = [_filter(tally, "action")] if "action" in names else [], []
    if "since" in names:
        whole.append(hour >= start)
        parts.append(at < start)
    if "until" in names:
        whole.append(hour < stop)
        parts.append(at >= (func.greatest(start, stop) if "since" in names else stop))
    counting = view.count().where(*(_filter(view, name) for name in names))
    counted = (counting.where(part).scalar_subquery() for part in parts)
    return sum(counted, total_of(tally, *whole))


@cache
def _pager(viewer: Viewer, names: tuple[str, ...], parent: str | None = None) -> Pager[AuditRow]:
    view = audit_trail(viewer)
    keys, filters = [view["at"], view["number"]], [_filter(view, name) for name in names]
    total = _total(viewer, names) if _TALLIED.issuperset(names) and not parent else None
    return Pager(
        view, AuditRow, "AUDIT", keys, descending=True, filters=filters, parent=parent, total=total
    )


@statement(only)
def _seats_of_party(viewer: Viewer) -> ClauseElement:
    view = audited_seats(viewer)
    return view.select(view.value("id")).where(view.value("party_id") == ID)


async def page(
    session: Session, request: PageRequest, party_id: UUID | None = None, **filters: object
) -> Page[AuditRow]:
    viewer = session.viewer
    given = {name: value for name, value in filters.items() if value is not None}
    if party_id is None:
        return await _pager(viewer, tuple(given)).page(session, request, **given)
    # An index has each seat's changes in order, and none has a party's.
    seats = await session.fetch(_seats_of_party(viewer), id=party_id)
    return await _pager(viewer, tuple(given), "seat_id").page_across(
        session, seats, request, **given
    )
