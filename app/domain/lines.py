"""The kinds of line item. Each says where it belongs, what is valid and what it is worth."""

from dataclasses import dataclass, replace
from datetime import date
from decimal import Decimal
from enum import auto
from fractions import Fraction
from itertools import accumulate, pairwise
from typing import Self
from uuid import UUID

from app.domain.calendar import add_months
from app.domain.inputs import check_between, check_percent, required_text
from app.domain.language import Phrase, listed, say
from app.domain.limits import MAX_PAYMENTS
from app.domain.line_base import LINE_KINDS as LINE_KINDS
from app.domain.line_base import Line as Line
from app.domain.line_base import Period, SinglePayment, due, priced
from app.domain.money import clean_amount, share, split, total
from app.domain.payments import Move, Payment, PayPeriod, Weight, Worth, wages
from app.domain.refusals import invalid, within
from app.domain.words import SIDE_NAMES, DealType, Leg, Side, Word

_MAX_MONTHS_APART = 60
_MAX_ADD_ON_TIMES = 1_000

_CLUB = frozenset({Leg.CLUB})
_PERSONAL = frozenset({Leg.PERSONAL})
_PERMANENT = frozenset({DealType.PERMANENT})
_LOAN = frozenset({DealType.LOAN})


def _check_count(items: tuple[object, ...], field: str) -> None:
    if not 1 <= len(items) <= MAX_PAYMENTS:
        raise invalid(f"A line holds from 1 to {MAX_PAYMENTS} {field}.", field)


def _check_side(side: Side, leg: Leg, field: str) -> None:
    if side not in leg.sides:
        raise invalid(f"{field} must be {' or '.join(leg.sides)}.", field)


def _in_words(text: str | None) -> Phrase:
    return say(": {text}", ": {text}", text=text)


def _counted(count: int, english: str, arabic: tuple[str, str, str, str]) -> Phrase:
    """An Arabic noun has a form for one, for two, for three to ten, and for more."""
    one, two, few, many = arabic
    counted = f"{{count}} {few if 3 <= count % 100 <= 10 else many}"
    return say(f"{{count}} {english}", {1: one, 2: two}.get(count, counted), count=count)


class FixedFee(SinglePayment):
    key, label = "fixedFee", Phrase("Fixed fee", "رسوم ثابتة")
    legs, deal_types = _CLUB, _PERMANENT


class Compensation(SinglePayment):
    key, label = "compensation", Phrase("Compensation", "تعويضات")
    legs, deal_types = _CLUB, _PERMANENT


class LoanFee(SinglePayment):
    key, label = "loanFee", Phrase("Loan fee", "رسوم إعارة")
    legs, deal_types = _CLUB, _LOAN


class SigningBonus(SinglePayment):
    key, label, legs = "signingBonus", Phrase("Signing bonus", "مكافأة توقيع"), _PERSONAL


@dataclass(frozen=True)
class Instalments(Line):
    key, label = "instalments", Phrase("Instalments", "أقساط")
    legs, deal_types = _CLUB, _PERMANENT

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
        _check_count(self.payments, "payments")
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
        whole, count, months = self.total, self.count, self.every_months or 12

        def schedule() -> list[Payment]:
            return [
                Payment(amount, start and add_months(start, index * months))
                for index, amount in enumerate(split(whole, count, move.currency))
            ]

        return Worth(Weight.GUARANTEED, total([whole], move.currency), schedule)

    def scaled(self, factor: Fraction, move: Move) -> Self:
        if self.total is not None:
            return replace(self, total=share(self.total, factor, move.currency))
        payments = self.payments or ()
        # By their running totals, so that rounding does not add up.
        paid = [
            share(each, factor, move.currency) for each in accumulate(p.amount for p in payments)
        ]
        sums = [after - before for before, after in pairwise([Decimal(), *paid])]
        scaled = (Payment(amount, p.due_on) for amount, p in zip(sums, payments, strict=True))
        return replace(self, payments=tuple(scaled))

    def phrase(self, move: Move) -> Phrase:
        count, whole = self.count or len(self.payments or ()), priced(self.worth(move).amount, move)
        english = f"{{sum}} in {{count}} instalment{'s' * (count > 1)}"
        head = say(english, "{sum} على أقساط عددها {count}", sum=whole, count=count)
        if self.payments:
            return head + Phrase(": ", ": ") + listed([due(each, move) for each in self.payments])
        return head + say(
            ", every {months} from the start date",
            "، قسط كل {months} اعتباراً من تاريخ البدء",
            months=_counted(self.every_months or 12, "months", ("شهر", "شهرين", "أشهر", "شهراً")),
        )


