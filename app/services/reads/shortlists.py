"""Reading a club's shortlist."""

from dataclasses import dataclass
from datetime import datetime
from functools import cache
from operator import attrgetter
from uuid import UUID

from sqlalchemy import ClauseElement

from app.db.statements import statement
from app.policies.shortlists import shortlist
from app.policies.views import Viewer
from app.services.reads.batches import Ids, many_each, one_each, rows_among
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session


@dataclass(slots=True)
class Entry:
    id: UUID
    professional_id: UUID
    note: str | None
    added_at: datetime


@statement(Entry)
def _among(viewer: Viewer, field: str) -> ClauseElement:
    return rows_among(shortlist(viewer), Entry, field)


async def by_ids(session: Session, ids: Ids) -> list[Entry | None]:
    return await one_each(session, _among(session.viewer, "id"), ids)


async def of_people(session: Session, ids: Ids) -> list[Entry | None]:
    reading = _among(session.viewer, "professional_id")
    found = await many_each(session, reading, ids, attrgetter("professional_id"))
    return [next(iter(his), None) for his in found]


@cache
def _pager(viewer: Viewer) -> Pager[Entry]:
    view = shortlist(viewer)
    return Pager(view, Entry, "SHORTLIST", [view["added_at"], view["id"]], descending=True)


async def page(session: Session, request: PageRequest) -> Page[Entry]:
    return await _pager(session.viewer).page(session, request)
