"""Exchange rates, and bids side by side."""

from decimal import Decimal
from types import SimpleNamespace
from uuid import UUID

import pytest

from app.domain import lines
from app.domain.finance.comparison import Bid, compare
from app.domain.finance.exchange import Converter, checked_rates, pair_of
from app.domain.money import Money
from app.domain.words import Leg
from tests.domain.finance.samples import into, rate
from tests.domain.notation import day, eur, fee, refused, terms

TODAY = day("2027-01-10")


def offer(offered):
    return SimpleNamespace(terms=offered, leg=Leg.CLUB)


def test_a_rate_serves_both_ways_and_rounds_to_the_other_currencys_units():
    yen = rate("KWD", "JPY", "487.3")
    assert str(into("JPY", yen).convert(Money(Decimal("1.001"), "KWD"))) == "JPY 488"
    assert str(into("KWD", yen).convert(Money(Decimal(1_000), "JPY"))) == "KWD 2.052"
    assert into("EUR").convert(eur(7)) == eur(7)
    assert pair_of("KWD", "JPY") == pair_of("JPY", "KWD") == "JPYKWD"


def test_the_callers_latest_rate_goes_before_the_latest_on_file():
    old, older = rate(dated="2026-02-01"), rate("EUR", "GBP", dated="2026-01-01")
    assert Converter("EUR", [rate(), old]).rate_for("GBP") == rate()
    assert Converter("EUR", [rate()], [old, older]).rate_for("GBP") == old


def test_no_rate_is_derived_through_a_third_currency():
    dollar = rate("USD")
    converter = into("EUR", dollar, rate(), rate("JPY", "GBP"))
    assert list(map(converter.converts, ["EUR", "GBP", "JPY"])) == [True, True, False]
    assert converter.rates_for(["USD", "GBP", "EUR", "JPY", "GBP"]) == [rate(), dollar]


def test_rates_are_tidied_and_a_repeat_counts_once():
    others = [rate(figure="1e9", dated="2027-01-02"), rate("USD", figure="1e-9")]
    untidy = rate(" gbp", "eur", source=" a  bank")
    assert checked_rates([untidy, rate(), *others]) == [rate(), *others]


@pytest.mark.parametrize(
    ("bad", "field"),
    [
        (rate("POUND"), ".base"),
        (rate(quote="EURO"), ".quote"),
        (rate(quote="gbp"), ".quote"),
        (rate(figure="0.0000000009"), ".rate"),
        (rate(figure="1000000001"), ".rate"),
        (rate(source=" "), ".source"),
        (rate("EUR", "GBP", "0.8"), ""),
    ],
)
def test_a_bad_or_contradictory_rate_is_named(bad, field):
    with refused("INVALID", f"rates.1{field}"):
        checked_rates([rate(), bad])


def test_bids_rank_by_present_value_then_by_maximum_and_those_without_a_rate_come_last():
    later = terms("PERMANENT", lines.FixedFee(Decimal(1_050_000), day("2028-01-10")))
    sweetened = terms("PERMANENT", *fee(1).lines, lines.AddOn(Decimal(1), "A cap"))
    ranked = [fee(1, currency="GBP"), sweetened, fee(1), later, fee(0), fee(9, currency="USD")]
    offers = list(map(offer, ranked))
    bids = compare(reversed(offers), into("EUR", rate()), Decimal(10), TODAY)
    assert [bid.offer for bid in bids] == offers
    assert (bids[3].present_value, bids[3].guaranteed) == (eur("954545.45"), eur(1_050_000))
    assert (bids[1].rate, bids[-1]) == (None, Bid(offers[-1]))


def test_a_converted_bids_maximum_is_the_sum_of_its_parts():
    parts = (
        lines.FixedFee(Decimal("0.02")),
        lines.AddOn(Decimal("0.06"), "A cap"),
        lines.PlayerExchange(UUID(int=1), Decimal("0.10")),
    )
    sent = offer(terms("PERMANENT", *parts, currency="GBP"))
    assert compare([sent], into("EUR", rate()), Decimal(), TODAY) == [
        Bid(sent, rate(), *map(eur, ["0.03", "0.03", "0.08", "0.13", "0.24"]))
    ]
