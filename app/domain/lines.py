"""The kinds of line item. Each says where it belongs, what is valid and what it is worth."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import auto
from fractions import Fraction
from typing import Any, ClassVar, Self
from uuid import UUID

from app.domain.calendar import add_months
from app.domain.inputs import check_between, check_order, required_text
from app.domain.limits import MAX_PAYMENTS
from app.domain.money import Money, clean_amount, split
from app.domain.payments import Move, Payment, PayPeriod, Weight, Worth, wages
from app.domain.refusals import invalid, within
from app.domain.words import DealType, Leg, Word

_MAX_MONTHS_APART = 60
_MAX_ADD_ON_TIMES = 1_000
_PERCENT_DECIMALS = 4

_CLUB = frozenset({Leg.CLUB})
_PERSONAL = frozenset({Leg.PERSONAL})
_PERMANENT = frozenset({DealType.PERMANENT})
_LOAN = frozenset({DealType.LOAN})


class SellOnBasis(Word):
    """Whether a sell-on is a share of the next fee or of the profit on it."""

    FEE = auto()
    PROFIT = auto()


class PurchaseKind(Word):
    """Whether the borrower may buy, must buy, or must buy if a condition is met."""

    OPTION = auto()
    OBLIGATION = auto()
    CONDITIONAL_OBLIGATION = auto()


@dataclass(frozen=True)
class Line:
    # The name under which the kind is stored and sent.
    key: ClassVar[str]
    label: ClassVar[str]
    legs: ClassVar[frozenset[Leg]] = frozenset(Leg)
    deal_types: ClassVar[frozenset[DealType]] = frozenset(DealType)
    only_once: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        if "key" in vars(cls):
            LINE_KINDS[cls.key] = cls

    def checked(self, move: Move) -> Self:
        """The line with its amounts written in the currency's decimals, or a refusal."""
        raise NotImplementedError

    def worth(self, move: Move) -> Worth | None:
        """None for a line that is recorded and not valued."""
        return None

    def summary(self, move: Move) -> str:
        raise NotImplementedError

    def _with_amount(self, move: Move, name: str = "amount", field: str | None = None) -> Self:
        amount = getattr(self, name)
        if amount is None:
            return self
        cleaned: dict[str, Any] = {name: clean_amount(amount, move.currency, field or name)}
        return replace(self, **cleaned)


LINE_KINDS: dict[str, type[Line]] = {}


def _check_percent(percent: Decimal) -> None:
    if not 0 <= percent <= 100 or percent != round(percent, _PERCENT_DECIMALS):
        raise invalid(
            f"A percentage must be from 0 to 100, with {_PERCENT_DECIMALS} decimals at most.",
            "percent",
        )


def _during(first: date | None, last: date | None) -> str:
    return (f" from {first}" if first else "") + (f" until {last}" if last else "")


@dataclass(frozen=True)
class SinglePayment(Line):
    amount: Decimal
    due_on: date | None = None

    def checked(self, move: Move) -> Self:
        return self._with_amount(move)

    def worth(self, move: Move) -> Worth:
        return Worth.paid([Payment(self.amount, self.due_on or move.starts_on)])

    def summary(self, move: Move) -> str:
        due = self.due_on or "the start date"
        return f"{self.label} of {Money(self.amount, move.currency)}, due on {due}"


class FixedFee(SinglePayment):
    key, label, legs, deal_types = "fixedFee", "Fixed fee", _CLUB, _PERMANENT


class Compensation(SinglePayment):
    key, label, legs, deal_types = "compensation", "Compensation", _CLUB, _PERMANENT


class LoanFee(SinglePayment):
    key, label, legs, deal_types = "loanFee", "Loan fee", _CLUB, _LOAN


class SigningBonus(SinglePayment):
    key, label, legs = "signingBonus", "Signing bonus", _PERSONAL


@dataclass(frozen=True)
class Instalments(Line):
    key, label, legs, deal_types = "instalments", "Instalments", _CLUB, _PERMANENT

    payments: tuple[Payment, ...] | None = None
    total: Decimal | None = None
    count: int | None = None
    every_months: int | None = None

    def checked(self, move: Move) -> Self:
        even_split = (self.total, self.count, self.every_months)
        if self.payments is None and None not in (self.total, self.count):
            check_between(self.count, 1, MAX_PAYMENTS, "count")
            check_between(self.every_months, 1, _MAX_MONTHS_APART, "everyMonths")
            return self._with_amount(move, "total")
        if self.payments is None or even_split != (None, None, None):
            raise invalid("Give either the payments, or a total and a count.")
        if not 1 <= len(self.payments) <= MAX_PAYMENTS:
            raise invalid(f"A line holds from 1 to {MAX_PAYMENTS} payments.", "payments")
        payments = []
        for index, payment in enumerate(self.payments):
            with within("payments", str(index)):
                amount = clean_amount(payment.amount, move.currency, "amount")
            payments.append(Payment(amount, payment.due_on))
        return replace(self, payments=tuple(payments))

    def worth(self, move: Move) -> Worth:
        start = move.starts_on
        if self.total is None or self.count is None:
            return Worth.paid([Payment(p.amount, p.due_on or start) for p in self.payments or ()])
        months = self.every_months or 12
        return Worth.paid(
            [
                Payment(amount, start and add_months(start, index * months))
                for index, amount in enumerate(split(self.total, self.count, move.currency))
            ]
        )

    def summary(self, move: Move) -> str:
        worth = self.worth(move)
        count = len(worth.payments)
        return f"{Money(worth.amount, move.currency)} in {count} instalment{'s' * (count > 1)}"


