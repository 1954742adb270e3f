"""The rows behind the market's figures, each as the viewer could read it alone."""

from functools import cache

from sqlalchemy import Date, and_, case, cast, true

from app.db import tables
from app.db.statements import NOW
from app.domain.deals import DealStage, Route
from app.domain.strategy import DataType
from app.policies.audiences import sees, sees_profile
from app.policies.deals import deals
from app.policies.holders import person, with_holders
from app.policies.people import people
from app.policies.views import Guarded, Indexing, View, Viewer, age_on, shown

_seller = tables.club.alias("seller")


@cache
def past_transfers(viewer: Viewer) -> View:
    """The published ones, which are contract data. Age, value and country are as at the move."""
    moved = tables.past_transfer
    source = with_holders(moved.join(person)).outerjoin(
        _seller, _seller.c.id == moved.c.from_club_id
    )
    valued = sees(viewer, DataType.VALUATION)
    fields = {
        **shown(moved, "id", "professional_id", "moved_on", "season", "fee_amount", "currency"),
        **shown(moved, "from_club_id", "to_club_id", "from_club_name", "to_club_name"),
        **shown(moved, "value_amount", when=valued),
        **shown(person, "position"),
        "value_currency": Guarded(moved.c.currency),
        "age": Guarded(age_on(moved.c.moved_on, person.c.born_on)),
        "club_country": Guarded(_seller.c.country),
    }
    seen = and_(sees_profile(viewer), sees(viewer, DataType.CONTRACT))
    has_moved = moved.c.moved_on <= cast(NOW, Date)
    shown_at = case((~has_moved, cast(moved.c.moved_on, NOW.type)))
    indexing = Indexing(moved.c.fee_amount.is_not(None), shown_at)
    return View(source, fields, and_(has_moved, seen), indexing)


@cache
def market_deals(viewer: Viewer, *, with_people: bool = True) -> View:
    """The viewer's own that came through a listing and were sent. The country is the seller's."""
    deal, his = deals(viewer), people(viewer)
    names = ("professional_id", "owning_club_id", "updated_at", "filed_at")
    sent = (
        deal.select(*(deal.value(name).label(name) for name in names))
        .where(deal.value("route") == Route.MARKET.value)
        .where(deal.value("stage") != DealStage.DRAFT.value)
        .subquery("sent")
    )
    by_seller = sent.outerjoin(_seller, _seller.c.id == sent.c.owning_club_id)
    fields = shown(sent, "updated_at", "filed_at") | {"club_country": Guarded(_seller.c.country)}
    if not with_people and his.allowed is true():
        return View(by_seller, fields)
    source = with_holders(by_seller.join(person, person.c.id == sent.c.professional_id))
    return View(source, fields | {name: his[name] for name in ("position", "age")}, his.allowed)
