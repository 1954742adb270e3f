"""What a move costs its acquiring club each year: the fee spread over the contract, plus pay."""

from dataclasses import dataclass, replace
from decimal import Decimal
from fractions import Fraction

from app.domain.calendar import DAY, add_months
from app.domain.finance.exchange import Converter, ExchangeRate
from app.domain.lines import PurchaseClause, Salary
from app.domain.money import Money, share, total
from app.domain.payments import Move, Payment, PayPeriod, wages, years_of
from app.domain.terms import Terms
from app.domain.valuation import Valuation, by_season
from app.domain.words import Leg

MAX_SPREAD_YEARS = 5


@dataclass(frozen=True, slots=True)
class Cost:
    """Pay is unknown while there are no personal terms."""

    fee: Money
    pay: Money | None
    season: str | None = None

    @property
    def total(self) -> Money | None:
        return self.pay and Money(self.fee.amount + self.pay.amount, self.fee.currency)


@dataclass(frozen=True, slots=True)
class YearlyCost:
    per_year: Cost
    seasons: list[Cost]
    pay_is_net: bool
    rates: list[ExchangeRate]


def _without_purchase(terms: Terms) -> Terms:
    """The price of buying him later belongs to the contract that he then signs."""
    return replace(terms, lines=tuple(x for x in terms.lines if not isinstance(x, PurchaseClause)))


def yearly_cost(legs: dict[Leg, Terms], converter: Converter) -> YearlyCost | None:
    """None while the contract has no dates, or a leg's currency has no rate."""
    move = legs.get(Leg.PERSONAL) or legs[Leg.CLUB]
    first, last, currency = move.starts_on, move.ends_on, converter.currency
    currencies = [terms.currency for terms in legs.values()]
    if not (first and last and all(map(converter.converts, currencies))):
        return None

    def converted(amount: Decimal, terms: Terms) -> Decimal:
        return converter.convert(Money(amount, terms.currency)).amount

    fees: list[Decimal] = []
    pay: list[Payment] = []
    for leg, terms in legs.items():
        worth = Valuation(_without_purchase(terms), leg)
        sums = [worth.in_kind.amount, *(each.amount for each in worth.payments(of_wages=False))]
        fees.append(converted(total(sums, terms.currency), terms))
        pay += [
            Payment(converted(each.amount, terms), each.due_on or first)
            for each in worth.payments(of_wages=True)
        ]
    fee = total(fees, currency)
    spread_until = min(last, add_months(first, 12 * MAX_SPREAD_YEARS) - DAY)
    a_year = 1 / years_of(first, spread_until)
    spread = wages(fee, PayPeriod.YEAR, Move(move.deal_type, currency, first, spread_until), a_year)

    def cost(of_fee: Decimal, of_pay: Decimal, season: str | None = None) -> Cost:
        paid = Money(total([of_pay], currency), currency) if Leg.PERSONAL in legs else None
        return Cost(Money(total([of_fee], currency), currency), paid, season)

    # A move of less than a year costs what it costs, not a year's worth of that.
    whole_pay = total([each.amount for each in pay], currency)
    mean_pay = share(whole_pay, min(Fraction(1), 1 / years_of(first, last)), currency)
    fee_in, pay_in = by_season(spread.payments if spread else ()), by_season(pay)
    return YearlyCost(
        per_year=cost(share(fee, min(Fraction(1), a_year), currency), mean_pay),
        seasons=[cost(fee_in[s], pay_in[s], s) for s in sorted({*fee_in, *pay_in}, key=str)],
        pay_is_net=any(line.net for terms in legs.values() for line in terms.lines_of(Salary)),
        rates=converter.rates_for(currencies),
    )