@dataclass(frozen=True)
class PlayerExchange(Line):
    key, label, legs = "playerExchange", "Player exchange", _CLUB

    professional_id: UUID
    value: Decimal

    def checked(self, move: Move) -> Self:
        return self._with_amount(move, "value")

    def worth(self, move: Move) -> Worth:
        return Worth(Weight.IN_KIND, self.value)

    def summary(self, move: Move) -> str:
        return f"A player in exchange, valued at {Money(self.value, move.currency)}"


@dataclass(frozen=True)
class AddOn(Line):
    key, label = "addOn", "Add-on"

    amount: Decimal
    trigger: str
    times: int = 1

    def checked(self, move: Move) -> Self:
        required_text(self.trigger, "trigger")
        check_between(self.times, 1, _MAX_ADD_ON_TIMES, "times")
        return self._with_amount(move)

    def worth(self, move: Move) -> Worth:
        return Worth(Weight.CONTINGENT, self.amount * self.times)

    def summary(self, move: Move) -> str:
        times = f", up to {self.times} times" if self.times > 1 else ""
        return f"Add-on of {Money(self.amount, move.currency)}{times}: {self.trigger}"


@dataclass(frozen=True)
class SellOn(Line):
    key, label, legs = "sellOn", "Sell-on", _CLUB

    percent: Decimal
    basis: SellOnBasis
    trigger: str | None = None

    def checked(self, move: Move) -> Self:
        _check_percent(self.percent)
        return self

    def summary(self, move: Move) -> str:
        trigger = f": {self.trigger}" if self.trigger else ""
        return (
            f"Sell-on of {self.percent:f}% of the {self.basis.spoken}{trigger} "
            "(recorded only; Mercato neither calculates nor executes it)"
        )


@dataclass(frozen=True)
class WageShare(Line):
    key, label, legs, deal_types = "wageShare", "Wage share", _CLUB, _LOAN
    only_once = True

    percent: Decimal
    yearly_wage: Decimal | None = None

    def checked(self, move: Move) -> Self:
        _check_percent(self.percent)
        return self._with_amount(move, "yearly_wage", "yearlyWage")

    def worth(self, move: Move) -> Worth | None:
        if self.yearly_wage is None:
            return None
        return wages(self.yearly_wage, PayPeriod.YEAR, move, Fraction(self.percent) / 100)

    def summary(self, move: Move) -> str:
        if self.yearly_wage is None:
            return f"The borrower pays {self.percent:f}% of his wage"
        wage = Money(self.yearly_wage, move.currency)
        return f"The borrower pays {self.percent:f}% of a yearly wage of {wage}"


@dataclass(frozen=True)
class PurchaseClause(Line):
    key, label, legs, deal_types = "purchaseClause", "Purchase clause", _CLUB, _LOAN
    only_once = True

    amount: Decimal
    kind: PurchaseKind
    condition: str | None = None
    exercise_by: date | None = None

    def checked(self, move: Move) -> Self:
        if self.kind is PurchaseKind.CONDITIONAL_OBLIGATION:
            required_text(self.condition or "", "condition")
        return self._with_amount(move)

    def worth(self, move: Move) -> Worth:
        if self.kind is PurchaseKind.OBLIGATION:
            return Worth.paid([Payment(self.amount, self.exercise_by or move.ends_on)])
        return Worth(Weight.CONTINGENT, self.amount)

    def summary(self, move: Move) -> str:
        price = Money(self.amount, move.currency)
        deadline = f" by {self.exercise_by}" if self.exercise_by else ""
        condition = f": {self.condition}" if self.condition else ""
        return f"{self.kind.spoken.capitalize()} to buy for {price}{deadline}{condition}"


@dataclass(frozen=True)
class RecallClause(Line):
    key, label, legs, deal_types = "recallClause", "Recall clause", _CLUB, _LOAN

    starts_on: date | None = None
    ends_on: date | None = None

    def checked(self, move: Move) -> Self:
        check_order(self.starts_on, self.ends_on, "endsOn")
        return self

    def applies_on(self, day: date) -> bool:
        return (self.starts_on or day) <= day <= (self.ends_on or day)

    def summary(self, move: Move) -> str:
        return f"The parent club may recall him{_during(self.starts_on, self.ends_on)}"


@dataclass(frozen=True)
class Salary(Line):
    key, label, legs = "salary", "Salary", _PERSONAL

    amount: Decimal
    per: PayPeriod

    def checked(self, move: Move) -> Self:
        return self._with_amount(move)

    def worth(self, move: Move) -> Worth | None:
        return wages(self.amount, self.per, move)

    def summary(self, move: Move) -> str:
        return f"Salary of {Money(self.amount, move.currency)} a {self.per.spoken}, gross"


@dataclass(frozen=True)
class ReleaseClause(Line):
    key, label, legs = "releaseClause", "Release clause", _PERSONAL
    deal_types = frozenset(DealType) - _LOAN
    only_once = True

    amount: Decimal
    starts_on: date | None = None
    ends_on: date | None = None

    def checked(self, move: Move) -> Self:
        check_order(self.starts_on, self.ends_on, "endsOn")
        return self._with_amount(move)

    def summary(self, move: Move) -> str:
        price = Money(self.amount, move.currency)
        return f"Release clause of {price}{_during(self.starts_on, self.ends_on)}"


@dataclass(frozen=True)
class Other(Line):
    key, label = "other", "Other term"

    description: str
    amount: Decimal | None = None

    def checked(self, move: Move) -> Self:
        required_text(self.description, "description")
        return self._with_amount(move)

    def worth(self, move: Move) -> Worth | None:
        return None if self.amount is None else Worth.paid([Payment(self.amount, move.starts_on)])

    def summary(self, move: Move) -> str:
        if self.amount is None:
            return self.description
        return f"{self.description}: {Money(self.amount, move.currency)}"
