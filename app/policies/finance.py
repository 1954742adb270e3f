"""Who sees the figures behind a budget, a net statement and a rule's warning."""

from functools import cache

from sqlalchemy import Date, and_, cast, exists, false, or_, select, union_all

from app.db import tables
from app.db.statements import NOW
from app.domain.parties import NEGOTIATING_ROLES, Tier
from app.domain.strategy import DataType
from app.policies.audiences import sees, sees_profile
from app.policies.deals import is_own_place, tier_reads
from app.policies.holders import person, with_holders
from app.policies.views import PARTY, View, Viewer, likely, shown, tier_reaches

_deal, _place, _tenure = tables.deal, tables.place, tables.tenure


@cache
def deductions(viewer: Viewer) -> View:
    """They belong to the side that entered them."""
    table = tables.deductions
    own = and_(_place.c.deal_id == table.c.deal_id, _place.c.side == table.c.side)
    allowed = and_(is_own_place(viewer), tier_reads(viewer, table.c.leg))
    return View(table.join(_place, own), shown(table, "deal_id", "leg", "entries"), allowed)


@cache
def payroll(viewer: Viewer) -> View:
    """A club's own tenures, and the dates of the loans that it has made."""
    own = _tenure.c.club_id == PARTY
    lent = exists().where(_deal.c.id == _tenure.c.deal_id, _deal.c.owning_club_id == PARTY)
    fields = shown(
        _tenure, "professional_id", "club_id", "deal_id", "starts_on", "ends_on", "from_at"
    )
    fields |= shown(_tenure, "salary_amount", "salary_currency", when=own)
    # A plan that looked into it would take an index for each half, and then read the table.
    concerned = likely(or_(own, and_(_tenure.c.is_loan, lent)))
    allowed = and_(tier_reaches(viewer, Tier.FULL), concerned)
    return View(_tenure, fields, allowed if viewer in NEGOTIATING_ROLES else false())


@cache
def budgeted(viewer: Viewer) -> View:
    """What each of a club's deals adds to its budget, from the legs that it reads."""
    allowed = and_(is_own_place(viewer), tier_reaches(viewer, Tier.FULL))
    fields = shown(_place, "professional_id", "flows", "flows_until")
    return View(_place, fields, allowed if viewer in NEGOTIATING_ROLES else false())


@cache
def past_moves(viewer: Viewer) -> View:
    """They are contract data. A move that has yet to take effect is its participants' secret."""
    imported = tables.past_transfer
    names = ("professional_id", "moved_on", "from_club_id", "to_club_id")
    moves = union_all(
        select(*imported.c[names]).where(
            imported.c.to_club_id.is_not(None), imported.c.moved_on <= cast(NOW, Date)
        ),
        select(
            _tenure.c.professional_id,
            _tenure.c.starts_on,
            _deal.c.owning_club_id,
            _tenure.c.club_id,
        )
        .join_from(_tenure, _deal, _deal.c.id == _tenure.c.deal_id)
        .where(
            _tenure.c.from_at <= NOW, _deal.c.owning_club_id.is_distinct_from(_tenure.c.club_id)
        ),
    ).subquery("moves")
    source = with_holders(moves.join(person, person.c.id == moves.c.professional_id))
    return View(
        source, shown(moves, *names), and_(sees_profile(viewer), sees(viewer, DataType.CONTRACT))
    )
