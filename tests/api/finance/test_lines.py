"""Every kind of line is read back exactly, valued and compared."""

from app.domain.lines import LINE_KINDS
from tests.api.finance.figures import MONEY, euros, flat, line, refusal, rows, sums
from tests.support.client import SERVED
from tests.support.market import NEVER_EXISTED, bid, fee, loan, personal_offer, wages

PAYMENT = {"amount": "1.50", "dueOn": "2027-03-01"}
PERIOD = {"startsOn": "2027-02-01", "endsOn": "2027-03-14"}
SPLIT = {"total": None, "count": None, "everyMonths": None}
SELL_ON = {"holder": "ACQUIRING_CLUB", "threshold": "3.00", "cap": "4.00"}
OPTION = {"kind": "OPTION", "condition": "x", "exerciseBy": "2027-06-01"}
# Each with its value. The loan runs for 172 days, and PERIOD for six weeks.
LINES = {
    fee: {
        "fixedFee": (PAYMENT, "1.50"),
        "compensation": (PAYMENT, "1.50"),
        "instalments": ({"payments": [PAYMENT, PAYMENT], **SPLIT}, "3.00"),
        "addOn": ({"amount": "2.00", "trigger": "هدف", "times": 3}, "6.00"),
        "sellOn": ({"percent": "12.5", "basis": "FEE", "trigger": "any sale", **SELL_ON}, None),
        "buyBack": ({"prices": [{"amount": "5.00", **PERIOD}]}, None),
        "matchingRight": (PERIOD, None),
        "other": ({"description": "A friendly", "amount": None}, None),
    },
    loan: {
        "loanFee": (PAYMENT, "1.50"),
        "wageShare": ({"percent": "50", "yearlyWage": "365.00"}, "86.00"),
        "purchaseClause": ({"amount": "9.00", **OPTION}, "9.00"),
        "recallClause": (PERIOD, None),
    },
    wages: {
        "salary": ({"amount": "7.00", "per": "WEEK", "net": True, **PERIOD}, "42.00"),
        "signingBonus": (PAYMENT, "1.50"),
        "releaseClause": ({"amount": "8.00", **PERIOD}, None),
        "agentFee": ({**PAYMENT, "paidBy": "ACQUIRING_CLUB"}, "1.50"),
    },
}
GUARANTEED_AND_MAXIMUM = {fee: (6, 12), loan: (87.5, 96.5), wages: (43.5, 43.5)}
CHANGE = "{ field before after }"


def selected(key, fields):
    def inner(value):
        return f"{{ {' '.join(value[0])} }}" if isinstance(value, list) else ""

    aliased = " ".join(f"{key}_{name}: {name} {inner(value)}" for name, value in fields.items())
    return f"... on {key[0].upper()}{key[1:]}Line {{ {aliased} }}"


async def test_every_kind_of_line_reads_back_is_valued_and_shows_as_a_change(seller, buyer, player):
    deal = (await bid(buyer, player)).deal
    await seller.consent_give(deal_id=deal, gate="OWNING_CLUB")
    bare = await personal_offer(buyer, deal, wages(lines=[]))
    latest = {"PERSONAL": bare, "CLUB": (await buyer.deal(deal)).club_leg.latest_offer}
    for make, kinds in LINES.items():
        leg, reader = ("PERSONAL", player) if make is wages else ("CLUB", seller)
        for lines in ([], [{key: fields} for key, (fields, _) in kinds.items()]):
            sent = await buyer.offer_revise(offer_id=latest[leg], terms=make() | {"lines": lines})
            latest[leg] = sent.offer
        each = " ".join(selected(key, fields) for key, (fields, _) in kinds.items())
        selection = f"""terms {{ lines {{ summary value {{ amount }} {each} }} }}
            changes {CHANGE} valuation {{ {sums("guaranteed maximum")} }}"""
        found = await reader.offer(sent.offer, selection)
        summaries = [read.pop("summary") for read in found.terms.lines]
        assert found.terms.lines == [
            {"value": value and {"amount": value}} | {f"{key}_{n}": v for n, v in fields.items()}
            for key, (fields, value) in kinds.items()
        ]
        added = {(key, None, summary) for key, summary in zip(kinds, summaries, strict=True)}
        assert set(rows(found.changes)) == added
        assert rows([found.valuation]) == [euros(*GUARANTEED_AND_MAXIMUM[make])]
    tested = {key for kinds in LINES.values() for key in kinds} | {"playerExchange"}
    assert tested == set(LINE_KINDS) == set(SERVED.type_map["LineInput"].fields)


