"""What one deal or contract adds to a club's budget, in a form that does not depend on the day."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from datetime import date, datetime
from decimal import Decimal
from enum import auto
from typing import NamedTuple
from uuid import UUID

from app.domain.calendar import FOREVER, NEVER, add_months, season_of, season_start
from app.domain.deals import Clause, Deal, DealStage
from app.domain.limits import FIRST_YEAR
from app.domain.lines import PurchaseClause, PurchaseKind
from app.domain.money import to_minor
from app.domain.offers import OfferState
from app.domain.payments import Move, Payment, PayPeriod, wages
from app.domain.tenures import Tenure
from app.domain.terms import Terms
from app.domain.valuation import Valuation
from app.domain.words import DealType, Leg, Side, Word

# So many fit in an entry of a database index.
MOST_STORED = 50
# Stands in for the day of reading. No schedule that starts then reaches a day that can be entered.
_UNDATED = date.min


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

# A season, or so many months after the day of reading.
When = str | int
# Whether it is wages, when it is due, and its minor units.
Flow = tuple[bool, When, int]


class Flows(NamedTuple):
    """Places store these. A change to what terms are worth needs a migration that renews them."""

    stage: BudgetStage
    outgoing: bool
    # Each leg's currency and guaranteed payments.
    legs: Sequence[tuple[str, Sequence[Flow]]]


@dataclass(slots=True)
class BudgetedDeal:
    acquiring_club_id: UUID
    outgoing: bool
    stage: BudgetStage
    clause: Clause | None
    # The deal's, from which a bid that states none counts its payments.
    starts_on: date | None
    legs: dict[Leg, Terms]
    # The first and last day of its tenure, which may turn out shorter than the terms said.
    held: tuple[date | None, date | None] | None


class Payroll(NamedTuple):
    """The pay in a tenure."""

    from_deal: bool
    starts_on: date | None
    ends_on: date | None
    from_at: datetime
    salary_amount: Decimal | None
    salary_currency: str


def season_due(when: When, today: date) -> str:
    return when if isinstance(when, str) else season_of(add_months(today, when))


def _flow(is_wages: bool, payment: Payment, currency: str) -> Flow:
    day = payment.due_on or _UNDATED
    months = 12 * (day.year - _UNDATED.year) + day.month - _UNDATED.month
    when = season_of(day) if day.year >= FIRST_YEAR else months
    return is_wages, when, to_minor(payment.amount, currency)


def _of_leg(deal: BudgetedDeal, leg: Leg) -> Iterator[Flow]:
    terms = deal.legs[leg]
    as_sent = as_served = Valuation(terms, leg)
    as_signed = as_sent.starting_by_default_on(deal.starts_on or _UNDATED)
    if deal.held and deal.held != (terms.starts_on, terms.ends_on):
        as_served = Valuation(replace(terms, starts_on=deal.held[0], ends_on=deal.held[1]), leg)
    for is_wages, worth in ((False, as_signed), (True, as_served)):
        for payment in worth.payments(of_wages=is_wages):
            yield _flow(is_wages, payment, terms.currency)


def flows_of(deal: BudgetedDeal, *, adds_fee: bool = True) -> Flows:
    legs = [
        (terms.currency, list(_of_leg(deal, leg)) if adds_fee or leg is Leg.PERSONAL else [])
        for leg in Leg
        if (terms := deal.legs.get(leg))
    ]
    return Flows(deal.stage, deal.outgoing, legs)


def flows_for_one_person(deals: Sequence[BudgetedDeal]) -> list[Flows]:
    """A loan's obligation to buy is guaranteed, so the deal that carries it out adds no fee."""
    bound = {
        deal.acquiring_club_id
        for deal in deals
        if deal.stage is BudgetStage.REGISTERED and Leg.CLUB in deal.legs
        for clause in deal.legs[Leg.CLUB].lines_of(PurchaseClause)
        if clause.kind is PurchaseKind.OBLIGATION
    }
    return [
        flows_of(
            deal,
            adds_fee=deal.clause is not Clause.OBLIGATION or deal.acquiring_club_id not in bound,
        )
        for deal in deals
    ]


def flows_on_file(pay: Payroll) -> Flows:
    """The wages of a tenure that came from a deal count with the deal."""
    currency, worth = pay.salary_currency, None
    if pay.salary_amount is not None and not pay.from_deal:
        first = pay.starts_on or season_start(pay.from_at.date())
        move = Move(DealType.RENEWAL, currency, first, pay.ends_on)
        worth = wages(pay.salary_amount, PayPeriod.YEAR, move)
    flows = [_flow(True, payment, currency) for payment in worth.payments] if worth else []
    return Flows(BudgetStage.REGISTERED, True, [(currency, flows)])


class Stored(NamedTuple):
    """What a club's place holds. From `until` on, each read values the person's deals again."""

    flows: Flows | None = None
    until: datetime | None = None


NOTHING_STORED = Stored()


def storable(deal: BudgetedDeal, until: datetime) -> Stored:
    return _if_it_fits(flows_of(deal), deal.clause, until)


def _if_it_fits(flows: Flows, clause: Clause | None, until: datetime) -> Stored:
    # What an obligation adds depends on another deal.
    if clause is Clause.OBLIGATION or sum(len(its) for _, its in flows.legs) > MOST_STORED:
        return Stored(None, NEVER)
    return Stored(flows, until)


def stored_by_side(deal: Deal, tenures: Iterable[Tenure]) -> dict[Side | None, Stored]:
    """For the clubs to whose budgets it adds. The seller's part is the buyer's club leg."""
    needed = Leg if deal.needs_owner else [Leg.PERSONAL]
    standing = [offer for offer in map(deal.latest, needed) if offer and offer.stands_at(NEVER)]
    if not standing or deal.stage not in STAGES:
        return {}
    budgeted = BudgetedDeal(
        deal.acquiring_club_id,
        True,
        STAGES[deal.stage],
        deal.clause,
        deal.starts_on,
        {offer.leg: offer.terms for offer in standing},
        next(((t.starts_on, t.ends_on) for t in tenures if t.deal_id == deal.id), None),
    )
    paid = flows_of(budgeted)
    ends = [(o.state is OfferState.SENT and o.expires_at) or FOREVER for o in standing]
    stored: dict[Side | None, Stored] = {
        Side.ACQUIRING_CLUB: _if_it_fits(paid, deal.clause, min(ends))
    }
    if standing[0].leg is Leg.CLUB:
        received = Flows(paid.stage, False, paid.legs[:1])
        stored[Side.OWNING_CLUB] = _if_it_fits(received, deal.clause, ends[0])
    return stored
