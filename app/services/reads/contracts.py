"""Reading the contracts that wait for confirmation."""

from dataclasses import dataclass
from datetime import date, datetime
from decimal import Decimal
from functools import cache
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.statements import ID, statement
from app.domain.tenures import WithPay
from app.policies.contracts import contract_requests
from app.policies.views import Viewer
from app.services.reads.batches import Ids, one_each, rows_among
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session


@dataclass(slots=True)
class RequestRow(WithPay):
    id: UUID
    professional_id: UUID
    club_id: UUID
    is_own_club: bool
    asked_at: datetime
    starts_on: date | None
    ends_on: date | None
    salary_amount: Decimal | None
    salary_currency: str | None
    release_amount: Decimal | None
    release_currency: str | None


@statement(RequestRow)
def _by_ids(viewer: Viewer) -> ClauseElement:
    return rows_among(contract_requests(viewer), RequestRow)


async def by_ids(session: Session, ids: Ids) -> list[RequestRow | None]:
    return await one_each(session, _by_ids(session.viewer), ids)


@cache
def _pager(viewer: Viewer, of_person: bool) -> Pager[RequestRow]:
    view = contract_requests(viewer)
    filters = [view.value("professional_id") == ID] if of_person else []
    keys = [view["asked_at"], view["id"]]
    return Pager(view, RequestRow, "CONTRACT_REQUESTS", keys, filters=filters)


async def waiting(
    session: Session, professional_id: UUID | None, request: PageRequest
) -> Page[RequestRow]:
    pager = _pager(session.viewer, professional_id is not None)
    return await pager.page(session, request, id=professional_id)
