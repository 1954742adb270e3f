"""Lines in words, and what changed between two offers."""

from dataclasses import astuple, fields
from decimal import Decimal
from itertools import product
from uuid import UUID

import pytest

from app.domain import lines
from app.domain.differences import changes
from app.domain.language import Language
from app.domain.lines import LINE_KINDS, Price, PurchaseKind, SellOnBasis
from app.domain.payments import Payment, PayPeriod
from app.domain.terms import Solidarity, Terms
from app.domain.words import DealType, Leg, Side
from tests.domain.notation import day, refused, terms

ONE, TWO = Decimal("1.00"), Decimal("2.00")
MAY, JUNE = day("2027-05-01"), day("2027-06-01")
SUMS, DAYS = [ONE, TWO], [None, MAY, JUNE]
# The last two are written to pass for another line.
WORDS = ["A flat", "A flat: EUR 1.00", "Fixed fee of EUR 1.00, due on the start date"]
CHOICES = {
    **dict.fromkeys(["amount", "value", "percent"], SUMS),
    **dict.fromkeys(["threshold", "cap", "yearly_wage"], (None, Decimal("0.00"), ONE)),
    **dict.fromkeys(["due_on", "starts_on", "ends_on", "exercise_by"], DAYS),
    **dict.fromkeys(["trigger", "description", "condition"], WORDS),
    "professional_id": [UUID(int=1)],
    "times": [1, 2, 3],
    "basis": SellOnBasis,
    "holder": Leg.CLUB.sides,
    "paid_by": Leg.PERSONAL.sides,
    "kind": PurchaseKind,
    "per": PayPeriod,
    "net": [False, True],
    "prices": [
        *((Price(a, starts_on=b, ends_on=c),) for a, b, c in product(SUMS, DAYS, DAYS)),
        *((Price(ONE, ends_on=MAY), Price(each, starts_on=JUNE)) for each in SUMS),
    ],
}


def every_line():
    for kind in set(LINE_KINDS.values()) - {lines.Instalments}:
        names = [field.name for field in fields(kind)]
        for values in product(*(CHOICES[name] for name in names)):
            yield kind(**dict(zip(names, values, strict=True)))
    yield from map(lines.Other, WORDS)
    yield from (lines.Instalments(None, *even) for even in product(SUMS, [1, 2], [6, 12]))
    payments = [Payment(*each) for each in product(SUMS, DAYS)]
    for count in (1, 2):
        yield from map(lines.Instalments, product(payments, repeat=count))


def changed(before, after, *language):
    found = changes(terms("PERMANENT", *before), terms("PERMANENT", *after), *language)
    return list(map(astuple, found))


def exchange(number, value):
    return lines.PlayerExchange(UUID(int=number), Decimal(value))


def valued_at(value):
    return f"A player in exchange, valued at EUR {value}"


def test_two_lines_that_differ_never_read_alike():
    phrases = [line.phrase(terms("PERMANENT")) for line in every_line()]
    assert len(phrases) > 500
    for language in Language:
        assert len({phrase.text(language) for phrase in phrases}) == len(phrases)


@pytest.mark.parametrize(
    ("line", "summary"),
    [
        (
            lines.BuyBack((Price(ONE, ends_on=MAY), Price(TWO, starts_on=JUNE))),
            "Buy-back at EUR 1.00 until 2027-05-01; at EUR 2.00 from 2027-06-01",
        ),
        (
            lines.AgentFee(ONE, Side.ACQUIRING_CLUB, MAY),
            "Agent's fee of EUR 1.00, due on 2027-05-01, paid by the acquiring club",
        ),
        (lines.Salary(ONE, PayPeriod.MONTH), "Salary of EUR 1.00 a month, gross"),
        (lines.Salary(ONE, PayPeriod.YEAR, True), "Salary of EUR 1.00 a year, net"),
        (lines.Other("A flat", ONE), "Other term of EUR 1.00: A flat"),
        (lines.MatchingRight(), "The right to match a later offer for him"),
        (lines.WageShare(ONE), "The borrower pays 1.00% of his wage"),
        (
            lines.Instalments(None, TWO, 2),
            "EUR 2.00 in 2 instalments, every 12 months from the start date",
        ),
        (
            lines.SellOn(ONE, SellOnBasis.FEE, threshold=ONE, cap=TWO),
            "Sell-on of 1.00% of the fee above EUR 1.00, up to EUR 2.00, held by the owning club"
            " (recorded only; Mercato neither calculates nor executes it)",
        ),
    ],
)
def test_a_line_reads_as_a_sentence(line, summary):
    assert line.summary(terms("PERMANENT")) == summary


