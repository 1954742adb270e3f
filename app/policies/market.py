"""Who sees clubs, and what the admins keep for everyone."""

from dataclasses import replace
from functools import cache

from sqlalchemy import FromClause, and_, false, select, true, union_all

from app.db import tables
from app.db.exchange import latest_rates
from app.domain.parties import CLUB_ROLES, Role
from app.domain.strategy import DataType
from app.policies.views import PARTY, Guarded, View, Viewer, shown

_rate = tables.exchange_rate


@cache
def clubs(viewer: Viewer) -> View:
    club = tables.club
    own = club.c.id == PARTY if viewer in CLUB_ROLES else false()
    public = shown(club, "id", "name", "arabic_name", "sort_name", "country", "is_member")
    public["search_keys"] = Guarded(tables.name_keys(club))
    public["club_country"] = public["country"]
    private = shown(club, "approval_required", when=own)
    return View(club, public | shown(club, "merged_into", "competition_id") | private)


@cache
def unmerged_clubs(viewer: Viewer, is_member: bool | None = None) -> View:
    club = tables.club
    wanted = true() if is_member is None else club.c.is_member == is_member
    return replace(clubs(viewer), allowed=and_(club.c.merged_into.is_(None), wanted))


@cache
def strategy(viewer: Viewer) -> View:
    """The viewer's own, with a field for each data type."""
    table = tables.professional if viewer is Role.PROFESSIONAL else tables.club
    fields = {each.value: Guarded(table.c[tables.audience_column(each)]) for each in DataType}
    return View(table, fields, table.c.id == PARTY)


def _public(table: FromClause) -> View:
    return View(table, shown(table, *table.c.keys()), true())


WINDOWS = _public(tables.window)
POSITIONS = _public(tables.position)
SETTINGS = _public(tables.market_settings)
COMPETITIONS = _public(tables.competition)
EXCHANGE_RATES = _public(_rate)
# Each rate twice, under either of its currencies. PostgreSQL merges the halves' indexes.
RATES_BY_CURRENCY = _public(
    union_all(
        *(select(_rate, side.label("currency")) for side in (_rate.c.base, _rate.c.quote))
    ).subquery("either")
)
LATEST_RATES = _public(latest_rates())
REGULATIONS = _public(tables.regulation)
