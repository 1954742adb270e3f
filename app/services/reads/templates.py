"""Reading a club's templates."""

from functools import cache

from sqlalchemy import ClauseElement

from app.db.statements import statement
from app.domain.templates import Template
from app.policies.templates import templates
from app.policies.views import Viewer
from app.services.reads.batches import Ids, one_each, rows_among
from app.services.reads.paging import Page, Pager, PageRequest
from app.services.sessions import Session


@statement(Template)
def _by_ids(viewer: Viewer) -> ClauseElement:
    return rows_among(templates(viewer), Template)


async def by_ids(session: Session, ids: Ids) -> list[Template | None]:
    return await one_each(session, _by_ids(session.viewer), ids)


@cache
def _pager(viewer: Viewer) -> Pager[Template]:
    view = templates(viewer)
    return Pager(view, Template, "TEMPLATES", [view["name"], view["id"]])


async def page(session: Session, request: PageRequest) -> Page[Template]:
    return await _pager(session.viewer).page(session, request)
