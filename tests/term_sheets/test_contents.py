"""What a term sheet says, and to whom."""

from decimal import Decimal

from tests.support.market import (
    accept_both_legs,
    agree,
    agree_alone,
    consent_to,
    fee,
    free,
    loan,
    register,
    wages,
)
from tests.term_sheets.reading import amounts, printed, rows, sheet_of, texts

FEE, SALARY = "12,345,678.00", "987,654.00"


async def test_a_transfer_reads_the_same_as_json_and_on_paper(market, seller, buyer, player, agent):
    swapped = await market.record("Noel Varga", buyer)
    club_terms = fee(
        12_000_000,
        {"instalments": {"total": "20000000", "count": 3}},
        {"addOn": {"amount": "500000", "trigger": "50 appearances", "times": 2}},
        {"playerExchange": {"professionalId": swapped.id, "value": "4000000"}},
        {"sellOn": {"percent": "15", "basis": "PROFIT"}},
        conditions=["Subject to a medical"],
        solidarity="ON_TOP",
    )
    agent_fee = {"agentFee": {"amount": "30000", "paidBy": "PROFESSIONAL"}}
    dates = {"startsOn": "2027-07-01", "endsOn": "2029-06-30"}
    deal = await agree(seller, buyer, player, club_terms, wages(1_000_000, agent_fee, **dates))

    sheet = await sheet_of(buyer, deal)

    assert sheet.subtitle == "Permanent transfer from Puerto Alto to Northbridge"
    assert list(texts(sheet, "PARTIES").values()) == [
        *("Iker Solana", "Puerto Alto (ES)", "Northbridge (GB-ENG)", "Ada Agent")
    ]
    assert list(texts(sheet, "MOVE").values()) == ["Permanent transfer", *dates.values()]
    assert [row.counts_as for row in rows(sheet, "LINES", "CLUB")] == [
        *("Guaranteed", "Guaranteed", "Contingent", "In kind", "Not valued")
    ]
    assert texts(sheet, "LINES", "CLUB")["Player exchange"].endswith(": Noel Varga")
    assert amounts(sheet, "SUMS", "CLUB") == [
        ("Guaranteed", "32000000.00"),
        ("Contingent", "1000000.00"),
        ("In kind", "4000000.00"),
        ("Maximum", sheet.club_offer.valuation.maximum.amount),
    ]
    # The bid left its start open, and the personal terms settled it.
    assert amounts(sheet, "SCHEDULE", "CLUB") == [
        ("2027-07-01", "18666666.67"),
        ("2028-07-01", "6666666.67"),
        ("2029-07-01", "6666666.66"),
        ("Total", "32000000.00"),
    ]
    assert texts(sheet, "CONDITIONS", "CLUB") == {"Condition 1": "Subject to a medical"}
    assert "on top of the fee" in texts(sheet, "SOLIDARITY", "CLUB")["Basis"]
    assert amounts(sheet, "AGENT_FEES", "PERSONAL") == [("Agent's fee", "30000.00")]
    assert amounts(sheet, "SUMS", "PERSONAL")[-1] == ("Maximum", "2000000.00")
    assert "not a contract" in sheet.notice

    paper = (await printed(buyer, deal)).text
    every_row = [row for part in sheet.parts for each in part.sections for row in each.rows]
    expected = [sheet.title, sheet.subtitle, sheet.notice, *(row.text for row in every_row)]
    expected += [f"EUR {Decimal(row.amount.amount):,}" for row in every_row if row.amount]
    assert [text for text in expected if text not in paper] == []
    assert "neither calculates nor executes" in paper


async def test_each_reader_gets_only_the_legs_that_he_reads(
    market, admin, seller, buyer, player, agent
):
    sporting = await market.staff(buyer, "NEGOTIATOR", "SPORTING")
    deal = await agree(seller, buyer, player, fee(12_345_678), wages(987_654))

    async def legs_of(reader):
        sheet, paper = await sheet_of(reader, deal), (await printed(reader, deal)).text
        legs = [part.leg for part in sheet.parts if part.leg]
        club, personal = "CLUB" in legs, "PERSONAL" in legs
        assert (bool(sheet.club_offer), FEE in str(sheet), FEE in paper) == (club,) * 3
        assert (bool(sheet.personal_offer), SALARY in str(sheet)) == (personal,) * 2
        assert (SALARY in paper, "2031-06-30" in paper) == (personal,) * 2
        assert ("Permanent transfer" in paper) == bool(legs)
        return legs

    assert await legs_of(buyer) == ["CLUB", "PERSONAL"]
    assert await legs_of(seller) == await legs_of(sporting) == ["CLUB"]
    assert await legs_of(player) == await legs_of(agent) == ["PERSONAL"]
    assert await legs_of(admin) == []
    await seller.leg_refer(deal_id=deal, leg="CLUB")
    assert await legs_of(admin) == ["CLUB"]


