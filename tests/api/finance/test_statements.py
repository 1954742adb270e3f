"""What one side works out from a deal: its net, its yearly cost and solidarity."""

from tests.api.finance.figures import (
    FOUR_SEASONS,
    MONEY,
    POUND,
    RATE,
    answer,
    euros,
    flat,
    line,
    part,
    rows,
    spell,
    sums,
)
from tests.support.market import accept_both_legs, bid, eur, fee, personal_offer, wages

COST = f"{{ season {sums('fee pay total')} }}"
SOLIDARITY = f"""solidarity {{ basis {sums("total buyerPays sellerKeeps")}
    shares {{ spell {{ clubName club {{ id }} }} amount {MONEY} }} }}"""


async def net(viewer, offer, of="GUARANTEED"):
    return flat(
        await viewer.offer(offer, f"netStatement(of: {of}) {{ net {MONEY} }}")
    ).net_statement.net


async def test_a_sides_deductions_follow_the_bargaining(seller, buyer, player):
    offer = await bid(buyer, player, fee(200, line("addOn", amount=100, trigger="A cap")))
    owed = {"label": "Former club", "amount": eur(50)}
    deductions = [owed, part("Solidarity", "5", "GROSS"), part("Agents", "10")]
    await seller.deductions_set(deal_id=offer.deal, leg="CLUB", deductions=deductions)
    steps = f"netStatement {{ steps {{ {sums('amount remainder')} }} }}"
    found = (await seller.offer(offer, steps)).net_statement.steps
    assert rows(found) == [euros(50, 150), euros(10, 140), euros(14, 126)]
    assert await net(seller, offer, "MAXIMUM") == "EUR 211.50"
    offer = (await buyer.offer_revise(offer_id=offer, terms=fee(200, currency="GBP"))).offer
    assert await net(seller, offer) is None
    await seller.deductions_set(deal_id=offer.deal, leg="CLUB", deductions=[])
    assert await net(seller, offer) == "GBP 200.00"


async def test_deductions_are_known_to_one_side_only(
    market, admin, seller, buyer, rival, player, agent
):
    personal = await accept_both_legs(seller, buyer, player, fee(100), wages(25, **FOUR_SEASONS))
    deal, sporting = personal.deal, await market.staff(buyer, "NEGOTIATOR", "SPORTING")
    club_offer = (await buyer.deal(deal)).club_leg.latest_offer
    await buyer.leg_refer(deal_id=deal, leg="CLUB")
    before = await buyer.told(), await buyer.deal(deal, "updatedAt")
    await seller.deductions_set(deal_id=deal, leg="CLUB", deductions=[part("Agents", "10")])
    await agent.deductions_set(deal_id=deal, leg="PERSONAL", deductions=[part("Tax", "45")])
    assert (await buyer.told(), await buyer.deal(deal, "updatedAt")) == before
    await buyer.deductions_set(deal_id=deal, leg="PERSONAL", deductions=[part("Grant", "1")])
    legs = "clubLeg { deductions { label } } personalLeg { deductions { label } }"
    for viewer, labels in (
        (seller, ["Agents"]),
        (player, ["Tax"]),
        (agent, ["Tax"]),
        (buyer, ["Grant"]),
        (sporting, []),
        (admin, []),
    ):
        seen = (await viewer.deal(deal, legs)).values()
        assert [each.label for leg in seen for each in leg.deductions] == labels
    assert [await net(each, club_offer) for each in (seller, buyer, admin)] == [
        *euros(90, 100, 100)
    ]
    assert [await net(each, personal) for each in (player, buyer)] == [*euros(55, 99)]
    for viewer, leg, code in (
        (seller, "PERSONAL", "FORBIDDEN"),
        (player, "CLUB", "FORBIDDEN"),
        (sporting, "PERSONAL", "FORBIDDEN"),
        (admin, "CLUB", "FORBIDDEN"),
        (rival, "CLUB", "NOT_FOUND"),
    ):
        assert (
            await viewer.refused.deductions_set(deal_id=deal, leg=leg, deductions=[])
        ).code == code
    bad = await seller.refused.deductions_set(
        deal_id=deal, leg="CLUB", deductions=[part("X", "101")]
    )
    assert bad.field == ["deductions", "0", "percent"]


