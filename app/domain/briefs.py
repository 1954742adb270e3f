"""A standing brief, and the counters that it gives."""

from dataclasses import dataclass, replace
from decimal import ROUND_DOWN, ROUND_UP, Context, Decimal
from fractions import Fraction
from random import Random
from uuid import UUID

from app.domain.inputs import check_between
from app.domain.limits import MAX_BRIEF_ROUNDS
from app.domain.line_base import SinglePayment
from app.domain.lines import LINE_KINDS, AddOn, Instalments, Line, PlayerExchange, Salary
from app.domain.money import clean_amount, clean_currency, share
from app.domain.refusals import invalid, within
from app.domain.terms import Terms
from app.domain.valuation import Valuation
from app.domain.words import DealType, Leg, Side

_DIGITS_OF_A_STEP = 3
_SMALLEST_WEIGHT = 0.1
# Shares of the value by which to hold back, where a wage cannot be set to reach it exactly.
_MARGINS = (0, Fraction(1, 10**6), Fraction(1, 10**4), Fraction(1, 100))
# Lines that only give to a seller or a person. Any other may hide a cost behind its value.
_RECEIPTS = (SinglePayment, Instalments, Salary, AddOn, PlayerExchange)


@dataclass(frozen=True, slots=True)
class Brief:
    """Its values are guaranteed values."""

    deal_type: DealType
    currency: str
    ideal: Decimal
    walk_away: Decimal
    rounds: int
    refused_lines: tuple[str, ...] = ()
    seed: UUID | None = None
    # The agent who left it, for whose mandate it holds.
    agent_id: UUID | None = None
    used: int = 0
    from_listing: bool = False

    @property
    def rounds_left(self) -> int:
        return self.rounds - self.used

    def stopped(self) -> "Brief":
        return replace(self, used=self.rounds)

    def checked(self, side: Side, leg: Leg) -> "Brief":
        with within("brief"):
            currency = clean_currency(self.currency)
            ideal = clean_amount(self.ideal, currency, "ideal")
            walk_away = clean_amount(self.walk_away, currency, "walkAway")
            check_between(self.rounds, 2, MAX_BRIEF_ROUNDS, "rounds")
            if _favours(side, walk_away, ideal) and walk_away != ideal:
                bound = "below" if side is Side.ACQUIRING_CLUB else "above"
                raise invalid(f"Your walk-away value cannot be {bound} your ideal.", "walkAway")
            if leg is Leg.CLUB and not self.deal_type.needs_owner:
                raise invalid(f"A {self.deal_type.spoken} deal has no club leg.", "dealType")
            if not set(self.refused_lines) <= LINE_KINDS.keys():
                raise invalid(f"Lines are named {', '.join(LINE_KINDS)}.", "refusedLines")
        return replace(self, currency=currency, ideal=ideal, walk_away=walk_away)

    def step(self, number: int) -> Decimal:
        """From the ideal at 0 to the walk-away value at the last, by secret, uneven steps."""
        if number in (0, self.rounds - 1):
            return self.walk_away if number else self.ideal
        chance = Random(str(self.seed))
        weights = [chance.uniform(_SMALLEST_WEIGHT, 1) ** 2 for _ in range(1, self.rounds)]
        conceded = Decimal(sum(weights[:number]) / sum(weights))
        exact = self.ideal + (self.walk_away - self.ideal) * conceded
        rounding = ROUND_UP if self.walk_away < self.ideal else ROUND_DOWN
        round_sum = share(
            Context(_DIGITS_OF_A_STEP, rounding).plus(exact), Fraction(1), self.currency
        )
        return sorted((self.ideal, round_sum, self.walk_away))[1]

    def counter(
        self, side: Side, leg: Leg, theirs: Terms, ours: Terms | None, *, gated: bool
    ) -> Terms | None:
        """None where a person must look at their offer. `gated`: the side has yet to consent."""
        if not (self.rounds_left and self._can_judge(theirs)):
            return None
        offered, allowed = _value(theirs, leg), self._without_refused(theirs)
        within_bounds = allowed == theirs and _favours(side, offered, self.walk_away)
        if within_bounds or _brings_unvalued_terms(allowed, ours, leg):
            return None
        basis = ours or (allowed if _may_borrow(side, allowed, gated) else None)
        if basis is None or not self._can_judge(basis):
            return None
        best, worst = (min, max) if side is Side.ACQUIRING_CLUB else (max, min)
        target = self.step(self.used)
        if ours:
            target = worst(target, _value(ours, leg))
        value = best(target, self.walk_away, offered)
        return _priced(self._without_refused(basis), leg, side, value)

    def _without_refused(self, terms: Terms) -> Terms:
        kept = (line for line in terms.lines if line.key not in self.refused_lines)
        return replace(terms, lines=tuple(kept))

    def _can_judge(self, terms: Terms) -> bool:
        return (terms.deal_type, terms.currency) == (self.deal_type, self.currency)


def _favours(side: Side, value: Decimal, bound: Decimal) -> bool:
    return value <= bound if side is Side.ACQUIRING_CLUB else value >= bound


def _value(terms: Terms, leg: Leg) -> Decimal:
    return Valuation(terms, leg).guaranteed.amount


def _brings_unvalued_terms(theirs: Terms, ours: Terms | None, leg: Leg) -> bool:
    known = (*ours.lines, *ours.conditions) if ours else ()
    return any(
        each not in known for each in (*Valuation(theirs, leg).not_valued, *theirs.conditions)
    )


def _may_borrow(side: Side, theirs: Terms, gated: bool) -> bool:
    """Whether it may offer, as its side's own, terms that only the other side has read."""
    if side is Side.ACQUIRING_CLUB:
        return False
    if gated:
        return all(isinstance(line, _RECEIPTS) for line in theirs.lines)
    # Their acceptance would bind the side, so nothing but the sum may be theirs to choose.
    undated = all(isinstance(line, SinglePayment) and not line.due_on for line in theirs.lines)
    return undated and not theirs.starts_on


def _priced(terms: Terms, leg: Leg, side: Side, value: Decimal) -> Terms | None:
    """The same terms, with their fees or pay scaled to the value and never past it."""
    for margin in _MARGINS:
        aim = Fraction(value) * (1 - margin if side is Side.ACQUIRING_CLUB else 1 + margin)
        scaled = _scaled(terms, leg, aim)
        if scaled and _favours(side, _value(scaled, leg), value):
            return scaled
    return None


def _scaled(terms: Terms, leg: Leg, aim: Fraction) -> Terms | None:
    def worth(*lines: Line) -> Fraction:
        return Fraction(_value(replace(terms, lines=lines), leg))

    lines = list(terms.lines)
    prices = [
        at for at, line in enumerate(lines) if line.scaled(Fraction(1), terms) and worth(line)
    ]
    to_scale = worth(*(lines[at] for at in prices))
    to_reach = aim - (worth(*lines) - to_scale)
    if not prices or to_reach < 0:
        return None
    # Each takes its share of what is left, so the last one makes up for the others' rounding.
    for at in prices:
        line = lines[at].scaled(max(to_reach, Fraction()) / to_scale, terms) or lines[at]
        to_scale, to_reach = to_scale - worth(lines[at]), to_reach - worth(line)
        lines[at] = line
    return replace(terms, lines=tuple(lines))