async def test_the_club_that_a_free_player_leaves_reads_no_terms(seller, buyer, leaver):
    deal = await agree_alone(buyer, leaver, free())

    assert [part.leg for part in (await sheet_of(buyer, deal)).parts] == [None, "PERSONAL", None]
    assert texts(await sheet_of(seller, deal), "RECORD")["Terms shown"] == "None"


async def test_an_exchanged_player_is_not_named_to_a_reader_who_may_not_see_him(
    market, seller, buyer, player
):
    swapped = await market.record("Noel Varga", buyer)
    exchange = {"playerExchange": {"professionalId": swapped.id, "value": "1"}}
    deal = await agree(seller, buyer, player, fee(1, exchange))
    await buyer.visibility_set(data_type="PROFILE", audience="NOBODY")

    assert await seller.professional(swapped, "name") is None
    assert "Noel Varga" not in str(await sheet_of(seller, deal))
    assert "Noel Varga" in str(await sheet_of(buyer, deal))


async def test_a_sheet_exists_from_agreement_and_follows_the_deal(
    market, admin, seller, buyer, player
):
    await market.window()
    dates = {"dealType": "LOAN", "endsOn": "2027-06-30"}
    personal = await accept_both_legs(seller, buyer, player, loan(), wages(**dates))
    deal = personal.deal
    assert await sheet_of(buyer, deal) is None

    await player.consent_give(**consent_to(personal))
    sheet = await sheet_of(seller, deal)
    assert (sheet.status, texts(sheet, "MOVE")["Last day"]) == ("Agreed", "2027-06-30")
    assert texts(sheet, "LINES", "CLUB") == {"None": "These terms name no payment."}
    assert list(texts(sheet, "CONSENTS").values()) == [
        *["Given on 2027-01-10 12:00 UTC"] * 2,
        *["Not yet recorded"] * 2,
    ]

    await register(buyer, player, deal)
    sheet = await sheet_of(seller, deal)
    assert sheet.status == "Registered"
    assert texts(sheet, "CONSENTS")["Professional's signature"].startswith("Recorded on 2027-01-10")

    await admin.registration_void(deal_id=deal, reason="Entered by mistake")
    assert await sheet_of(seller, deal) is None


async def test_the_argument_chooses_the_language_before_the_header(seller, buyer, player):
    deal = await agree(seller, buyer, player)
    query = """query($id: ID!) { deal(id: $id) {
        header: termSheet { language status } asked: termSheet(language: ENGLISH) { status } } }"""

    seen = (await buyer.post(query, {"id": deal.id}, accept_language="ar-SA")).data.deal

    assert seen.header == {"language": "ARABIC", "status": "متفق عليها"}
    assert seen.asked == {"status": "Agreed"}


async def test_a_page_of_sheets_takes_as_many_statements_as_one(
    market, monkeypatch, seller, buyer, player, leaver
):
    fetch, statements = market.platform.db.fetch, []

    async def counted(statement, values):
        statements.append(statement)
        return await fetch(statement, values)

    async def titles_and_cost():
        statements.clear()
        page = await buyer.query("{ deals { nodes { termSheet { title } } } }")
        return [deal.term_sheet.title for deal in page.deals.nodes], len(statements)

    monkeypatch.setattr(market.platform.db, "fetch", counted)
    await agree(seller, buyer, player)
    _, cost = await titles_and_cost()
    await agree_alone(buyer, leaver, free())

    assert await titles_and_cost() == (["Term sheet: Teo Marin", "Term sheet: Iker Solana"], cost)


async def test_a_very_long_schedule_ends_in_one_row_and_still_adds_up(seller, buyer, player):
    plans = [{"instalments": {"total": "1200", "count": 120, "everyMonths": n}} for n in (1, 2)]
    deal = await agree(seller, buyer, player, fee(0, *plans))

    *days, later, total = amounts(await sheet_of(seller, deal), "SCHEDULE", "CLUB")

    assert (len(days), later, total) == (120, ("Later", "600.00"), ("Total", "2400.00"))
    assert sum(Decimal(amount) for _, amount in days) == 1800
