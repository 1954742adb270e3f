"""Saved terms to start an offer from: a club's own, and the standard ones."""

from dataclasses import dataclass
from datetime import date
from decimal import Decimal
from uuid import UUID

from app.domain import lines
from app.domain.calendar import DAY, add_months, season_start
from app.domain.inputs import clean_name
from app.domain.language import Language, Phrase
from app.domain.payments import PayPeriod
from app.domain.refusals import invalid
from app.domain.terms import Terms
from app.domain.words import DealType, Leg

_MILLION = Decimal(1_000_000)


@dataclass(frozen=True, slots=True)
class Template:
    id: UUID
    name: str
    leg: Leg
    terms: Terms


def checked_template(id: UUID, name: str, leg: Leg, terms: Terms) -> Template:
    for index, line in enumerate(terms.lines):
        if isinstance(line, lines.PlayerExchange):
            raise invalid("A template names no player.", "terms", "lines", str(index), line.key)
    return Template(id, clean_name(name), leg, terms.checked(leg))


def standard_templates(today: date, language: Language) -> list[Template]:
    """Their sums are examples, and their dates follow from today."""
    next_season = add_months(season_start(today), 12)
    sale = lines.FixedFee(10 * _MILLION), lines.SellOn(Decimal(15), lines.SellOnBasis.PROFIT)
    loan = lines.LoanFee(_MILLION), lines.PurchaseClause(10 * _MILLION, lines.PurchaseKind.OPTION)
    pay = lines.Salary(_MILLION, PayPeriod.YEAR), lines.SigningBonus(_MILLION / 2)
    standard = (
        (
            Phrase("Sale with sell-on", "بيع مع نسبة من إعادة البيع"),
            Terms(DealType.PERMANENT, "EUR", lines=sale),
        ),
        (
            Phrase("Loan with option", "إعارة مع خيار الشراء"),
            Terms(DealType.LOAN, "EUR", today, next_season - DAY, loan),
        ),
        (
            Phrase("Pre-contract", "عقد مبدئي"),
            Terms(DealType.FREE, "EUR", next_season, add_months(next_season, 36) - DAY, pay),
        ),
    )
    return [
        checked_template(UUID(int=number), name.text(language), terms.likely_leg, terms)
        for number, (name, terms) in enumerate(standard, 101)
    ]
