"""The club terms and the personal terms of the deals that are timed."""

from dataclasses import asdict, replace
from datetime import date, timedelta
from decimal import Decimal
from typing import Any

import orjson
from strawberry.utils.str_converters import to_camel_case

from app.domain import lines
from app.domain.limits import MAX_CONDITIONS, MAX_LINES, MAX_PAYMENTS, MAX_TEXT_LENGTH
from app.domain.payments import PayPeriod
from app.domain.terms import Terms
from app.domain.words import DealType, Side

_TRIGGERS = (
    "If he starts {n} league matches in one season, and the club finishes in the top half of the "
    "table; a match counts if he plays for 45 minutes or more, and friendlies do not count.",
    "إذا شارك أساسياً في {n} مباراة مع Northbridge خلال موسم واحد، وأنهى النادي الدوري في النصف "
    "الأعلى من الترتيب؛ وتُحتسب المباراة إذا لعب 45 دقيقة فأكثر، ولا تُحتسب المباريات الودية.",
)
# With the conditions, these nearly fill the 1 MB that a request may have.
MOST_LONG_TEXTS = 48


def _terms(starts_on: date, years: int, items: list[lines.Line], *conditions: str) -> Terms:
    ends_on = date(starts_on.year + years, 6, 30)
    return Terms(DealType.PERMANENT, "EUR", starts_on, ends_on, tuple(items), conditions)


def _euros(thousands: int) -> Decimal:
    return Decimal(1_000 * thousands)


def _add_on(n: int) -> lines.Line:
    return lines.AddOn(_euros(50 + n), _TRIGGERS[n % 2].format(n=10 + n), 1 + n % 3)


def small(starts_on: date) -> tuple[Terms, Terms]:
    club = [
        lines.FixedFee(_euros(12_000)),
        lines.Instalments(total=_euros(20_000), count=3),
        lines.AddOn(_euros(1_500), "50 league appearances", 2),
        lines.SellOn(Decimal("12.5"), lines.SellOnBasis.PROFIT, cap=_euros(8_000)),
    ]
    personal = [
        lines.Salary(_euros(2_400), PayPeriod.YEAR),
        lines.SigningBonus(_euros(750)),
        lines.ReleaseClause(_euros(90_000), starts_on=date(starts_on.year + 2, 7, 1)),
        lines.AgentFee(_euros(300), Side.ACQUIRING_CLUB),
    ]
    return _terms(starts_on, 4, club, "Subject to a medical"), _terms(starts_on, 4, personal)


def hundred_lines(starts_on: date) -> tuple[Terms, Terms]:
    """100 mixed lines on the club leg."""
    items: list[lines.Line] = []
    for n in range(MAX_LINES // 5):
        items += [
            lines.FixedFee(_euros(100 + n), starts_on + timedelta(days=30 * n)),
            lines.Instalments(total=_euros(1_000 + n), count=3 + n % 4, every_months=1 + n % 12),
            _add_on(n),
            lines.SellOn(Decimal(1), lines.SellOnBasis.FEE, _TRIGGERS[n % 2].format(n=n + 10)),
            lines.Other(_TRIGGERS[n % 2].format(n=n + 20), _euros(5 + n)),
        ]
    club, personal = small(starts_on)
    return replace(club, lines=tuple(items)), personal


def hundred_personal_lines(starts_on: date) -> Terms:
    """Salaries cost the most to value."""
    items: list[lines.Line] = []
    for n in range(MAX_LINES // 4):
        first = starts_on + timedelta(days=30 * n)
        items += [
            lines.Salary(_euros(1 + n), list(PayPeriod)[n % 3], starts_on=first),
            lines.SigningBonus(_euros(10 + n), first),
            _add_on(n),
            lines.AgentFee(_euros(1 + n), Side.PROFESSIONAL),
        ]
    return _terms(starts_on, 5, items)


def largest(starts_on: date, long_texts: int) -> tuple[Terms, Terms]:
    """Each leg has 100 lines: so many texts of the greatest length, and the longest schedules."""
    texts = [
        "".join(_TRIGGERS[k % 2].format(n=100 * n + k) for k in range(70))[:MAX_TEXT_LENGTH]
        for n in range(long_texts + MAX_CONDITIONS)
    ]
    wordy: list[lines.Line] = [lines.Other(text) for text in texts[:long_texts]]
    rest, conditions = range(MAX_LINES - long_texts), texts[long_texts:]
    instalments = [
        lines.Instalments(total=_euros(9_000), count=MAX_PAYMENTS, every_months=1 + n % 60)
        for n in rest
    ]
    salaries = [
        lines.Salary(_euros(9), PayPeriod.MONTH, starts_on=starts_on + timedelta(days=n))
        for n in rest
    ]
    return (
        _terms(starts_on, 30, [*wordy, *instalments], *conditions),
        _terms(starts_on, 30, [*wordy, *salaries], *conditions),
    )


def as_input(terms: Terms) -> Any:
    def fields(thing: Any) -> dict[str, Any]:
        return {to_camel_case(k): v for k, v in asdict(thing).items() if v is not None}

    written = fields(terms) | {"lines": [{line.key: fields(line)} for line in terms.lines]}
    return orjson.loads(orjson.dumps(written, default=str))
