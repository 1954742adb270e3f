"""A club takes its data away, as its seat may read it."""

import csv
import zipfile
from io import BytesIO, StringIO

import pytest
from python_calamine import CalamineWorkbook

from app.exports.files import NAMES
from tests.imports.squads import counts, download, squad, upload
from tests.support.market import agree, bid, eur, fee, register, wages

ODD_NAMES = (
    *("=1+1", "+SUM(A1)", "-2", "@home", "'=1", "'t Hart", "007", "Total", "#N/A", "1e5", "-"),
    *(
        'Quote "Q", Jr;',
        "<r>x</r>",
        "_x0041_",
        "Noe\u0301",
        "a\x1bb",
        "سامي حداد",
        "https://a.test",
    ),
)


async def table(club, name):
    response = await download(club, f"{name}.csv")
    return list(csv.DictReader(StringIO(response.content.decode("utf-8-sig"), newline="")))


@pytest.fixture
async def odd_squad(market, seller, player):
    dinars = {"amount": "1.005", "currency": "KWD"}
    for name in ODD_NAMES:
        await market.record(name, seller, marketValue=dinars, medicalNote=f" {name}\r\nRest. ")
    pay = {"yearlySalary": eur("999999999999999.99"), "releaseClause": eur(0)}
    await market.record(
        "Coach",
        seller,
        contract=pay | {"startsOn": "2020-01-02"},
        profileType="COACH",
        arabicName="مدرب",
        bornOn="1900-01-02",
        nationalities=["NA", "GB-ENG"],
        phone="+34 600 000 000",
        foot="BOTH",
        heightCm=180,
    )


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
async def test_an_exported_squad_imports_again_with_no_change(seller, odd_squad, suffix):
    before = await squad(seller)
    answer = await upload(seller, (await download(seller, f"squad.{suffix}")).content)
    assert (answer.errors, answer.report.rows) == ([], [])
    assert counts(answer) == {"unchanged": len(ODD_NAMES) + 2}
    assert await squad(seller) == before
    ignored = [each.header for each in answer.report.layout.columns if each.field == "IGNORED"]
    assert ignored == ["borrowed_from", "lent_to"]


@pytest.mark.parametrize("suffix", ["csv", "xlsx"])
async def test_it_gives_every_value_to_an_empty_market(market, seller, buyer, odd_squad, suffix):
    await seller.visibility_set(data_type="PROFILE", audience="NOBODY")
    content = (await download(seller, f"squad.{suffix}")).content
    await upload(buyer, content, columns=[{"column": "id", "field": "IGNORED"}], skipBadRows=True)
    ours, theirs = await squad(seller), await squad(buyer)
    for name in ("Coach", "Iker Solana", "=1+1", "'=1", "007", "<r>x</r>"):
        assert theirs[name] == ours[name]


async def test_text_that_looks_like_a_formula_stays_text(seller, odd_squad):
    cells = {cell for row in await table(seller, "squad") for cell in row.values()}
    assert "'=1+1" in cells and not any(cell.lstrip()[:1] in tuple("=+-@") for cell in cells)
    content = (await download(seller, "squad.xlsx")).content
    assert b"<f>" not in zipfile.ZipFile(BytesIO(content)).read("xl/worksheets/sheet1.xml")
    book = CalamineWorkbook.from_filelike(BytesIO(content))
    rows = book.get_sheet_by_index(0, load_merged_cells=False).to_python()
    assert {row[1] for row in rows} >= set(ODD_NAMES)


async def test_each_club_reads_its_own_side_of_the_deals_and_payments(
    market, seller, buyer, rival, player
):
    await bid(rival, player, fee(7))
    agent_fee = {"agentFee": {"amount": "500", "paidBy": "ACQUIRING_CLUB"}}
    personal = wages(1000, agent_fee, endsOn="2027-06-30")
    await market.window()
    await register(buyer, player, await agree(seller, buyer, player, fee(9000), personal))

    async def due(club):
        rows = await table(club, "payments")
        return [(row["due_on"], row["direction"], row["amount"], row["state"]) for row in rows]

    assert await due(seller) == [("2027-01-10", "RECEIVABLE", "9000.00", "DUE")]
    assert await due(buyer) == [
        ("2027-01-10", "PAYABLE", "9000.00", "DUE"),
        ("2027-01-10", "PAYABLE", "500.00", "DUE"),
    ]
    lowered = await market.staff(buyer, "NEGOTIATOR", "SPORTING")
    assert await due(lowered) == [("2027-01-10", "PAYABLE", "9000.00", "DUE")]
    assert len((await download(buyer, "club.json")).json()["payments"]) == 2
    deals = {row["acquiring_club"]: row for row in await table(seller, "deals")}
    assert deals["Valdora"]["close_reason"] == "OVERTAKEN"
    agreed = deals["Northbridge"]
    assert (agreed["club_guaranteed"], agreed["personal_guaranteed"]) == ("9000.00", "")
    assert (await table(buyer, "deals"))[0]["personal_guaranteed"] == "471.23"


async def test_the_json_holds_everything_at_the_seats_tier(market, seller, buyer, player, listing):
    await bid(buyer, player)
    held = (await download(seller, "club.json")).json()
    assert [len(held[name]) for name in ("club", "seats", "listings", "deals")] == [1] * 4
    assert held["contracts"][0]["salary_amount"] == held["squad"][0]["salary_amount"] == "900000.00"
    assert held["offers"][0]["terms"]["lines"][0]["fixedFee"]["amount"] == "10000000.00"
    assert (await download(buyer, "club.json")).json()["listings"] == []
    scout = await market.staff(seller, "SCOUT")
    seen = (await download(scout, "club.json")).json()
    assert (seen["squad"][0]["salary_amount"], seen["deals"], seen["events"]) == (None, [], [])
    assert "yearly_salary" not in (await table(scout, "squad"))[0]


async def test_only_a_clubs_seat_downloads(seller, player, admin, anonymous):
    for name in NAMES:
        answers = [await download(each, name) for each in (seller, player, admin, anonymous)]
        assert [each.status_code for each in answers] == [200, 403, 403, 401]
        assert answers[0].headers["cache-control"] == "no-store"
    assert (await download(seller, "squad.pdf")).status_code == 404
