"""A club's fees and wages by season. A row holds fees in and out, then wages in and out."""

from decimal import Decimal
from random import Random

import pytest

from app.domain.finance.flows import MOST_STORED
from tests.api.finance.figures import POUND, RATE, answer, line, refusal, rows, sums
from tests.support.market import (
    accept_both_legs,
    agree,
    agree_alone,
    bid,
    consent_to,
    eur,
    fee,
    loan,
    register,
    wages,
)

LINES = f"lines {{ season stage {sums('feesIn feesOut wagesIn wagesOut')} }} rates {RATE}"
# From 10 January to 30 June are 172 days, and a year's pay of 365 is 1 a day.
TWO_SEASONS = wages(365, endsOn="2028-06-30")


async def budget(club, **options):
    def row(season, stage, *amounts):
        figures = (f"{Decimal(each[4:]).normalize():f}" for each in amounts)
        return " ".join([season, stage, amounts[0][:3], *figures])

    return [row(*each) for each in rows((await answer(club, "budget", LINES, **options)).lines)]


@pytest.fixture
async def player(market, seller):
    """On file at 730 a year, until June 2028."""
    return await market.person("Iker Solana", seller, "2028-06-30", {"yearlySalary": eur(730)})


ON_FILE = ["2026/27 REGISTERED EUR 0 0 0 730", "2027/28 REGISTERED EUR 0 0 0 730"]


async def test_a_transfer_goes_from_offered_to_agreed_to_registered(
    market, clock, seller, buyer, player
):
    await market.window()
    assert (await budget(seller), await budget(buyer)) == (ON_FILE, [])
    halves = fee(
        lines=[line("instalments", total=100, count=2), line("addOn", amount=7, trigger="x")]
    )
    personal = await accept_both_legs(seller, buyer, player, halves, TWO_SEASONS)

    def bought(stage):
        return [f"2026/27 {stage} EUR 0 50 0 172", f"2027/28 {stage} EUR 0 50 0 365"]

    assert await budget(buyer) == bought("OFFERED")
    await player.consent_give(**consent_to(personal))
    assert await budget(buyer) == bought("AGREED")
    assert (await budget(seller))[:2] == ["2026/27 AGREED EUR 50 0 0 0", ON_FILE[0]]
    await register(buyer, player, personal.deal)
    assert await budget(buyer) == bought("REGISTERED")
    # The seller paid him for the 193 days from 1 July to 9 January.
    sold = ["2026/27 REGISTERED EUR 50 0 0 386", "2027/28 REGISTERED EUR 50 0 0 0"]
    assert await budget(seller) == sold
    clock.set("2027-08-01T12:00Z")
    assert (await budget(buyer), await budget(seller)) == (bought("REGISTERED")[1:], sold[1:])


async def test_a_sale_cuts_short_the_contract_that_a_purchase_began(
    market, clock, seller, buyer, rival, player
):
    await market.window()
    await market.window(country="IT")
    await register(buyer, player, await agree(seller, buyer, player, fee(100), TWO_SEASONS))
    clock.advance(days=10)
    # The purchase is settled, so the sale's commands do not load it.
    await market.settle()
    onward = await agree(buyer, rival, player, fee(130), wages(startsOn="2027-01-20"))
    await register(rival, player, onward)
    assert await budget(buyer) == ["2026/27 REGISTERED EUR 130 100 0 10"]
    await market.admin.registration_void(deal_id=onward, reason="Filed in error")
    assert await budget(buyer) == [
        "2026/27 REGISTERED EUR 0 100 0 172",
        "2027/28 REGISTERED EUR 0 0 0 365",
    ]


async def test_the_largest_bid_that_is_still_open_counts(market, clock, seller, buyer, rival):
    person = await market.record("Unpaid", seller)
    await bid(buyer, person, fee(10))
    high = await bid(rival, person, fee(12))
    await rival.offer_revise(offer_id=high, terms=fee(99), draft=True)
    assert await budget(seller) == ["2026/27 OFFERED EUR 12 0 0 0"]
    await seller.offer_reject(offer_id=high, reason="No")
    assert (await budget(seller), await budget(rival)) == (["2026/27 OFFERED EUR 10 0 0 0"], [])
    clock.advance(days=8)
    assert await budget(seller) == []


