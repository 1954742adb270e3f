"""Reading comparisons, net statements, yearly costs and budgets."""

import asyncio
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from uuid import UUID

from sqlalchemy import ClauseElement, or_
from sqlalchemy.dialects.postgresql import distinct_on

from app.db.statements import ID, among, as_tuple, statement
from app.domain.deals import DealStage
from app.domain.finance import budget as budgeting
from app.domain.finance.budget import STAGES, BudgetedDeal, BudgetLine, Held
from app.domain.finance.comparison import Bid, compare
from app.domain.finance.cost import YearlyCost, yearly_cost
from app.domain.finance.exchange import Converter, ExchangeRate
from app.domain.finance.net import Deduction, Gross, NetStatement, net_statement
from app.domain.inputs import check_percent
from app.domain.money import clean_currency
from app.domain.offers import Offer, OfferState
from app.domain.refusals import Refusal
from app.domain.terms import Terms
from app.domain.valuation import Valuation
from app.domain.words import Leg, Side
from app.policies import deals as visible
from app.policies.authority import check_reads_budget, signed_in
from app.policies.finance import deductions, payroll
from app.policies.views import PARTY, Viewer
from app.services.reads import exchange, offers
from app.services.reads.deals import DealRow
from app.services.reads.offers import Request
from app.services.sessions import Session

Rates = Sequence[ExchangeRate]
_STANDING = frozenset({"id", "leg", "terms", "stands_at"})
_BUDGETED = frozenset(
    {"id", "professional_id", "acquiring_club_id", "side", "stage", "clause"}
    | {"deal_type", "starts_on", "loan_ends_on"}
)


@dataclass(frozen=True, slots=True)
class Comparison:
    bids: list[Bid]
    warnings: list[Refusal]


@statement(DealRow)
def _deals_at(viewer: Viewer, stages: tuple[DealStage, ...], of_person: bool) -> ClauseElement:
    view = visible.deals(viewer)
    rows = view.rows(DealRow).where(view.value("stage").in_([stage.value for stage in stages]))
    return rows.where(view.value("professional_id") == ID) if of_person else rows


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
    live = _deals_at(actor.role, (DealStage.OPEN, DealStage.AGREED), of_person=True)
    rows = await session.fetch(live, id=professional_id)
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


@statement(Held)
def _payroll(viewer: Viewer) -> ClauseElement:
    view = payroll(viewer)
    # The club's own, and those of the people in `ids`: each half has an index.
    return view.rows(Held).where(
        or_(view.value("club_id") == PARTY, among(view.value("professional_id")))
    )


@dataclass(frozen=True, slots=True)
class Budget:
    lines: list[BudgetLine]
    rates: list[ExchangeRate]
    warnings: list[Refusal]


async def budget(session: Session, currency: str | None, rates: Rates) -> Budget:
    actor, today = signed_in(session.actor), session.now.date()
    check_reads_budget(actor)
    counted = _deals_at(actor.role, tuple(STAGES), of_person=False)
    rows = await session.fetch(counted.narrowed(_BUDGETED))
    lent = {row.professional_id for row in rows if row.loan_ends_on}
    tenures = await session.fetch(_payroll(actor.role), ids=lent)
    held = {tenure.deal_id: tenure for tenure in tenures}
    budgeted = [
        BudgetedDeal(
            row.professional_id,
            row.acquiring_club_id,
            row.side is Side.ACQUIRING_CLUB,
            STAGES[row.stage],
            row.clause,
            row.starts_on,
            legs,
            held.get(row.id),
        )
        for row, legs in zip(rows, await standing_terms(session, rows), strict=True)
    ]

    async def summed(converter: Converter | None) -> list[BudgetLine]:
        """In a thread, so that other requests do not wait for thousands of deals."""
        return await asyncio.to_thread(budgeting.budget, budgeted, tenures, converter, today)

    if currency is None:
        return Budget(await summed(None), [], [])
    currencies = {terms.currency for deal in budgeted for terms in deal.legs.values()}
    currencies |= {tenure.salary_currency for tenure in tenures if tenure.salary_currency}
    wanted = [(clean_currency(currency), currencies)]
    (converter,) = await exchange.converters(session, wanted, today, rates)
    lines = await summed(converter)
    return Budget(lines, converter.rates_for(currencies), converter.warnings(currencies))
