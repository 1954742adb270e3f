"""What a set of terms is worth."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from datetime import date
from decimal import Context, Decimal
from fractions import Fraction
from functools import cached_property

from app.domain.calendar import season_of
from app.domain.inputs import check_percent, check_value
from app.domain.lines import AgentFee, Line
from app.domain.money import Money, share, total
from app.domain.payments import Payment, Weight, Worth
from app.domain.terms import Terms
from app.domain.words import DealType, Leg, Side

_DAYS_IN_A_YEAR = 365
# Enough that no error reaches a minor unit of the largest sum.
_DISCOUNTING = Context(prec=50)


@dataclass(frozen=True, slots=True)
class ScheduledPayment:
    due_on: date | None
    amount: Money
    payer: Side
    payee: Side | None


@dataclass(frozen=True, slots=True)
class SeasonTotal:
    season: str | None
    amount: Money


def by_season(payments: Iterable[Payment]) -> dict[str | None, Decimal]:
    sums: defaultdict[str | None, Decimal] = defaultdict(Decimal)
    for payment in payments:
        sums[season_of(payment.due_on) if payment.due_on else None] += payment.amount
    return sums


class Valuation:
    def __init__(self, terms: Terms, leg: Leg) -> None:
        self.terms, self.leg = terms, leg

    @cached_property
    def _worths(self) -> list[tuple[Line, Worth | None]]:
        return [(line, line.worth(self.terms)) for line in self.terms.lines]

    def _sum_of(self, *weights: Weight) -> Money:
        amounts = [w.amount for _, w in self._worths if w and w.weight in weights]
        return Money(total(amounts, self.terms.currency), self.terms.currency)

    @property
    def guaranteed(self) -> Money:
        return self._sum_of(Weight.GUARANTEED)

    @property
    def contingent(self) -> Money:
        return self._sum_of(Weight.CONTINGENT)

    @property
    def in_kind(self) -> Money:
        return self._sum_of(Weight.IN_KIND)

    @property
    def maximum(self) -> Money:
        return self._sum_of(Weight.GUARANTEED, Weight.CONTINGENT, Weight.IN_KIND)

    @property
    def not_valued(self) -> list[Line]:
        return [line for line, worth in self._worths if not worth]

    @property
    def agent_fees(self) -> list[ScheduledPayment]:
        start, currency = self.terms.starts_on, self.terms.currency
        return [
            ScheduledPayment(fee.due_on or start, Money(fee.amount, currency), fee.paid_by, None)
            for fee in self.terms.lines_of(AgentFee)
        ]

    def payments(self, *, of_wages: bool) -> list[Payment]:
        """The guaranteed ones that are his pay, or else the fees."""
        return [
            payment
            for line in self.terms.lines
            if of_wages == (line.is_wages or self.leg is Leg.PERSONAL)
            and (worth := line.worth(self.terms))
            for payment in worth.payments
        ]

    @property
    def _by_date(self) -> list[Payment]:
        payments = (payment for _, worth in self._worths if worth for payment in worth.payments)
        return sorted(payments, key=lambda payment: payment.due_on or date.min)

    @property
    def schedule(self) -> list[ScheduledPayment]:
        currency, (payer, payee) = self.terms.currency, self.leg.sides
        return [
            ScheduledPayment(each.due_on, Money(each.amount, currency), payer, payee)
            for each in self._by_date
        ]

    @property
    def seasons(self) -> list[SeasonTotal]:
        currency, sums = self.terms.currency, by_season(self._by_date)
        return [SeasonTotal(season, Money(amount, currency)) for season, amount in sums.items()]

    def starting_by_default_on(self, day: date) -> "Valuation":
        """A bid may leave its start open, and its instalments count from the start."""
        terms = self.terms
        if terms.starts_on or self.leg is Leg.PERSONAL or terms.deal_type is DealType.LOAN:
            return self
        return Valuation(replace(terms, starts_on=day), self.leg)

    def present_value(self, percent: Decimal, on: date) -> Money:
        """Of the guaranteed payments. One that is due by that day counts in full."""
        check_percent(percent, "ratePercent")
        check_value(on, "on")
        exact = _DISCOUNTING
        daily = exact.power(1 + percent / 100, exact.divide(-1, _DAYS_IN_A_YEAR))
        by_wait: defaultdict[int, Decimal] = defaultdict(Decimal)
        for payment in self.starting_by_default_on(on)._by_date:
            by_wait[max(0, ((payment.due_on or on) - on).days)] += payment.amount
        worth = Decimal()
        for days, amount in by_wait.items():
            worth = exact.fma(amount, exact.power(daily, days), worth)
        return Money(share(worth, Fraction(1), self.terms.currency), self.terms.currency)
