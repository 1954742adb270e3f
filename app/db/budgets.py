"""Valuing again, for their clubs' budgets, deals that are too old to be in a dossier."""

from collections.abc import Collection
from uuid import UUID

from sqlalchemy import ClauseElement, bindparam, select, update

from app.db import tables
from app.db.database import Transaction
from app.db.rows import parameters
from app.db.statements import ID, among, as_tuple, nested, statement
from app.domain.deals import Deal
from app.domain.finance.flows import NOTHING_STORED, stored_by_side
from app.domain.offers import Offer
from app.domain.tenures import Tenure
from app.domain.words import Leg

_deal, _offer, _place, _tenure = tables.deal, tables.offer, tables.place, tables.tenure


@statement(as_tuple)
def _loading() -> ClauseElement:
    named = _deal.alias("named")
    return select(
        nested(Deal, _deal, _deal.c.id == named.c.id),
        nested(Offer, _offer, _offer.c.deal_id == named.c.id, _offer.c.is_current),
        nested(Tenure, _tenure, _tenure.c.professional_id == named.c.professional_id),
    ).where(among(named.c.id))


@statement(as_tuple)
def _storing() -> ClauseElement:
    own = _place.c.deal_id == ID, _place.c.side == bindparam("whose", type_=_place.c.side.type)
    return update(_place).where(*own).values(parameters(_place, ("flows", "flows_until")))


async def revalue(tx: Transaction, deal_ids: Collection[UUID]) -> None:
    """The caller holds their people's locks."""
    rows = []
    for (deal,), offers, tenures in await tx.fetch(_loading(), {"ids": deal_ids}):
        deal.offers = offers
        stored = stored_by_side(deal, tenures)
        for side in Leg.CLUB.sides:
            flows, until = stored.get(side, NOTHING_STORED)
            rows.append({"id": deal.id, "whose": side, "flows": flows, "flows_until": until})
    await tx.run_many(_storing(), rows)