async def yearly_cost(viewer, deal, arguments=""):
    fields = f"perYear {COST} seasons {COST} payIsNet rates {RATE}"
    return flat(await viewer.deal(deal, f"yearlyCost{arguments} {{ {fields} }}")).yearly_cost


async def test_the_buyer_alone_sees_the_fee_spread_over_five_years_plus_pay(
    market, seller, buyer, player
):
    offer = await bid(buyer, player, fee(100))
    assert await yearly_cost(buyer, offer.deal) is None
    await seller.offer_accept(offer_id=offer)
    bonus = line("signingBonus", amount=6)
    await personal_offer(
        buyer, offer.deal, wages(9, bonus, startsOn="2027-07-01", endsOn="2033-06-30")
    )
    cost = await yearly_cost(buyer, offer.deal)
    assert rows([cost.per_year, *cost.seasons]) == [
        (None, *euros(20, 10, 30)),
        ("2027/28", *euros(20, 15, 35)),
        *((f"20{year}/{year + 1}", *euros(20, 9, 29)) for year in range(28, 32)),
        ("2032/33", *euros(0, 9, 9)),
    ]
    for other in (
        seller,
        player,
        market.admin,
        await market.staff(buyer, "NEGOTIATOR", "SPORTING"),
    ):
        assert await yearly_cost(other, offer.deal) is None


async def test_a_yearly_cost_in_two_currencies_names_its_rate(admin, seller, buyer, player):
    pay = wages(
        lines=[line("salary", amount=8, per="YEAR", net=True)], currency="GBP", **FOUR_SEASONS
    )
    deal = (await accept_both_legs(seller, buyer, player, fee(100), pay)).deal
    assert await yearly_cost(buyer, deal) is None
    given = '(currency: "EUR", rates: {base: "GBP", quote: "EUR", rate: "2", dated: "2027-01-01"})'
    assert (await yearly_cost(buyer, deal, given)).per_year.total == "EUR 41.00"
    await admin.exchange_rates_load(rates=[POUND])
    cost = await yearly_cost(buyer, deal)
    assert (cost.per_year.total, cost.rates, cost.pay_is_net) == ("GBP 28.00", [POUND], True)


async def test_solidarity_is_shared_out_of_the_fee_or_on_top_of_it(market, admin, seller, buyer):
    spells = [
        spell("2016-01-01", "2017-12-31", "Puerto", clubId=seller.id),
        spell("2012-01-01", "2013-12-31"),
    ]
    person = await market.record("Graduate", seller)
    await seller.professional_update(professional_id=person, changes={"training": spells})

    async def estimate(terms, club=buyer):
        setting = {"professional_id": person.id, "acquiring_club_id": club.id}
        return (await answer(seller, "valuation", SOLIDARITY, terms=terms, **setting)).solidarity

    found = await estimate(fee(1_000))
    assert rows(found.pop("shares")) == [
        ({"clubName": "Academy", "club": None}, "EUR 5.00"),
        ({"clubName": "Puerto", "club": {"id": seller.id}}, "EUR 10.00"),
    ]
    assert rows([found]) == [("INCLUDED", *euros(15, 1_000, 985))]
    on_top = await estimate(fee(1_000, solidarity="ON_TOP"))
    assert (on_top.buyer_pays, on_top.seller_keeps) == euros(1_015, 1_000)
    assert (
        await estimate(wages()) is await estimate(fee(), await market.shadow_club("Sierra")) is None
    )
    await admin.regulation_set(rule="SOLIDARITY", figures=[{"name": "laterPercent", "value": "1"}])
    assert (await estimate(fee(1_000))).total == "EUR 25.00"
    await admin.regulation_set(rule="SOLIDARITY", enabled=False)
    assert await estimate(fee()) is None
    twice = await seller.refused.professional_update(
        professional_id=person, changes={"training": spells * 2}
    )
    assert twice.field == ["changes", "training"]


async def test_solidarity_tells_nothing_of_a_hidden_profile(market, seller, buyer):
    person = await market.record("Graduate", seller, training=[spell("2012-01-01", "2013-12-31")])
    offer = await bid(buyer, person, fee(1_000))
    await seller.visibility_set(data_type="PROFILE", audience="NOBODY")
    ours, theirs = [
        flat(await club.offer(offer, SOLIDARITY)).solidarity for club in (seller, buyer)
    ]
    assert (ours.total, theirs.total, theirs.shares) == ("EUR 5.00", None, [])
