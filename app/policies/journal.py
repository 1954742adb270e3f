"""Who reads a deal's journal. An entry follows its leg, and advice stays with its side."""

from functools import cache

from sqlalchemy import and_, case, false, true

from app.db import tables
from app.domain.deals import Sight
from app.domain.journal import PRIVATE_KINDS
from app.policies.deals import is_own_place, reads_leg, tier_reads
from app.policies.views import View, Viewer, shown

_entry, _place = tables.entry, tables.place


@cache
def entries(viewer: Viewer) -> View:
    own_side = and_(_entry.c.by_side == _place.c.side, tier_reads(viewer, _entry.c.leg))
    readable = case(
        (_entry.c.kind.in_(sorted(PRIVATE_KINDS)), own_side),
        (_entry.c.leg.is_(None), true()),
        else_=reads_leg(viewer, _entry.c.leg),
    )
    # The club that a free move leaves does not learn whether he has an agent.
    concerned = (_place.c.personal_sight != Sight.NONE.value) | (_entry.c.leg.is_not(None))
    fields = shown(_entry, *_entry.c.keys()) | shown(_entry, "by_role", when=concerned)
    source = _entry.join(_place, _place.c.deal_id == _entry.c.deal_id)
    return View(source, fields, and_(is_own_place(viewer), readable))


@cache
def documents(viewer: Viewer) -> View:
    view, document = entries(viewer), tables.document
    fields = {**view.fields, **shown(document, "content")}
    return View(view.source.join(document), fields, view.allowed)


@cache
def arbitrators(viewer: Viewer) -> View:
    table = tables.arbitrator
    return View(table, shown(table, *table.c.keys()), true() if viewer else false())