@dataclass(frozen=True)
class PlayerExchange(Line):
    key, label, legs = "playerExchange", Phrase("Player exchange", "مبادلة لاعب"), _CLUB

    professional_id: UUID
    value: Decimal

    def checked(self, move: Move) -> Self:
        return self._with_amount(move, "value")

    def worth(self, move: Move) -> Worth:
        return Worth(Weight.IN_KIND, self.value)

    def phrase(self, move: Move) -> Phrase:
        return say(
            "A player in exchange, valued at {sum}",
            "لاعب على سبيل المبادلة، تُقدَّر قيمته بمبلغ {sum}",
            sum=priced(self.value, move),
        )


@dataclass(frozen=True)
class AddOn(Line):
    key, label = "addOn", Phrase("Add-on", "مبلغ إضافي مشروط")

    amount: Decimal
    trigger: str
    times: int = 1

    def checked(self, move: Move) -> Self:
        required_text(self.trigger, "trigger")
        check_between(self.times, 1, _MAX_ADD_ON_TIMES, "times")
        return self._with_amount(move)

    def worth(self, move: Move) -> Worth:
        return Worth(Weight.CONTINGENT, self.amount * self.times)

    def phrase(self, move: Move) -> Phrase:
        forms = ("مرة", "مرتين", "مرات", "مرة")
        times = _counted(self.times, "times", forms) if self.times > 1 else None
        return (
            self.label
            + say(" of {sum}", " بقيمة {sum}", sum=priced(self.amount, move))
            + say(", up to {times}", "، حتى {times}", times=times)
            + _in_words(self.trigger)
        )


class SellOnBasis(Word):
    """Whether a sell-on is a share of the next fee or of the profit on it."""

    FEE = auto()
    PROFIT = auto()


@dataclass(frozen=True)
class SellOn(Line):
    key, label, legs = "sellOn", Phrase("Sell-on", "نسبة من إعادة البيع"), _CLUB

    percent: Decimal
    basis: SellOnBasis
    trigger: str | None = None
    holder: Side = Side.OWNING_CLUB
    threshold: Decimal | None = None
    cap: Decimal | None = None

    def checked(self, move: Move) -> Self:
        check_percent(self.percent)
        _check_side(self.holder, Leg.CLUB, "holder")
        return self._with_amount(move, "threshold")._with_amount(move, "cap")

    def phrase(self, move: Move) -> Phrase:
        of_fee = self.basis is SellOnBasis.FEE
        basis = Phrase("fee", "رسوم الانتقال") if of_fee else Phrase("profit", "الربح")
        return (
            self.label
            + say(
                " of {part} of the {basis}",
                " قدرها {part} من {basis}",
                part=f"{self.percent:f}%",
                basis=basis,
            )
            + say(" above {sum}", " فيما يزيد على {sum}", sum=priced(self.threshold, move))
            + say(", up to {sum}", "، بحد أقصى {sum}", sum=priced(self.cap, move))
            + say(", held by {side}", "، لصالح {side}", side=SIDE_NAMES[self.holder])
            + _in_words(self.trigger)
            + Phrase(
                " (recorded only; Mercato neither calculates nor executes it)",
                " (للتسجيل فقط؛ لا تحسبها المنصة ولا تنفذها)",
            )
        )


