"""Amounts go in and come out exactly, or are refused."""

from tests.support.market import fee

OPEN = """mutation($id: ID!, $terms: TermsInput!) {
    dealOpen(professionalId: $id, terms: $terms) { errors { code } } }"""
AMOUNTS = """terms { lines { value { amount } } }
    valuation { guaranteed { amount currency } maximum { amount }
        schedule { amount { amount } } }"""


async def test_amounts_are_exact_in_no_two_and_three_decimals(seller, buyer, offer):
    for currency, sent, read in (
        ("JPY", "1500000001", "1500000001"),
        ("EUR", "222000000.00", "222000000.00"),
        ("EUR", "999999999999999.99", "999999999999999.99"),
        ("EUR", "0.1", "0.10"),
        ("KWD", "1.005", "1.005"),
    ):
        offer = (await buyer.offer_revise(offer_id=offer, terms=fee(sent, currency=currency))).offer
        assert await seller.offer(offer, AMOUNTS) == {
            "terms": {"lines": [{"value": {"amount": read}}]},
            "valuation": {
                "guaranteed": {"amount": read, "currency": currency},
                "maximum": {"amount": read},
                "schedule": [{"amount": {"amount": read}}],
            },
        }


async def test_an_amount_is_never_rounded_to_fit(buyer, player):
    for currency, amount in (
        ("JPY", "1.5"),
        ("EUR", "1.005"),
        ("KWD", "1.0005"),
        ("EUR", "-1"),
        ("EUR", "1000000000000000.01"),
    ):
        terms = fee(amount, currency=currency)
        refusal = await buyer.refused.deal_open(professional_id=player, terms=terms)
        assert (refusal.code, refusal.field[:3]) == ("INVALID", ["terms", "lines", "0"]), amount


async def test_what_is_no_plain_amount_is_refused_by_name(buyer, player):
    for amount in ("NaN", "sNaN", "Infinity", "1e999999", "1,000", "", 0.1):
        terms = fee(lines=[{"fixedFee": {"amount": amount}}])
        answer = await buyer.post(OPEN, {"id": player.id, "terms": terms})
        if "errors" in answer:
            assert "amount" in answer.errors[0].message, amount
        else:
            assert answer.data.deal_open.errors == [{"code": "INVALID"}], amount
    assert await buyer.inbox() == []
