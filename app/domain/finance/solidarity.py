"""The share of a fee between countries that goes to the clubs that trained him."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from fractions import Fraction

from app.domain.calendar import DAY
from app.domain.money import Money, share, total
from app.domain.regulations.book import Figures
from app.domain.terms import Solidarity
from app.domain.training import Spell
from app.domain.valuation import Valuation


@dataclass(frozen=True, slots=True)
class SolidarityShare:
    spell: Spell
    amount: Money


@dataclass(frozen=True, slots=True)
class SolidarityEstimate:
    fee: Money
    basis: Solidarity
    most: Money
    shares: list[SolidarityShare]

    def _money(self, *amounts: Decimal) -> Money:
        return Money(total(list(amounts), self.fee.currency), self.fee.currency)

    @property
    def total(self) -> Money:
        return self._money(*(each.amount.amount for each in self.shares))

    @property
    def buyer_pays(self) -> Money:
        on_top = self.basis is Solidarity.ON_TOP
        return self._money(self.fee.amount, self.total.amount * on_top)

    @property
    def seller_keeps(self) -> Money:
        return self._money(self.buyer_pays.amount, -self.total.amount)


def estimate(
    valuation: Valuation,
    born_on: date | None,
    training: Iterable[Spell],
    figures: Figures,
    on: date,
) -> SolidarityEstimate:
    """Training counts up to the day before the move, which starts `on` that day unless it says."""
    terms = valuation.terms
    sums = [valuation.in_kind.amount, *(p.amount for p in valuation.payments(of_wages=False))]
    fee, last_day = total(sums, terms.currency), (terms.starts_on or on) - DAY
    part_at = {
        age: Fraction(figures["earlyPercent" if age < figures["laterAge"] else "laterPercent"])
        / 100
        for age in range(int(figures["firstAge"]), int(figures["lastAge"]) + 1)
    }

    def of_fee(part: Fraction) -> Money:
        return Money(share(fee, part, terms.currency), terms.currency)

    def earned(spell: Spell, birth_year: int) -> Fraction:
        earned = Fraction()
        for age, part in part_at.items():
            first, last = date(birth_year + age, 1, 1), date(birth_year + age, 12, 31)
            days = spell.days_within(first, min(last, last_day))
            earned += part * Fraction(days, (last - first).days + 1)
        return earned

    parts = [(spell, earned(spell, born_on.year)) for spell in training] if born_on else []
    return SolidarityEstimate(
        fee=Money(fee, terms.currency),
        basis=terms.solidarity,
        most=of_fee(sum(part_at.values(), Fraction())),
        shares=[SolidarityShare(spell, of_fee(part)) for spell, part in parts if part],
    )
