"""The tallies count what only the admins see whole."""

from sqlalchemy import BigInteger, ColumnElement, Table, cast, func

from app.db import tables
from app.db.statements import Condition
from app.policies.accounts import for_admins
from app.policies.views import View, Viewer, shown

EVENT_BLOCK, TALLIED_EVENT = tables.EVENT_BLOCK, tables.TALLIED_EVENT


def _view(viewer: Viewer, tally: Table) -> View:
    return View(tally, shown(tally, *tally.c.keys()), for_admins(viewer))


def audit_tally(viewer: Viewer) -> View:
    return _view(viewer, tables.audit_tally)


def deal_tally(viewer: Viewer) -> View:
    return _view(viewer, tables.deal_tally)


def event_tally(viewer: Viewer) -> View:
    return _view(viewer, tables.event_tally)


def market_tally(viewer: Viewer) -> View:
    return _view(viewer, tables.market_tally)


def total_of(tally: View, *filters: Condition) -> ColumnElement[int]:
    total = cast(func.coalesce(func.sum(tally.value("change")), 0), BigInteger)
    return tally.select(total).where(*filters).scalar_subquery()
