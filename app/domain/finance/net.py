"""What is left of an offer after the deductions that one side expects."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from decimal import Decimal
from enum import auto
from fractions import Fraction

from app.domain.inputs import check_percent, clean_name
from app.domain.money import Money, checked_money, share
from app.domain.refusals import invalid, within
from app.domain.valuation import Valuation
from app.domain.words import Word

MAX_DEDUCTIONS = 20


class DeductionBase(Word):
    """What a percentage is taken of: the gross, or what the deductions before it have left."""

    GROSS = auto()
    REMAINDER = auto()


class Gross(Word):
    """Which of a valuation's sums a net statement starts from."""

    GUARANTEED = auto()
    MAXIMUM = auto()


@dataclass(frozen=True, slots=True)
class Deduction:
    label: str
    amount: Money | None = None
    percent: Decimal | None = None
    of: DeductionBase = DeductionBase.GROSS

    def checked(self) -> "Deduction":
        if (self.amount is None) == (self.percent is None):
            raise invalid("A deduction has either an amount or a percent.")
        if self.percent is not None:
            check_percent(self.percent)
        amount = checked_money(self.amount, "amount")
        return replace(self, label=clean_name(self.label, "label"), amount=amount)


def checked_deductions(deductions: list[Deduction]) -> tuple[Deduction, ...]:
    if len(deductions) > MAX_DEDUCTIONS:
        raise invalid(f"A statement holds {MAX_DEDUCTIONS} deductions at most.", "deductions")
    checked = []
    for index, deduction in enumerate(deductions):
        with within("deductions", str(index)):
            checked.append(deduction.checked())
    return tuple(checked)


@dataclass(frozen=True, slots=True)
class NetStep:
    deduction: Deduction
    amount: Money | None
    remainder: Money | None


@dataclass(frozen=True, slots=True)
class NetStatement:
    gross: Money
    steps: list[NetStep]
    net: Money | None


def net_statement(
    valuation: Valuation, deductions: Iterable[Deduction], start: Gross = Gross.GUARANTEED
) -> NetStatement:
    """From an amount in another currency than the offer's onward, what remains is unknown."""
    gross = valuation.maximum if start is Gross.MAXIMUM else valuation.guaranteed
    steps: list[NetStep] = []
    left: Money | None = gross
    for deduction in deductions:
        taken = _taken(deduction, gross, left)
        left = Money(left.amount - taken.amount, gross.currency) if left and taken else None
        steps.append(NetStep(deduction, taken, left))
    return NetStatement(gross, steps, left)


def _taken(deduction: Deduction, gross: Money, left: Money | None) -> Money | None:
    if deduction.percent is None:
        amount = deduction.amount
        return amount if amount and amount.currency == gross.currency else None
    base = gross if deduction.of is DeductionBase.GROSS else left
    if base is None:
        return None
    part = Fraction(deduction.percent) / 100
    return Money(share(max(base.amount, Decimal()), part, gross.currency), gross.currency)