async def test_a_player_in_exchange_reads_back_and_another_shows_as_a_change(
    market, seller, buyer, player
):
    async def with_exchange(name):
        makeweight = await market.record(name, buyer)
        return fee(1, line("playerExchange", professional_id=makeweight.id, value="60"))

    offer = await bid(buyer, player, await with_exchange("Star"))
    offer = (await buyer.offer_revise(offer_id=offer, terms=await with_exchange("Reserve"))).offer
    swap = "... on PlayerExchangeLine { professional { name } value { amount } }"
    found = await seller.offer(offer, f"terms {{ lines {{ {swap} }} }} changes {CHANGE}")
    assert found.terms.lines[1] == {
        "professional": {"name": "Reserve"},
        "value": {"amount": "60.00"},
    }
    said = "A player in exchange, valued at EUR 60.00"
    assert rows(found.changes) == [("playerExchange", said, f"{said} (another player)")]


async def test_an_offer_is_compared_with_any_other_of_its_leg(seller, buyer, rival, player):
    first, rivals = await bid(buyer, player, fee(10)), await bid(rival, player)
    counter = (await seller.offer_counter(offer_id=first, terms=fee(20, solidarity="ON_TOP"))).offer
    last = (await buyer.offer_counter(offer_id=counter, terms=fee(15))).offer
    draft = (await seller.offer_counter(offer_id=last, terms=fee(18), draft=True)).offer

    async def since(reader, id):
        return (await reader.offer(last, f'changesSince(offerId: "{id}") {CHANGE}')).changes_since

    fees = [f"Fixed fee of EUR {each}.00, due on the start date" for each in (10, 20, 15)]
    assert rows((await seller.offer(last, f"changes {CHANGE}")).changes) == [
        ("solidarity", "ON_TOP", "INCLUDED"),
        ("fixedFee", fees[1], fees[2]),
    ]
    assert rows(await since(buyer, first.id)) == [("fixedFee", fees[0], fees[2])]
    assert await since(buyer, last.id) == []
    for reader, id in ((seller, rivals.id), (buyer, draft.id), (buyer, NEVER_EXISTED)):
        assert await since(reader, id) is None


async def test_pay_is_scheduled_by_season_and_discounted(buyer, leaver):
    agent = line("agentFee", amount=5, paid_by="PROFESSIONAL")
    terms = wages(121, agent, dealType="FREE", startsOn="2028-07-01", endsOn="2030-06-30")
    offer = await bid(buyer, leaver, terms)
    fields = f"""seasons {{ season amount {MONEY} }}
        agentFees {{ dueOn amount {MONEY} payer payee }}
        presentValue(ratePercent: "10", on: "2028-06-30") {MONEY}"""
    worth = flat(await leaver.offer(offer, f"valuation {{ {fields} }}")).valuation
    assert rows(worth.seasons) == [("2028/29", "EUR 121.00"), ("2029/30", "EUR 121.00")]
    assert rows(worth.agent_fees) == [("2028-07-01", "EUR 5.00", "PROFESSIONAL", None)]
    assert worth.present_value == "EUR 210.00"


async def test_a_bad_preview_names_its_field(buyer):
    overlapping = line("buyBack", prices=[{"amount": "1"}, {"amount": "2"}])
    late = line("salary", amount=1, per="YEAR", starts_on="2040-01-01")
    for arguments, expected in (
        ({"terms": fee(1, overlapping)}, ("INVALID", "terms.lines.1.buyBack.prices")),
        ({"terms": wages(1, late)}, ("INVALID", "terms.lines.1.salary.startsOn")),
        ({"terms": loan(overlapping)}, ("LINE_NOT_ALLOWED", "terms.lines.0.buyBack")),
        ({"terms": wages(solidarity="ON_TOP")}, ("INVALID", "terms.solidarity")),
        ({"deductions": [{"label": "Tax"}]}, ("INVALID", "deductions.0")),
        ({"deal_id": NEVER_EXISTED}, ("NOT_FOUND", "dealId")),
        ({"professional_id": "nobody"}, ("NOT_FOUND", "professionalId")),
        ({"acquiring_club_id": NEVER_EXISTED}, ("NOT_FOUND", "acquiringClubId")),
    ):
        assert await refusal(buyer, "valuation", **{"terms": fee(), **arguments}) == expected


async def test_a_present_value_refuses_a_bad_rate_or_day(buyer):
    query = """query($terms: TermsInput!, $rate: Decimal!, $on: Date) { valuation(terms: $terms) {
        valuation { presentValue(ratePercent: $rate, on: $on) { amount } } } }"""
    terms = fee(lines=[line("instalments", total=2, count=2)])
    for given, cause in (
        ({"rate": "101"}, "0 to 100"),
        ({"rate": "5", "on": "9999-12-31"}, "2199"),
    ):
        (error,) = (await buyer.post(query, {"terms": terms, **given})).errors
        assert error.extensions.code == "INVALID" and cause in error.message
