"""Each party's conduct in a finished deal, kept so that a reputation reads no offer or review."""

from collections.abc import Collection
from functools import cache
from typing import Any
from uuid import UUID

from sqlalchemy import (
    ClauseElement,
    ColumnElement,
    Subquery,
    and_,
    case,
    delete,
    exists,
    func,
    insert,
    or_,
    select,
)

from app.db import tables
from app.db.database import Transaction
from app.db.statements import Condition, among, as_tuple, statement
from app.domain.deals import DealStage, Route
from app.domain.offers import OfferState
from app.domain.reviews import FAIR_TIME_TO_ANSWER
from app.domain.words import Leg, Side

# An index entry has room for about 160.
_MOST_WAITS_KEPT = 100
_conduct, _deal, _offer, _place = tables.conduct, tables.deal, tables.offer, tables.place
_mandate, _review = tables.mandate, tables.review
_is_registered = _deal.c.stage == DealStage.REGISTERED.value


def _ratings() -> ColumnElement[Any]:
    of_it = _review.c.deal_id == _place.c.deal_id, _review.c.subject_id == _place.c.party_id
    ratings = select(_review.c.rating).where(*of_it, _is_registered).order_by(_review.c.id)
    return func.array(ratings.correlate_except(_review).scalar_subquery())


def _was_his_agent(instant: ColumnElement[Any]) -> Condition:
    """Under any mandate, since a place names only the latest."""
    his = _mandate.c.agent_id == _place.c.party_id
    for_him = _mandate.c.professional_id == _place.c.professional_id
    ran = instant.between(_mandate.c.confirmed_at, _mandate.c.until_at)
    return exists().where(his, for_him, ran).correlate_except(_mandate)


def _waits() -> ColumnElement[Any]:
    on_its_leg = or_(
        _place.c.side == Side.ACQUIRING_CLUB.value,
        (_place.c.side == Side.OWNING_CLUB.value) == (_offer.c.leg == Leg.CLUB.value),
    )
    lifetime = func.date_part("epoch", _offer.c.expires_at - _offer.c.sent_at)
    ignored = and_(
        _offer.c.state == OfferState.EXPIRED.value,
        lifetime >= FAIR_TIME_TO_ANSWER.total_seconds(),
    )
    ended_at = func.coalesce(_offer.c.answered_at, _offer.c.expires_at)
    acting = or_(
        _place.c.mandate_id.is_(None),
        and_(_was_his_agent(_offer.c.sent_at), _was_his_agent(ended_at)),
    )
    waits = select(_offer.c.answered_at - _offer.c.sent_at).where(
        _offer.c.deal_id == _place.c.deal_id,
        _offer.c.sent_by != _place.c.side,
        on_its_leg,
        acting,
        or_(_offer.c.answered_at.is_not(None), ignored),
    )
    in_order = waits.order_by(_offer.c.leg, _offer.c.number)
    return func.array(in_order.correlate_except(_offer).scalar_subquery())


def _counts() -> Condition:
    # The place of an agent who has left is no longer written, so it misses a later voiding.
    stands = or_(_is_registered, _deal.c.route == Route.MARKET.value)
    # A later agent is told of a voiding, and so gets a place too.
    made_it = or_(_deal.c.filed_at.is_(None), _deal.c.agent_of_record_id == _place.c.party_id)
    return and_(
        _place.c.on_record_at.is_not(None),
        or_(_place.c.mandate_id.is_(None), and_(stands, made_it)),
    )


@cache
def worked_out() -> Subquery:
    """From the offers and reviews themselves."""
    keys = _place.c["deal_id", "party_id", "on_record_at"]
    return (
        select(*keys, _ratings().label("ratings"), _waits().label("waits"))
        .join_from(_place, _deal)
        .where(_counts())
        .subquery("worked_out")
    )


def kept_waits() -> ColumnElement[Any]:
    """Of a row of `conduct`. Where they were too many to keep, they are worked out."""
    whole = worked_out()
    same = whole.c.deal_id == _conduct.c.deal_id, whole.c.party_id == _conduct.c.party_id
    afresh = select(whole.c.waits).where(*same).correlate(_conduct).scalar_subquery()
    return func.coalesce(_conduct.c.waits, afresh)


@statement(as_tuple)
def _forgetting() -> ClauseElement:
    return delete(_conduct).where(among(_conduct.c.deal_id))


@statement(as_tuple)
def _recording() -> ClauseElement:
    whole = worked_out()
    fits = func.cardinality(whole.c.waits) <= _MOST_WAITS_KEPT
    values = {**whole.c, "waits": case((fits, whole.c.waits))}
    rows = select(*values.values()).where(among(whole.c.deal_id))
    return insert(_conduct).from_select(list(values), rows)


async def record_conduct(tx: Transaction, deal_ids: Collection[UUID]) -> None:
    """After any write to a finished deal or its reviews, under its person's lock."""
    if deal_ids:
        await tx.fetch(_forgetting(), {"ids": deal_ids})
        await tx.fetch(_recording(), {"ids": deal_ids})
