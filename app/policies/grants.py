"""Who knows what a deal lets its acquiring club see: that club, and whoever keeps the data."""

from functools import cache
from typing import Any

from sqlalchemy import ColumnElement, Text, and_, case, func, null, or_
from sqlalchemy.dialects.postgresql import array

from app.db import tables
from app.db.columns import Choices
from app.db.statements import Condition
from app.domain.strategy import Audience, DataType
from app.domain.words import Side
from app.policies.audiences import audience_of, discloses, makes_counterparty, may_reach_clubs
from app.policies.deals import is_own_place
from app.policies.holders import contract, person, with_holders
from app.policies.views import PARTY, Guarded, View, Viewer, shown

_deal, _place = tables.deal, tables.place


def _grants(data_type: DataType) -> Condition:
    return and_(
        makes_counterparty(_deal, data_type),
        may_reach_clubs(data_type),
        or_(audience_of(data_type) == Audience.COUNTERPARTY.value, discloses(_deal, data_type)),
    )


@cache
def grants(viewer: Viewer) -> View:
    cases = [case((_grants(kind), kind.value)) for kind in DataType]
    each: ColumnElement[Any] = array(cases, type_=Text)
    data_types = func.array_remove(each, null(), type_=Choices(DataType))
    concerned = or_(
        _place.c.side == Side.ACQUIRING_CLUB.value,
        contract.c.club_id == PARTY,
        and_(_place.c.side == Side.PROFESSIONAL.value, contract.c.id.is_(None)),
    )
    # In a renewal the acquiring club reads his data as his own club.
    outsider = _deal.c.acquiring_club_id.is_distinct_from(contract.c.club_id)
    return View(
        with_holders(_place.join(_deal).join(person)),
        shown(_deal, "id", "professional_id", "acquiring_club_id", "approached_at")
        | {"data_types": Guarded(data_types)},
        and_(is_own_place(viewer), concerned, outsider, func.cardinality(data_types) > 0),
    )
