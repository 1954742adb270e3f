"""The share of a fee between countries that goes to the clubs that trained him."""

from collections.abc import Iterable
from dataclasses import dataclass
from datetime import date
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
    # Empty while his training is unknown, which is not the same as nothing being owed.
    total: Money | None

    def _fee_with(self, sign: int) -> Money | None:
        return self.total and Money(self.fee.amount + sign * self.total.amount, self.fee.currency)

    @property
    def buyer_pays(self) -> Money | None:
        return self._fee_with(1) if self.basis is Solidarity.ON_TOP else self.fee

    @property
    def seller_keeps(self) -> Money | None:
        return self.fee if self.basis is Solidarity.ON_TOP else self._fee_with(-1)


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
    shares = [SolidarityShare(spell, of_fee(part)) for spell, part in parts if part]
    owed = total([each.amount.amount for each in shares], terms.currency)
    return SolidarityEstimate(
        fee=Money(fee, terms.currency),
        basis=terms.solidarity,
        most=of_fee(sum(part_at.values(), Fraction())),
        shares=shares,
        total=Money(owed, terms.currency) if parts else None,
    )