@dataclass(frozen=True)
class WageShare(Line):
    key, label = "wageShare", Phrase("Wage share", "حصة من الأجر")
    legs, deal_types, only_once, is_wages = _CLUB, _LOAN, True, True

    percent: Decimal
    yearly_wage: Decimal | None = None

    def checked(self, move: Move) -> Self:
        check_percent(self.percent)
        return self._with_amount(move, "yearly_wage", "yearlyWage")

    def worth(self, move: Move) -> Worth | None:
        if self.yearly_wage is None:
            return None
        return wages(self.yearly_wage, PayPeriod.YEAR, move, Fraction(self.percent) / 100)

    def phrase(self, move: Move) -> Phrase:
        stated = priced(self.yearly_wage, move)
        wage = say("a yearly wage of {sum}", "أجر سنوي قدره {sum}", sum=stated)
        return say(
            "The borrower pays {part} of {wage}",
            "يدفع النادي المستعير {part} من {wage}",
            part=f"{self.percent:f}%",
            wage=wage if stated else Phrase("his wage", "أجره"),
        )


class PurchaseKind(Word):
    """Whether the borrower may buy, must buy, or must buy if a condition is met."""

    OPTION = auto()
    OBLIGATION = auto()
    CONDITIONAL_OBLIGATION = auto()


_PURCHASES = {
    PurchaseKind.OPTION: Phrase("Option", "خيار"),
    PurchaseKind.OBLIGATION: Phrase("Obligation", "إلزام"),
    PurchaseKind.CONDITIONAL_OBLIGATION: Phrase("Conditional obligation", "إلزام مشروط"),
}


@dataclass(frozen=True)
class PurchaseClause(Line):
    key, label = "purchaseClause", Phrase("Purchase clause", "بند الشراء")
    legs, deal_types, only_once = _CLUB, _LOAN, True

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

    def phrase(self, move: Move) -> Phrase:
        return (
            _PURCHASES[self.kind]
            + say(" to buy for {sum}", " بالشراء مقابل {sum}", sum=priced(self.amount, move))
            + say(" by {day}", " في موعد أقصاه {day}", day=self.exercise_by)
            + _in_words(self.condition)
        )


@dataclass(frozen=True)
class Price(Period):
    amount: Decimal


@dataclass(frozen=True)
class BuyBack(Line):
    key, label = "buyBack", Phrase("Buy-back", "حق إعادة الشراء")
    legs, deal_types, only_once = _CLUB, _PERMANENT, True

    prices: tuple[Price, ...]

    def checked(self, move: Move) -> Self:
        _check_count(self.prices, "prices")
        prices = []
        for index, price in enumerate(self.prices):
            with within("prices", str(index)):
                price.check_period()
                amount = clean_amount(price.amount, move.currency, "amount")
            prices.append(replace(price, amount=amount))
        in_order = sorted(prices, key=lambda price: price.starts_on or date.min)
        if any((b.starts_on or date.min) <= (a.ends_on or date.max) for a, b in pairwise(in_order)):
            raise invalid("Two prices apply on the same day; give each its own dates.", "prices")
        return replace(self, prices=tuple(prices))

    def phrase(self, move: Move) -> Phrase:
        prices = [
            say("at {sum}", "مقابل {sum}", sum=priced(price.amount, move)) + price.during
            for price in self.prices
        ]
        return self.label + Phrase(" ", " ") + listed(prices)


@dataclass(frozen=True)
class _Right(Period, Line):
    """One that holds for a period, and has no price."""

    def checked(self, move: Move) -> Self:
        self.check_period()
        return self


class MatchingRight(_Right):
    key, label = "matchingRight", Phrase("Matching right", "حق مطابقة العروض")
    legs = _CLUB

    def phrase(self, move: Move) -> Phrase:
        right = Phrase("The right to match a later offer for him", "حق مطابقة أي عرض لاحق يُقدَّم له")
        return right + self.during


