"""What every kind of line item says about itself. The kinds are in `lines`."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from fractions import Fraction
from typing import Any, ClassVar, Self

from app.domain.inputs import check_order
from app.domain.language import Language, Phrase, say
from app.domain.money import Money, clean_amount, money_or_none, share
from app.domain.payments import Move, Payment, Worth
from app.domain.words import DealType, Leg

LINE_KINDS: dict[str, type["Line"]] = {}


@dataclass(frozen=True)
class Line:
    # The name under which the kind is stored and sent.
    key: ClassVar[str]
    label: ClassVar[Phrase]
    legs: ClassVar[frozenset[Leg]] = frozenset(Leg)
    deal_types: ClassVar[frozenset[DealType]] = frozenset(DealType)
    only_once: ClassVar[bool] = False
    # On the club leg, whether it counts as wages instead of as a fee.
    is_wages: ClassVar[bool] = False

    def __init_subclass__(cls) -> None:
        if "key" in vars(cls):
            LINE_KINDS[cls.key] = cls

    def checked(self, move: Move) -> Self:
        """The line with its amounts written in the currency's decimals, or a refusal."""
        raise NotImplementedError

    def worth(self, move: Move) -> Worth | None:
        """None for a line that is recorded and not valued."""
        return None

    def scaled(self, factor: Fraction, move: Move) -> Self | None:
        """For a fee or pay, which a brief may bargain over: the line at that many times its sum."""
        return None

    def phrase(self, move: Move) -> Phrase:
        """Names every field, so that two lines that differ never read alike."""
        raise NotImplementedError

    def summary(self, move: Move, language: Language = Language.ENGLISH) -> str:
        return self.phrase(move).text(language)

    def _with_amount(self, move: Move, name: str = "amount", field: str | None = None) -> Self:
        amount = getattr(self, name)
        if amount is None:
            return self
        cleaned: dict[str, Any] = {name: clean_amount(amount, move.currency, field or name)}
        return replace(self, **cleaned)


def priced(amount: Decimal | None, move: Move) -> Money | None:
    return money_or_none(amount, move.currency)


def due(payment: Payment, move: Move) -> Phrase:
    day = payment.due_on or Phrase("the start date", "تاريخ البدء")
    sum_due = priced(payment.amount, move)
    return say("{sum}, due on {day}", "{sum}، تُستحق في {day}", sum=sum_due, day=day)


@dataclass(frozen=True, kw_only=True)
class Period:
    """Days within a move, or after it. An end that is left out is open."""

    starts_on: date | None = None
    ends_on: date | None = None

    def check_period(self) -> None:
        check_order(self.starts_on, self.ends_on, "endsOn")

    def applies_on(self, day: date) -> bool:
        return (self.starts_on or day) <= day <= (self.ends_on or day)

    @property
    def during(self) -> Phrase:
        first = say(" from {day}", " من {day}", day=self.starts_on)
        return first + say(" until {day}", " حتى {day}", day=self.ends_on)


@dataclass(frozen=True)
class SinglePayment(Line):
    amount: Decimal
    due_on: date | None = None

    def checked(self, move: Move) -> Self:
        return self._with_amount(move)

    def worth(self, move: Move) -> Worth:
        return Worth.paid([Payment(self.amount, self.due_on or move.starts_on)])

    def scaled(self, factor: Fraction, move: Move) -> Self:
        return replace(self, amount=share(self.amount, factor, move.currency))

    def phrase(self, move: Move) -> Phrase:
        payment = due(Payment(self.amount, self.due_on), move)
        return say(
            "{label} of {payment}", "{label} بقيمة {payment}", label=self.label, payment=payment
        )
