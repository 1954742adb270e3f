"""A club's guaranteed fees and wages, in and out, by season and by how certain they are."""

from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from enum import auto
from typing import NamedTuple
from uuid import UUID

from app.domain.calendar import season_of, season_start
from app.domain.deals import Clause, DealStage
from app.domain.finance.exchange import Converter
from app.domain.lines import PurchaseClause, PurchaseKind
from app.domain.money import Money, total
from app.domain.payments import Move, PayPeriod, wages
from app.domain.terms import Terms
from app.domain.valuation import Valuation
from app.domain.words import DealType, Leg, Word


class BudgetStage(Word):
    """How certain a sum is. REGISTERED includes the contracts that were put on file."""

    OFFERED = auto()
    AGREED = auto()
    REGISTERED = auto()


STAGES = {
    DealStage.OPEN: BudgetStage.OFFERED,
    DealStage.AGREED: BudgetStage.AGREED,
    DealStage.REGISTERED: BudgetStage.REGISTERED,
}


@dataclass(frozen=True, slots=True)
class Held:
    """A tenure as it turned out, which may be shorter than the terms that it came from."""

    deal_id: UUID | None
    starts_on: date | None
    ends_on: date | None
    from_at: datetime
    salary_amount: Decimal | None
    salary_currency: str | None


@dataclass(frozen=True, slots=True)
class BudgetedDeal:
    professional_id: UUID
    acquiring_club_id: UUID
    outgoing: bool
    stage: BudgetStage
    clause: Clause | None
    # The deal's, from which a bid that states none counts its payments.
    starts_on: date | None
    legs: dict[Leg, Terms]
    held: Held | None


@dataclass(frozen=True, slots=True)
class BudgetLine:
    season: str
    stage: BudgetStage
    fees_in: Money
    fees_out: Money
    wages_in: Money
    wages_out: Money


class _Flow(NamedTuple):
    stage: BudgetStage
    is_wages: bool
    outgoing: bool
    season: str
    money: Money


def _flows(deal: BudgetedDeal, today: date) -> Iterator[_Flow]:
    for leg, terms in deal.legs.items():
        as_sent, held = Valuation(terms, leg), deal.held
        as_signed, as_served = as_sent.starting_by_default_on(deal.starts_on or today), as_sent
        if held and (held.starts_on, held.ends_on) != (terms.starts_on, terms.ends_on):
            served = replace(terms, starts_on=held.starts_on, ends_on=held.ends_on)
            as_served = Valuation(served, leg)
        for is_wages, worth in ((False, as_signed), (True, as_served)):
            for each in worth.payments(of_wages=is_wages):
                season, money = season_of(each.due_on or today), Money(each.amount, terms.currency)
                yield _Flow(deal.stage, is_wages, deal.outgoing, season, money)


def _wages_on_file(contract: Held) -> Iterator[_Flow]:
    amount, currency = contract.salary_amount, contract.salary_currency
    if contract.deal_id or amount is None or currency is None:
        return
    first = contract.starts_on or season_start(contract.from_at.date())
    worth = wages(amount, PayPeriod.YEAR, Move(DealType.RENEWAL, currency, first, contract.ends_on))
    for each in worth.payments if worth else ():
        season, money = season_of(each.due_on or first), Money(each.amount, currency)
        yield _Flow(BudgetStage.REGISTERED, True, True, season, money)


def _counting_obligations_once(deals: list[BudgetedDeal]) -> list[BudgetedDeal]:
    """A loan's obligation to buy is guaranteed, so the deal that carries it out adds no fee."""
    bound = {
        (deal.professional_id, deal.acquiring_club_id)
        for deal in deals
        if deal.stage is BudgetStage.REGISTERED and Leg.CLUB in deal.legs
        for clause in deal.legs[Leg.CLUB].lines_of(PurchaseClause)
        if clause.kind is PurchaseKind.OBLIGATION
    }
    return [
        replace(deal, legs={leg: terms for leg, terms in deal.legs.items() if leg is not Leg.CLUB})
        if deal.clause is Clause.OBLIGATION
        and (deal.professional_id, deal.acquiring_club_id) in bound
        else deal
        for deal in deals
    ]


def budget(
    deals: list[BudgetedDeal], tenures: Iterable[Held], converter: Converter | None, today: date
) -> list[BudgetLine]:
    """From today's season on. A sum that no rate converts keeps its own currency and line."""

    def converted(flows: Iterable[_Flow]) -> list[_Flow]:
        return [
            flow._replace(money=converter.convert(flow.money))
            if converter and converter.converts(flow.money.currency)
            else flow
            for flow in flows
        ]

    flows = converted(flow for contract in tenures for flow in _wages_on_file(contract))
    # He moves once, so of the open deals for one person only the largest counts.
    rivals: defaultdict[object, list[list[_Flow]]] = defaultdict(list)
    for deal in _counting_obligations_once(deals):
        its = converted(_flows(deal, today))
        if deal.stage is BudgetStage.OFFERED and its:
            rivals[deal.professional_id, deal.outgoing, its[0].money.currency].append(its)
        else:
            flows += its
    for choices in rivals.values():
        flows += max(choices, key=lambda its: sum(flow.money.amount for flow in its))
    this_season = season_of(today)
    return _as_lines(flow for flow in flows if flow.season >= this_season)


def _as_lines(flows: Iterable[_Flow]) -> list[BudgetLine]:
    cells: defaultdict[tuple[str, BudgetStage, str], list[list[Decimal]]]
    cells = defaultdict(lambda: [[], [], [], []])
    for flow in flows:
        line = cells[flow.season, flow.stage, flow.money.currency]
        line[2 * flow.is_wages + flow.outgoing].append(flow.money.amount)
    order = list(BudgetStage)
    return [
        BudgetLine(season, stage, *(Money(total(cell, currency), currency) for cell in line))
        for (season, stage, currency), line in sorted(
            cells.items(), key=lambda item: (item[0][0], order.index(item[0][1]), item[0][2])
        )
    ]
