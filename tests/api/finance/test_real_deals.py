"""The shapes of deals that the press has reported."""

from tests.api.finance.figures import (
    MONEY,
    answer,
    broken,
    euros,
    flat,
    line,
    part,
    rows,
    spell,
    sums,
)
from tests.support.market import agree_alone, bid, eur, fee, free, loan

M = 1_000_000
VALUE = f"""valuation {{ {sums("guaranteed contingent inKind maximum")}
    notValued {{ __typename }} schedule {{ dueOn amount {MONEY} }} }}"""


def add_ons(amount):
    return line("addOn", amount=amount, trigger="Trophies and appearances")


async def value(club, offer):
    return flat(await club.offer(offer, VALUE)).valuation


def totals(worth):
    return worth.guaranteed, worth.contingent, worth.in_kind, worth.maximum


async def test_a_fee_and_add_ons(seller, buyer, player):
    worth = await value(seller, await bid(buyer, player, fee(75 * M, add_ons(25 * M))))
    assert totals(worth) == euros(75 * M, 25 * M, 0, 100 * M)


async def test_a_large_fee_is_exact_in_every_field(seller, buyer, player):
    offer = await bid(buyer, player, fee(222 * M, startsOn="2027-08-03"))
    fields = f"""terms {{ lines {{ value {MONEY} }} }} netStatement {{ {sums("gross net")} }}
        solidarity {{ {sums("fee buyerPays")} }} valuation {{ {sums("guaranteed maximum")}
        presentValue(ratePercent: "8", on: "2027-08-03") {MONEY}
        schedule {{ amount {MONEY} }} seasons {{ amount {MONEY} }} }}"""
    assert str(flat(await seller.offer(offer, fields))).count("'EUR 222000000.00'") == 10


async def test_five_equal_yearly_instalments(seller, buyer, player):
    fifths = [line("instalments", total="72900000", count=5)]
    offer = await bid(buyer, player, fee(lines=fifths, currency="GBP", startsOn="2027-07-01"))
    worth = await value(seller, offer)
    assert rows(worth.schedule) == [(f"{y}-07-01", "GBP 14580000.00") for y in range(2027, 2032)]
    assert worth.guaranteed == "GBP 72900000.00"


async def test_three_payments_and_a_buy_back(seller, buyer, player):
    prices = [
        {"amount": millions * M, "startsOn": f"{year}-07-01", "endsOn": f"{year + 1}-06-30"}
        for year, millions in ((2028, 20), (2029, 25), (2030, 30))
    ]
    lines = [line("instalments", total=20 * M, count=3), line("buyBack", prices=prices)]
    worth = await value(seller, await bid(buyer, player, fee(lines=lines)))
    thirds = ["EUR 6666666.67", "EUR 6666666.67", "EUR 6666666.66"]
    assert [payment.amount for payment in worth.schedule] == thirds
    assert (worth.maximum, rows(worth.not_valued)) == ("EUR 20000000.00", [("BuyBackLine",)])


async def test_a_two_year_loan_warns_only_between_countries(market, seller, buyer, player):
    terms = loan(
        line("loanFee", amount=3 * M),
        line("loanFee", amount=7 * M, due_on="2028-07-01"),
        line("purchaseClause", amount=40 * M, kind="CONDITIONAL_OBLIGATION", condition="Top four"),
        add_ons(10 * M),
        startsOn="2027-07-01",
        endsOn="2029-06-30",
    )
    for borrower, rules in ((buyer, ["LOAN_LENGTH"]), (await market.club("Sierra", "ES"), [])):
        sent = await borrower.deal_open(professional_id=player, terms=terms)
        assert broken(sent.warnings) == rules
        assert totals(await value(seller, sent.offer)) == euros(10 * M, 50 * M, 0, 60 * M)


async def test_a_loan_with_an_option(seller, buyer, player):
    terms = loan(
        line("loanFee", amount="8500000"),
        line("wageShare", percent="100"),
        line("purchaseClause", amount=120 * M, kind="OPTION"),
    )
    worth = await value(seller, await bid(buyer, player, terms))
    assert totals(worth) == euros(8_500_000, 120 * M, 0, 128_500_000)
    assert rows(worth.not_valued) == [("WageShareLine",)]


async def test_a_part_exchange(market, seller, buyer, player):
    makeweight = await market.record("Makeweight", buyer)
    swap = line("playerExchange", professional_id=makeweight.id, value=60 * M)
    worth = await value(seller, await bid(buyer, player, fee(12 * M, swap, add_ons(10 * M))))
    assert totals(worth) == euros(12 * M, 10 * M, 60 * M, 82 * M)


async def test_a_pre_contract_has_no_club_leg_and_no_fee(clock, buyer, leaver):
    clock.set("2027-02-15T12:00Z")
    with_fee = free(lines=[*free()["lines"], *fee()["lines"]])
    refused = await buyer.refused.deal_open(professional_id=leaver, terms=with_fee)
    assert (refused.code, refused.field[2:]) == ("LINE_NOT_ALLOWED", ["1", "fixedFee"])
    deal = await agree_alone(buyer, leaver, free())
    assert (deal.stage, deal.club_leg) == ("AGREED", None)


async def test_what_a_seller_nets_after_chained_or_fixed_deductions(seller):
    chained = [part("Solidarity", "3.78"), part("Agents", "6.56"), part("Former club", "25")]
    fixed = [{"label": "Owed", "amount": eur(each)} for each in (12_750_000, 2_400_000)]
    for gross, deductions, net in ((121, chained, "81591480.96"), (60, fixed, "44850000.00")):
        selection, terms = f"netStatement {{ net {MONEY} }}", fee(gross * M)
        found = await answer(seller, "valuation", selection, terms=terms, deductions=deductions)
        assert found.net_statement.net == f"EUR {net}"


async def test_solidarity_by_whole_years_and_by_days(market, seller, buyer):
    # Born in 2000. The first half of 2016 has 182 of its 366 days.
    for price, trained, share in (
        (10 * M, spell("2014-01-01", "2017-12-31"), 150_000),
        (4 * M, spell("2015-01-01", "2016-06-30"), 10_000 + 20_000 * 182 / 366),
    ):
        offer = await bid(
            buyer, await market.record("Graduate", seller, training=[trained]), fee(price)
        )
        found = flat(await seller.offer(offer, f"solidarity {{ {sums('total most')} }}"))
        assert rows([found.solidarity]) == [euros(share, price / 20)]
