"""What a set of terms is worth, and how two sets differ."""

from dataclasses import dataclass
from datetime import date
from itertools import zip_longest

from app.domain.lines import LINE_KINDS, Line
from app.domain.money import Money, total
from app.domain.payments import Weight
from app.domain.terms import Terms
from app.domain.words import Leg, Side


@dataclass(frozen=True, slots=True)
class ScheduledPayment:
    due_on: date | None
    amount: Money
    payer: Side
    payee: Side


@dataclass(frozen=True, slots=True)
class Valuation:
    terms: Terms
    guaranteed: Money
    contingent: Money
    in_kind: Money
    maximum: Money
    not_valued: list[Line]
    schedule: list[ScheduledPayment]


def value(terms: Terms, leg: Leg) -> Valuation:
    worths = [line.worth(terms) for line in terms.lines]
    valued = [worth for worth in worths if worth]

    def sum_of(*weights: Weight) -> Money:
        amounts = [worth.amount for worth in valued if worth.weight in weights]
        return Money(total(amounts, terms.currency), terms.currency)

    payments = [payment for worth in valued for payment in worth.payments]
    return Valuation(
        terms=terms,
        guaranteed=sum_of(Weight.GUARANTEED),
        contingent=sum_of(Weight.CONTINGENT),
        in_kind=sum_of(Weight.IN_KIND),
        maximum=sum_of(*Weight),
        not_valued=[line for line, worth in zip(terms.lines, worths, strict=True) if not worth],
        schedule=[
            ScheduledPayment(payment.due_on, Money(payment.amount, terms.currency), *leg.sides)
            for payment in sorted(payments, key=lambda payment: payment.due_on or date.min)
        ],
    )


@dataclass(frozen=True, slots=True)
class Change:
    field: str
    before: str | None
    after: str | None


def changes(before: Terms, after: Terms) -> list[Change]:
    pairs = {
        "dealType": (before.deal_type, after.deal_type),
        "currency": (before.currency, after.currency),
        "startsOn": (before.starts_on, after.starts_on),
        "endsOn": (before.ends_on, after.ends_on),
    }
    found = [
        Change(field, str(old) if old else None, str(new) if new else None)
        for field, (old, new) in pairs.items()
        if old != new
    ]
    for key, kind in LINE_KINDS.items():
        dropped, added = before.lines_of(kind), []
        for line in after.lines_of(kind):
            if line in dropped:
                dropped.remove(line)
            else:
                added.append(line)
        found += [
            Change(key, old.summary(before) if old else None, new.summary(after) if new else None)
            for old, new in zip_longest(dropped, added)
        ]
    found += [Change("conditions", c, None) for c in before.conditions if c not in after.conditions]
    found += [Change("conditions", None, c) for c in after.conditions if c not in before.conditions]
    return found
