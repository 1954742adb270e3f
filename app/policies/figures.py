"""The rows behind the market's figures, each as the viewer could read it alone."""

from functools import cache

from sqlalchemy import Date, and_, case, cast, func, literal_column

from app.db import tables
from app.db.statements import NOW
from app.domain.parties import Role
from app.domain.strategy import DataType
from app.policies.accounts import for_admins
from app.policies.audiences import is_himself, sees, sees_profile
from app.policies.deals import is_own_place
from app.policies.holders import person, with_holders
from app.policies.people import people
from app.policies.views import Guarded, Indexing, View, Viewer, age_on, shown

_place, _seller = tables.place, tables.club.alias("seller")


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
def market_places(viewer: Viewer) -> View:
    """The viewer's deals that came through a listing and were sent, as one index holds them.

    Its reader leaves out the people whom the viewer does not see, as `market_deals` does.
    """
    fields = shown(_place, "professional_id", "position", "updated_at", "filed_at")
    # Implied by his place, but it spares a look-up of each former client's mandate.
    clients = [is_himself(viewer, _place.c.professional_id)] if viewer is Role.AGENT else []
    return View(_place, fields, and_(*clients, is_own_place(viewer), _place.c.on_market))


@cache
def everyones_places(viewer: Viewer) -> View:
    """The admins' own, which hold more copies. Admins see every profile."""
    view = market_places(viewer)
    year = func.date_part(literal_column("'year'"), _place.c.born_on)
    fields = {**view.fields, **shown(_place, "seller_id", "born_on"), "birth_year": Guarded(year)}
    return View(_place, fields, and_(for_admins(viewer), view.allowed))


@cache
def market_places_by_country(viewer: Viewer) -> View:
    """The country is the seller's."""
    view = market_places(viewer)
    source = _place.outerjoin(_seller, _seller.c.id == _place.c.seller_id)
    return View(source, {**view.fields, "club_country": Guarded(_seller.c.country)}, view.allowed)


@cache
def market_deals(viewer: Viewer) -> View:
    view, his = market_places_by_country(viewer), people(viewer)
    source = with_holders(view.source.join(person, person.c.id == _place.c.professional_id))
    return View(source, {**view.fields, "age": his["age"]}, and_(view.allowed, his.allowed))