async def test_an_accepted_fee_still_counts_when_the_personal_terms_expire(
    clock, seller, buyer, player
):
    offer = await bid(buyer, player, fee(100))
    await seller.offer_accept(offer_id=offer)
    await buyer.offer_send(deal_id=offer.deal, leg="PERSONAL", terms=TWO_SEASONS)
    assert await budget(buyer) == [
        "2026/27 OFFERED EUR 0 100 0 172",
        "2027/28 OFFERED EUR 0 0 0 365",
    ]
    clock.advance(days=8)
    assert await budget(buyer) == ["2026/27 OFFERED EUR 0 100 0 0"]


@pytest.mark.parametrize("count", [MOST_STORED, MOST_STORED + 1, 120])
async def test_a_long_schedule_of_large_sums_counts_beside_a_short_one(
    market, seller, buyer, rival, count
):
    rng, person = Random(count), await market.record("Unpaid", seller)
    amounts = [Decimal(rng.randrange(10**18, 10**19)).scaleb(-4) for _ in range(count)]
    payments = [{"amount": str(each), "dueOn": "2027-03-01"} for each in amounts]
    await bid(buyer, person, fee(lines=[line("instalments", payments=payments)], currency="CLF"))
    await bid(rival, person, fee(5, currency="CLF"))
    assert await budget(seller) == [f"2026/27 OFFERED CLF {sum(amounts).normalize():f} 0 0 0"]


async def lend(market, seller, buyer, player, *lines):
    await market.window()
    half = line("wageShare", percent=50, yearly_wage=730)
    club = loan(line("loanFee", amount=5), half, *lines)
    return await register(buyer, player, await agree(seller, buyer, player, club, loan()))


async def test_a_borrowers_share_of_wages_runs_until_he_is_recalled(
    market, clock, seller, buyer, player
):
    deal = await lend(market, seller, buyer, player, line("recallClause"))
    assert await budget(seller) == ["2026/27 REGISTERED EUR 5 0 172 730", ON_FILE[1]]
    assert await budget(buyer) == ["2026/27 REGISTERED EUR 0 5 0 172"]
    clock.advance(days=20)
    await seller.loan_end(deal_id=deal)
    assert await budget(seller) == ["2026/27 REGISTERED EUR 5 0 20 730", ON_FILE[1]]
    assert await budget(buyer) == ["2026/27 REGISTERED EUR 0 5 0 20"]


async def test_an_obligation_to_buy_counts_once(market, seller, buyer, player):
    obligation = line("purchaseClause", amount=300, kind="OBLIGATION")
    deal = await lend(market, seller, buyer, player, obligation)
    await buyer.purchase_clause_exercise(deal_id=deal)
    assert await budget(buyer) == ["2026/27 REGISTERED EUR 0 305 0 172"]
    assert await budget(seller) == ["2026/27 REGISTERED EUR 305 0 172 730", ON_FILE[1]]


async def test_a_registered_renewal_replaces_the_old_wages(seller, player):
    terms = wages(900, dealType="RENEWAL", startsOn="2027-07-01", endsOn="2028-06-30")
    await register(seller, player, await agree_alone(seller, player, terms))
    assert await budget(seller) == [ON_FILE[0], "2027/28 REGISTERED EUR 0 0 0 900"]


async def test_each_currency_keeps_its_line_until_a_rate_converts_it(admin, seller, buyer, player):
    await bid(buyer, player, fee(100, currency="GBP"))
    apart = ["2026/27 OFFERED GBP 100 0 0 0", *ON_FILE]
    assert await budget(seller) == await budget(seller, currency="EUR") == apart
    assert (await budget(seller, currency="GBP", rates=[POUND]))[1].endswith("GBP 0 0 0 584")
    await admin.exchange_rates_load(rates=[POUND])
    assert await budget(seller, currency="EUR") == ["2026/27 OFFERED EUR 125 0 0 0", *ON_FILE]
    assert (await answer(seller, "budget", LINES, currency="EUR")).rates == [POUND]
    assert await refusal(seller, "budget", currency="EURO") == ("INVALID", "currency")


async def test_a_budget_is_for_the_seats_that_read_pay(market, admin, seller, player):
    assert await budget(await market.staff(seller, "NEGOTIATOR")) == ON_FILE
    sporting = await market.staff(seller, "NEGOTIATOR", "SPORTING")
    for other in (sporting, await market.staff(seller, "SCOUT"), player, admin):
        assert await refusal(other, "budget") == ("FORBIDDEN", "")