def test_a_different_player_in_exchange_is_a_change_even_at_the_same_value():
    swap = [exchange(1, 60)], [exchange(2, 60)]
    assert changed(*swap) == [
        ("playerExchange", valued_at(60), f"{valued_at(60)} (another player)")
    ]
    assert changed(*swap, Language.ARABIC)[0][2].endswith("(لاعب آخر)")


def test_each_exchanged_player_is_compared_with_himself():
    assert changed([exchange(1, 60), exchange(2, 10)], [exchange(2, 60), exchange(1, 10)]) == [
        ("playerExchange", valued_at(60), valued_at(10)),
        ("playerExchange", valued_at(10), valued_at(60)),
    ]


def test_reordering_lines_or_spelling_out_a_default_changes_nothing():
    fees = [lines.FixedFee(ONE), lines.FixedFee(TWO)]
    yearly, spelt = (lines.Instalments(None, TWO, 2, months) for months in (None, 12))
    assert changed([*fees, yearly], [spelt, *reversed(fees)]) == []


def test_moving_solidarity_on_top_is_a_change_that_only_clubs_can_make():
    on_top = Terms(DealType.PERMANENT, "EUR", solidarity=Solidarity.ON_TOP)
    (change,) = changes(terms("PERMANENT"), on_top.checked(Leg.CLUB))
    assert astuple(change) == ("solidarity", "INCLUDED", "ON_TOP")
    with refused("INVALID", "terms.solidarity"):
        on_top.checked(Leg.PERSONAL)


def test_a_buy_back_has_one_exact_price_on_any_day():
    def checked(*prices):
        return terms("PERMANENT", lines.BuyBack(prices)).checked(Leg.CLUB).lines[0].prices

    late, early = Price(Decimal(2), starts_on=JUNE), Price(ONE, ends_on=day("2027-05-31"))
    assert [str(price.amount) for price in checked(late, early)] == ["2.00", "1.00"]
    for prices, field in (
        ((), ""),
        ((late, Price(ONE, ends_on=JUNE)), ""),
        ((early, early), ""),
        ((late, late), ""),
        ((early, Price(Decimal("0.001"), starts_on=JUNE)), ".1.amount"),
        ((Price(ONE, starts_on=JUNE, ends_on=MAY),), ".0.endsOn"),
    ):
        with refused("INVALID", f"terms.lines.0.buyBack.prices{field}"):
            checked(*prices)


@pytest.mark.parametrize(
    ("line", "leg", "field"),
    [
        (lines.SellOn(ONE, SellOnBasis.FEE, holder=Side.PROFESSIONAL), Leg.CLUB, "holder"),
        (lines.SellOn(ONE, SellOnBasis.FEE, threshold=-ONE), Leg.CLUB, "threshold"),
        (lines.SellOn(ONE, SellOnBasis.FEE, cap=-ONE), Leg.CLUB, "cap"),
        (lines.MatchingRight(starts_on=JUNE, ends_on=MAY), Leg.CLUB, "endsOn"),
        (lines.Salary(ONE, PayPeriod.YEAR, starts_on=JUNE, ends_on=MAY), Leg.PERSONAL, "endsOn"),
        (lines.AgentFee(ONE, Side.OWNING_CLUB), Leg.PERSONAL, "paidBy"),
    ],
)
def test_a_line_that_makes_no_sense_names_its_field(line, leg, field):
    with refused("INVALID", f"terms.lines.0.{line.key}.{field}"):
        terms("PERMANENT", line).checked(leg)


@pytest.mark.parametrize(
    ("months", "said"),
    [(1, "كل شهر "), (2, "كل شهرين "), (3, " أشهر "), (10, " أشهر "), (11, " شهراً ")],
)
def test_an_arabic_count_takes_its_own_form_of_the_noun(months, said):
    line = lines.Instalments(None, Decimal(10), 2, months)
    assert said in line.summary(terms("PERMANENT"), Language.ARABIC)
