"""Reading the audit trail."""

import operator
from dataclasses import dataclass
from datetime import datetime
from functools import cache
from uuid import UUID

from sqlalchemy import bindparam

from app.domain.parties import Role
from app.policies.accounts import audit_trail
from app.policies.views import Viewer
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session

# Any other filter asks for that value of the field of its name.
_BOUNDS = {"since": ("at", operator.ge), "until": ("at", operator.lt)}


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


@cache
def _pager(viewer: Viewer, names: tuple[str, ...]) -> Pager[AuditRow]:
    view, filters = audit_trail(viewer), []
    for name in names:
        field, compare = _BOUNDS.get(name, (name, operator.eq))
        column = view.value(field)
        filters.append(compare(column, bindparam(name, type_=column.type)))
    keys = [view["at"], view["number"]]
    return Pager(view, AuditRow, "AUDIT", keys, descending=True, filters=filters)


async def page(session: Session, request: PageRequest, **filters: object) -> Page[AuditRow]:
    given = {name: value for name, value in filters.items() if value is not None}
    return await _pager(session.viewer, tuple(given)).page(session, request, **given)
