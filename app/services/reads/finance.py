"""Reading comparisons, net statements and yearly costs."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from uuid import UUID

from sqlalchemy import ClauseElement, or_
from sqlalchemy.dialects.postgresql import distinct_on

from app.db.statements import among, as_tuple, statement
from app.domain.deals import DealStage
from app.domain.finance.comparison import Bid, compare
from app.domain.finance.cost import YearlyCost, yearly_cost
from app.domain.finance.exchange import ExchangeRate
from app.domain.finance.flows import STAGES
from app.domain.finance.net import Deduction, Gross, NetStatement, net_statement
from app.domain.inputs import check_percent
from app.domain.money import clean_currency
from app.domain.offers import Offer, OfferState
from app.domain.refusals import Refusal
from app.domain.terms import Terms
from app.domain.valuation import Valuation
from app.domain.words import Leg, Side
from app.policies import deals as visible
from app.policies.authority import signed_in
from app.policies.finance import deductions
from app.policies.views import Viewer
from app.services.reads import exchange, offers
from app.services.reads.batches import rows_among
from app.services.reads.deals import DealRow
from app.services.reads.offers import Request
from app.services.sessions import Session

Rates = Sequence[ExchangeRate]
_STANDING = frozenset({"id", "leg", "terms", "stands_at"})


@dataclass(frozen=True, slots=True)
class Comparison:
    bids: list[Bid]
    warnings: list[Refusal]


@statement(DealRow)
def deals_at(viewer: Viewer, stages: tuple[DealStage, ...]) -> ClauseElement:
    """For the people in `ids`."""
    view = visible.deals(viewer)
    rows = rows_among(view, DealRow, "professional_id")
    return rows.where(view.value("stage").in_([stage.value for stage in stages]))


@statement(Offer)
def _latest_bids(viewer: Viewer, leg: Leg) -> ClauseElement:
    """The latest offer that the acquiring club sent or accepted, in each deal."""
    view = visible.offers(viewer)
    deal_id, number = view.value("deal_id"), view.value("number")
    stands_by = or_(
        view.value("sent_by") == Side.ACQUIRING_CLUB.value,
        view.value("state") == OfferState.ACCEPTED.value,
    )
    bids = view.rows(Offer).where(among(deal_id), view.value("leg") == leg.value, stands_by)
    sent = bids.where(number.is_not(None))
    return sent.ext(distinct_on(deal_id)).order_by(deal_id, number.desc())


async def comparison(
    session: Session,
    professional_id: UUID,
    currency: str | None,
    percent: Decimal,
    on: date | None,
    rates: Rates,
) -> Comparison:
    actor, day = signed_in(session.actor), on or session.now.date()
    check_percent(percent, "ratePercent")
    leg = Leg.CLUB if actor.club_id else Leg.PERSONAL
    live = deals_at(actor.role, (DealStage.OPEN, DealStage.AGREED))
    rows = await session.fetch(live, ids=[professional_id])
    ids = [row.id for row in rows if row.side is leg.counterpart]
    latest = await session.fetch(_latest_bids(actor.role, leg), ids=ids)
    bids = [bid for bid in latest if bid.state is not OfferState.WITHDRAWN]
    bids.sort(key=lambda bid: bid.sent_at or session.now)
    currencies = Counter(bid.terms.currency for bid in bids)
    into = (
        clean_currency(currency)
        if currency
        else max(currencies, key=currencies.__getitem__, default="")
    )
    (converter,) = await exchange.converters(session, [(into, currencies)], day, rates)
    return Comparison(compare(bids, converter, percent, day), converter.warnings(currencies))


@statement(as_tuple)
def _deductions(viewer: Viewer) -> ClauseElement:
    view = deductions(viewer)
    columns = (view.value(name) for name in ("deal_id", "leg", "entries"))
    return view.select(*columns).where(among(view.value("deal_id")))


async def deductions_on(
    session: Session, legs: Sequence[Request | Offer]
) -> list[tuple[Deduction, ...]]:
    rows = await session.fetch(_deductions(session.viewer), ids={leg.deal_id for leg in legs})
    entered = {(deal_id, leg): entries for deal_id, leg, entries in rows}
    return [entered.get((each.deal_id, each.leg), ()) for each in legs]


@dataclass(frozen=True, slots=True)
class LegDeductions:
    deal_id: UUID
    leg: Leg
    entries: tuple[Deduction, ...]


@statement(LegDeductions)
def _own_deductions(viewer: Viewer) -> ClauseElement:
    view = deductions(viewer)
    return view.rows(LegDeductions).order_by(view.value("deal_id"), view.value("leg"))


async def own_deductions(session: Session) -> list[LegDeductions]:
    return await session.fetch(_own_deductions(session.viewer))


async def net_statements(
    session: Session, rows: Sequence[Offer], start: Gross
) -> list[NetStatement]:
    return [
        net_statement(Valuation(row.terms, row.leg), entered, start)
        for row, entered in zip(rows, await deductions_on(session, rows), strict=True)
    ]


async def standing_terms(session: Session, rows: Sequence[DealRow]) -> list[dict[Leg, Terms]]:
    """Of each leg that the deal's type needs, the open or accepted offer that the viewer reads."""
    current = await offers.current_of(session, [row.id for row in rows], None, _STANDING)
    return [
        {
            offer.leg: offer.terms
            for offer in its
            if offer.id and offer.stands_at(session.now)
            if offer.leg is Leg.PERSONAL or (row.deal_type and row.deal_type.needs_owner)
        }
        for row, its in zip(rows, current, strict=True)
    ]


async def yearly_costs(
    session: Session, rows: Sequence[DealRow], currency: str | None, rates: Rates
) -> list[YearlyCost | None]:
    into = clean_currency(currency) if currency else None
    buying = [row for row in rows if row.side is Side.ACQUIRING_CLUB and row.stage in STAGES]
    standing = zip(buying, await standing_terms(session, buying), strict=True)
    legs_of = {row.id: legs for row, legs in standing if legs}
    wanted = [
        (
            into or (legs.get(Leg.PERSONAL) or legs[Leg.CLUB]).currency,
            [t.currency for t in legs.values()],
        )
        for legs in legs_of.values()
    ]
    converters = await exchange.converters(session, wanted, session.now.date(), rates)
    costs = dict(zip(legs_of, map(yearly_cost, legs_of.values(), converters), strict=True))
    return [costs.get(row.id) for row in rows]
