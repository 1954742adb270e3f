"""A review is for its author and its subject. Others get a reputation, which names no deal."""

from functools import cache
from typing import Any

from sqlalchemy import (
    ColumnElement,
    FromClause,
    Select,
    Uuid,
    and_,
    column,
    func,
    or_,
    select,
    true,
)

from app.db import tables
from app.db.statements import IDS
from app.domain.deals import DealStage, Route
from app.domain.offers import OfferState
from app.domain.parties import Tier
from app.domain.reviews import FAIR_TIME_TO_ANSWER, LATEST_DEALS
from app.domain.words import Leg, Side
from app.policies.deals import is_own_place
from app.policies.views import PARTY, View, Viewer, shown, tier_reaches

_deal, _offer, _place = tables.deal, tables.offer, tables.place
_mandate, _review = tables.mandate, tables.review
_is_registered = _deal.c.stage == DealStage.REGISTERED.value


@cache
def reviews(viewer: Viewer) -> View:
    own = or_(_review.c.author_id == PARTY, _review.c.subject_id == PARTY)
    allowed = and_(is_own_place(viewer), tier_reaches(viewer, Tier.FULL), own)
    source = _review.join(_place, _place.c.deal_id == _review.c.deal_id)
    return View(source, shown(_review, *_review.c.keys()), allowed)


def _waits(place: FromClause) -> ColumnElement[Any]:
    on_its_leg = or_(
        place.c.side == Side.ACQUIRING_CLUB.value,
        (place.c.side == Side.OWNING_CLUB.value) == (_offer.c.leg == Leg.CLUB.value),
    )
    lifetime = func.date_part("epoch", _offer.c.expires_at - _offer.c.sent_at)
    ignored = and_(
        _offer.c.state == OfferState.EXPIRED.value,
        lifetime >= FAIR_TIME_TO_ANSWER.total_seconds(),
    )
    # An agent answers for nothing that was sent before his mandate.
    acting = or_(_mandate.c.id.is_(None), _mandate.c.confirmed_at <= _offer.c.sent_at)
    waits = select(_offer.c.answered_at - _offer.c.sent_at).where(
        _offer.c.deal_id == place.c.deal_id,
        _offer.c.sent_by != place.c.side,
        on_its_leg,
        acting,
        or_(_offer.c.answered_at.is_not(None), ignored),
    )
    return func.array(waits.correlate_except(_offer).scalar_subquery())


def _of_deal(id: ColumnElement[Any], fact: ColumnElement[bool]) -> ColumnElement[bool]:
    """Not a join, so that only the deals that matter are read."""
    return select(fact).where(_deal.c.id == id).correlate_except(_deal).scalar_subquery()


def conduct() -> Select[*tuple[Any, ...]]:
    """Of the parties in `ids`, a row for each deal that counts. Only a `Reputation` may leave."""
    party = func.unnest(IDS).table_valued(column("id", Uuid)).render_derived("party")
    place = (
        select(_place.c.deal_id, _place.c.side, _place.c.mandate_id)
        .where(_place.c.party_id == party.c.id, _place.c.on_record_at.is_not(None))
        .order_by(_place.c.on_record_at.desc(), _place.c.deal_id.desc())
        .limit(LATEST_DEALS)
        .correlate(party)
        .lateral("latest")
    )
    ratings = select(_review.c.rating).where(
        _review.c.deal_id == place.c.deal_id,
        _review.c.subject_id == party.c.id,
        _of_deal(_review.c.deal_id, _is_registered),
    )
    # The place of an agent who has left is no longer written, so it misses a later voiding.
    stands = _of_deal(place.c.deal_id, or_(_is_registered, _deal.c.route == Route.MARKET.value))
    return (
        select(
            party.c.id,
            func.array(ratings.correlate_except(_review).scalar_subquery()),
            _waits(place),
        )
        .join_from(party, place, true())
        .outerjoin(_mandate, _mandate.c.id == place.c.mandate_id)
        .where(or_(place.c.mandate_id.is_(None), stands))
    )