class RecallClause(_Right):
    key, label = "recallClause", Phrase("Recall clause", "بند الاستدعاء")
    legs, deal_types = _CLUB, _LOAN

    def phrase(self, move: Move) -> Phrase:
        return Phrase("The parent club may recall him", "يحق للنادي الأصلي استدعاؤه") + self.during


_PER = {
    PayPeriod.WEEK: Phrase(" a week", " أسبوعياً"),
    PayPeriod.MONTH: Phrase(" a month", " شهرياً"),
    PayPeriod.YEAR: Phrase(" a year", " سنوياً"),
}


@dataclass(frozen=True)
class Salary(Period, Line):
    key, label, legs = "salary", Phrase("Salary", "راتب"), _PERSONAL

    amount: Decimal
    per: PayPeriod
    net: bool = False

    def checked(self, move: Move) -> Self:
        self.check_period()
        paid = self._part_of(move)
        if paid.starts_on and paid.ends_on and paid.ends_on < paid.starts_on:
            raise invalid("This salary's dates lie outside the contract.", "startsOn")
        return self._with_amount(move)

    def _part_of(self, move: Move) -> Move:
        first = move.starts_on and max(move.starts_on, self.starts_on or date.min)
        last = move.ends_on and min(move.ends_on, self.ends_on or date.max)
        return Move(move.deal_type, move.currency, first, last)

    def worth(self, move: Move) -> Worth | None:
        return wages(self.amount, self.per, self._part_of(move))

    def scaled(self, factor: Fraction, move: Move) -> Self:
        return replace(self, amount=share(self.amount, factor, move.currency))

    def phrase(self, move: Move) -> Phrase:
        return (
            say("Salary of {sum}", "راتب قدره {sum}", sum=priced(self.amount, move))
            + _PER[self.per]
            + (Phrase(", net", "، صافٍ") if self.net else Phrase(", gross", "، إجمالي"))
            + self.during
        )


@dataclass(frozen=True)
class ReleaseClause(Period, Line):
    key, label = "releaseClause", Phrase("Release clause", "شرط جزائي")
    legs, deal_types, only_once = _PERSONAL, frozenset(DealType) - _LOAN, True

    amount: Decimal

    def checked(self, move: Move) -> Self:
        self.check_period()
        return self._with_amount(move)

    def phrase(self, move: Move) -> Phrase:
        return (
            self.label
            + say(" of {sum}", " بقيمة {sum}", sum=priced(self.amount, move))
            + self.during
        )


@dataclass(frozen=True)
class AgentFee(Line):
    key, label, legs = "agentFee", Phrase("Agent's fee", "أتعاب الوكيل"), _PERSONAL

    amount: Decimal
    paid_by: Side
    due_on: date | None = None

    def checked(self, move: Move) -> Self:
        _check_side(self.paid_by, Leg.PERSONAL, "paidBy")
        return self._with_amount(move)

    def worth(self, move: Move) -> Worth:
        return Worth(Weight.APART, self.amount)

    def phrase(self, move: Move) -> Phrase:
        return self.label + say(
            " of {payment}, paid by {side}",
            " بقيمة {payment}، ويدفعها {side}",
            payment=due(Payment(self.amount, self.due_on), move),
            side=SIDE_NAMES[self.paid_by],
        )


@dataclass(frozen=True)
class Other(Line):
    key, label = "other", Phrase("Other term", "بند آخر")

    description: str
    amount: Decimal | None = None

    def checked(self, move: Move) -> Self:
        required_text(self.description, "description")
        return self._with_amount(move)

    def worth(self, move: Move) -> Worth | None:
        return None if self.amount is None else Worth.paid([Payment(self.amount, move.starts_on)])

    def phrase(self, move: Move) -> Phrase:
        # The label comes first, so that its author's words cannot pass for another line.
        return (
            self.label
            + say(" of {sum}", " بقيمة {sum}", sum=priced(self.amount, move))
            + _in_words(self.description)
        )
