"""Bids side by side, and the exchange rates that put them in one currency."""

from tests.api.finance.figures import POUND, RATE, answer, euros, line, refusal, rows, sums
from tests.support.market import bid, fee, free

BIDS = f"""totalCount bids {{ offer {{ id }} rate {RATE}
    {sums("presentValue guaranteed contingent inKind maximum")} }}"""


async def compared(viewer, person, **options):
    found = await answer(viewer, "bidComparison", BIDS, professional_id=person, **options)
    assert found.total_count == len(found.bids)
    return found.bids


async def ranking(viewer, person, **options):
    return [
        (each.offer.id, each.present_value) for each in await compared(viewer, person, **options)
    ]


async def test_cash_now_beats_a_larger_sum_later_once_it_is_discounted(
    seller, buyer, rival, player
):
    now = await bid(buyer, player, fee(235, line("addOn", amount=5, trigger="A cap", times=2)))
    later = await bid(rival, player, fee(lines=[line("instalments", total=242, count=2)]))
    assert await ranking(seller, player) == [(later.id, "EUR 242.00"), (now.id, "EUR 235.00")]
    assert rows(await compared(seller, player, rate_percent="10")) == [
        ({"id": now.id}, None, *euros(235, 235, 10, 0, 245)),
        ({"id": later.id}, None, *euros(121 + 110, 242, 0, 0, 242)),
    ]
    for outsider in (buyer, player):
        assert await compared(outsider, player) == []


async def test_bids_in_two_currencies_meet_only_through_a_named_rate(
    admin, seller, buyer, rival, player
):
    euro, pound = (
        await bid(rival, player, fee(120)),
        await bid(buyer, player, fee(100, currency="GBP")),
    )
    assert await ranking(seller, player) == [(euro.id, "EUR 120.00"), (pound.id, None)]
    old, coming = POUND | {"rate": "1.1", "dated": "2026-12-01"}, POUND | {"dated": "2027-02-01"}
    await admin.exchange_rates_load(rates=[old, POUND, coming | {"rate": "2"}])
    mine = old | {"base": "EUR", "quote": "GBP", "rate": "0.5", "source": "Our hedge"}
    for options, offer, rate, worth in (
        ({}, pound, POUND, "EUR 125.00"),
        ({"on": "2027-01-07"}, pound, old, "EUR 110.00"),
        ({"on": "2026-11-30"}, pound, None, None),
        ({"currency": "gbp"}, euro, POUND, "GBP 96.00"),
        ({"rates": [mine]}, pound, mine, "EUR 200.00"),
        ({"currency": "USD"}, euro, None, None),
    ):
        bids = {each.offer.id: each for each in await compared(seller, player, **options)}
        assert (bids[offer.id].rate, bids[offer.id].guaranteed) == (rate, worth), options


async def test_a_clubs_bid_is_the_last_offer_that_it_sent_or_accepted(seller, buyer, rival, player):
    first, rivals = await bid(buyer, player, fee(10)), await bid(rival, player, fee(12))
    counter = (await seller.offer_counter(offer_id=first, terms=fee(20))).offer
    await rival.offer_revise(offer_id=rivals, terms=fee(99), draft=True)
    assert await ranking(seller, player) == [(rivals.id, "EUR 12.00"), (first.id, "EUR 10.00")]
    await buyer.offer_accept(offer_id=counter)
    await rival.offer_withdraw(offer_id=rivals)
    assert await ranking(seller, player) == [(counter.id, "EUR 20.00")]


async def test_he_and_his_agent_compare_personal_terms_and_his_club_does_not(
    market, seller, buyer, rival, leaver
):
    agent = await market.agent(leaver)
    long, short = (
        await bid(buyer, leaver, free()),
        await bid(rival, leaver, free(endsOn="2029-06-30")),
    )
    expected = [(long.id, "EUR 4000000.00"), (short.id, "EUR 2000000.00")]
    assert await ranking(leaver, leaver) == await ranking(agent, leaver) == expected
    assert await compared(seller, leaver) == await compared(market.admin, leaver) == []


async def test_a_bad_comparison_names_its_field(seller):
    for options, field in (
        ({"currency": "EURO"}, "currency"),
        ({"rate_percent": "-1"}, "ratePercent"),
        ({"on": "9999-01-01"}, "on"),
        ({"rates": [POUND | {"rate": "0"}]}, "rates.0.rate"),
    ):
        found = await refusal(seller, "bidComparison", professional_id="anyone", **options)
        assert found == ("INVALID", field)


async def test_an_admin_loads_rates_and_a_days_rate_is_replaced_either_way_round(admin, seller):
    dollar = POUND | {"base": "USD", "dated": "2027-01-09"}
    inverse = POUND | {"base": "EUR", "quote": "GBP", "rate": "0.81"}
    assert (await seller.refused.exchange_rates_load(rates=[POUND])).code == "FORBIDDEN"
    assert (await admin.refused.exchange_rates_load(rates=[POUND, inverse])).field == ["rates", "1"]
    assert (await admin.exchange_rates_load(rates=[POUND, dollar])).count == 2
    await admin.exchange_rates_load(rates=[inverse])
    found = await seller.query(f"""{{ all: exchangeRates {{ nodes {RATE} }}
        pounds: exchangeRates(currency: "gbp") {{ nodes {RATE} }} }}""")
    assert (found.all.nodes, found.pounds.nodes) == ([dollar, inverse], [inverse])


async def test_a_missing_rate_is_named_in_a_warning(seller, buyer, rival, player):
    await bid(buyer, player)
    await bid(rival, player, fee(currency="SAR"))
    warnings = "warnings { code message }"
    found = await seller.query(
        f"""query($id: ID!) {{ bidComparison(professionalId: $id, currency: "EUR") {{ {warnings} }}
            budget(currency: "EUR") {{ {warnings} }} }}""",
        id=player,
    )
    assert found.bid_comparison == found.budget
    (warning,) = found.budget.warnings
    assert (warning.code, "SAR and EUR" in warning.message) == ("EXCHANGE_RATE_MISSING", True)
