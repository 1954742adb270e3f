"""Reading a club's budget. Most deals were valued when they were written."""

import asyncio
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from uuid import UUID

from sqlalchemy import ClauseElement, case, func, select

from app.db.statements import NOW, among, as_tuple, statement
from app.domain.finance import budget as budgeting
from app.domain.finance.budget import BudgetLine, Tally
from app.domain.finance.exchange import ExchangeRate
from app.domain.finance.flows import (
    STAGES,
    BudgetedDeal,
    Payroll,
    flows_for_one_person,
    flows_on_file,
)
from app.domain.money import clean_currency
from app.domain.refusals import Refusal
from app.domain.words import Side
from app.policies.authority import check_reads_budget, signed_in
from app.policies.finance import budgeted, payroll
from app.policies.views import PARTY, Viewer
from app.services.reads import exchange
from app.services.reads.finance import deals_at, standing_terms
from app.services.sessions import Session

_NEEDED = frozenset(
    {"id", "professional_id", "acquiring_club_id", "side", "stage", "clause"}
    | {"deal_type", "starts_on"}
)


@dataclass(frozen=True, slots=True)
class Budget:
    lines: list[BudgetLine]
    rates: list[ExchangeRate]
    warnings: list[Refusal]


@statement(as_tuple)
def _stored(viewer: Viewer) -> ClauseElement:
    """Each person's flows, and how many are alike. The row with none lists the other people."""
    view = budgeted(viewer)
    person, flows, until = map(view.value, ("professional_id", "flows", "flows_until"))
    his = case((func.min(until) > NOW, func.string_agg(flows, ",", type_=flows.type)))
    each = view.select(person, his.label("flows")).where(until.is_not(None)).group_by(person)
    id, joined = each.subquery().c
    others = func.array_agg(id).filter(joined.is_(None))
    return select(joined, func.count(), others).group_by(joined)


@statement(as_tuple)
def _days_held(viewer: Viewer) -> ClauseElement:
    view = payroll(viewer)
    columns = map(view.value, ("deal_id", "starts_on", "ends_on"))
    return view.select(*columns).where(among(view.value("professional_id")))


async def _valued_now(session: Session, people: Sequence[UUID]) -> list[Tally]:
    counted = deals_at(session.viewer, tuple(STAGES)).narrowed(_NEEDED)
    rows = await session.fetch(counted, ids=people)
    tenures = await session.fetch(_days_held(session.viewer), ids=people)
    held = {deal_id: (first, last) for deal_id, first, last in tenures}
    deals: defaultdict[UUID, list[BudgetedDeal]] = defaultdict(list)
    for row, legs in zip(rows, await standing_terms(session, rows), strict=True):
        deals[row.professional_id].append(
            BudgetedDeal(
                row.acquiring_club_id,
                row.side is Side.ACQUIRING_CLUB,
                STAGES[row.stage],
                row.clause,
                row.starts_on,
                legs,
                held.get(row.id),
            )
        )
    return await asyncio.to_thread(lambda: [(flows_for_one_person(d), 1) for d in deals.values()])


@statement(as_tuple)
def _payroll(viewer: Viewer) -> ClauseElement:
    view = payroll(viewer)
    pay = [view.value("deal_id").is_not(None), *map(view.value, Payroll._fields[1:])]
    own = view.value("club_id") == PARTY, view["salary_currency"].is_known
    return view.select(*pay, func.count()).where(*own).group_by(*pay)


async def budget(session: Session, currency: str | None, rates: Sequence[ExchangeRate]) -> Budget:
    actor, today = signed_in(session.actor), session.now.date()
    check_reads_budget(actor)
    tallies: list[Tally] = []
    for flows, times, people in await session.fetch(_stored(actor.role)):
        tallies += await _valued_now(session, people) if people else [(flows, times)]
    contracts = await session.fetch(_payroll(actor.role))
    currencies = budgeting.currencies_in(tallies) | {each[-2] for each in contracts}
    converter = None
    if currency is not None:
        wanted = [(clean_currency(currency), currencies)]
        (converter,) = await exchange.converters(session, wanted, today, rates)

    def summed() -> list[BudgetLine]:
        on_file = [([flows_on_file(Payroll(*pay))], times) for *pay, times in contracts]
        return budgeting.budget([*tallies, *on_file], converter, today)

    # In a thread, so that other requests do not wait for thousands of sums.
    lines = await asyncio.to_thread(summed)
    if converter is None:
        return Budget(lines, [], [])
    return Budget(lines, converter.rates_for(currencies), converter.warnings(currencies))
