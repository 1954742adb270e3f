"""A club uploads its squad."""

import asyncio

from tests.api.negotiation.stories import ending, lend
from tests.cli.commands import mercato
from tests.imports.squads import counts, preview, squad, upload
from tests.support.client import Client
from tests.support.market import NEVER_EXISTED, bid, eur, free

HEADER = "name,born,contract end,height\n"
TWO = HEADER + "Noé Brandt,2003-01-07,2029-06-30,178\nSami Haddad,1998-11-02,,180\n"


async def requests(viewer):
    return (await viewer.query("{ contractRequests { nodes { id } } }")).contract_requests.nodes


async def test_a_preview_changes_nothing_and_a_second_upload_adds_nobody(market, seller):
    key = await seller.api_key_create(name="reader", read_only=True)
    seen = await preview(Client(market.http, key.token), TWO)
    assert [each.field for each in seen.report.layout.columns][:2] == ["NAME", "BORN_ON"]
    assert counts(seen) == {"added": 2} and await squad(seller) == {}
    assert counts(await upload(seller, TWO)) == {"added": 2}
    assert (await squad(seller))["Noé Brandt"].contract_ends_on == "2029-06-30"
    assert counts(await upload(seller, TWO)) == {"unchanged": 2}


async def test_a_row_changes_only_what_it_states(seller):
    await upload(seller, TWO)
    (row,) = (await upload(seller, HEADER + "BRANDT Noe,,2030-06-30,\n")).report.rows
    assert row.changes == [
        {"field": "CONTRACT_ENDS_ON", "before": "2029-06-30", "after": "2030-06-30"}
    ]
    people = await squad(seller)
    assert (people["Noé Brandt"].height_cm, people["Noé Brandt"].contract_ends_on) == (
        178,
        "2030-06-30",
    )
    assert "Sami Haddad" in people
    await upload(seller, f"id,name\n{row.professional.id},Noah Brandt")
    assert set(await squad(seller)) == {"Noah Brandt", "Sami Haddad"}


async def test_a_shorter_name_is_the_same_man_and_a_listed_twin_is_not(seller):
    await upload(seller, TWO)
    others = "Haddad,1998-11-02,,181\nLuc Brandt,2003-01-07,,177\nNoé Brandt,2003-01-07,,"
    answer = await upload(seller, HEADER + others)
    assert [row.action for row in answer.report.rows] == ["UPDATE", "ADD"]


async def test_a_lookalike_is_neither_added_nor_matched_until_the_caller_says(seller):
    await upload(seller, TWO)
    text = HEADER + "Luc Brandt,2003-01-07,,177"
    assert "may be Noé Brandt" in (await upload(seller, text)).errors[0].message
    assert counts(await preview(seller, text, lookalikes="SAME_PERSON")) == {"updated": 1}
    assert counts(await upload(seller, text, lookalikes="NEW_PERSON")) == {"added": 1}


async def test_outside_the_squad_he_is_found_by_any_one_word_of_either_name(market, buyer):
    await market.record("Iker Solana", bornOn="2000-01-01")
    await market.record("Omar Said", bornOn="2000-01-02", arabicName="عمر سعيد")
    await market.record("Noé Brandt", bornOn="2000-01-03")
    names = ("Ikér Solanas", "سعيد عمر", "Iker Solana")
    rows = "".join(f"{name},2000-01-0{day},,\n" for day, name in enumerate(names, 1))
    seen = await preview(buyer, HEADER + rows, lookalikes="SAME_PERSON")
    assert [row.action for row in seen.report.rows] == ["JOIN", "JOIN", "ADD"]


async def test_in_the_squad_he_is_found_by_his_names_and_birth_date_of_today(market, seller):
    person = await market.record("Omar Said", seller)
    for change in ({"name": "Omar Saeed"}, {"arabicName": "عمر سعيد"}, {"bornOn": "2001-02-03"}):
        await seller.professional_update(professional_id=person, changes=change)
    for name in ("Omar Saeed", "عمر سعيد"):
        seen = await preview(seller, f"{HEADER}{name},2001-02-03,,199")
        assert counts(seen) == {"updated": 1}


async def test_a_line_does_not_replace_a_position_that_lies_in_it(seller):
    await upload(seller, "name,position\nBack,RB\nMoved,RB")
    await upload(seller, "name,position\nBack,Defender\nMoved,Forward")
    assert [each.position for each in (await squad(seller)).values()] == ["RB", "FW"]


async def test_another_birth_date_is_a_namesake_only_if_both_are_listed(seller):
    await upload(seller, TWO)
    namesake = "Sami Haddad,2004-04-04,,\n"
    assert "born on 1998-11-02" in (await upload(seller, HEADER + namesake)).errors[0].message
    assert counts(await upload(seller, TWO + namesake)) == {"added": 1, "unchanged": 2}
    assert "2 people on file" in (await upload(seller, "name\nSami Haddad")).errors[0].message


async def test_one_bad_row_stops_all_unless_it_is_skipped(seller):
    many = "".join(f"Player {at},2000-01-01,,180\n" for at in range(600))
    text = HEADER + many + "Late,2099-01-01,,180\n"
    refused = await upload(seller, text)
    assert refused.report.bad_rows == [
        {"line": 602, "column": "born", "cause": "A birth date cannot lie in the future"}
    ]
    assert refused.errors[-1].field == ["options", "skipBadRows"] and await squad(seller) == {}
    assert counts(await upload(seller, text, skipBadRows=True)) == {"added": 600, "bad": 1}


async def test_a_last_day_that_has_passed_frees_nobody(seller, buyer, player):
    stale = HEADER + "Iker Solana,2000-03-04,2026-06-30,\nOld Hand,1990-01-01,2026-06-30,"
    answer = await upload(seller, stale)
    assert "has passed" in answer.warnings[0].message
    ends = {name: each.contract_ends_on for name, each in (await squad(seller)).items()}
    assert ends == {"Iker Solana": "2030-06-30", "Old Hand": None}
    assert counts(await upload(buyer, stale)) == {"leftAlone": 2}


async def test_an_upload_never_stands_in_for_consent(market, seller, buyer, player):
    own, seated = await market.person("Own", buyer), await market.person("Seated")
    await market.record("Seatless")
    names = ("Own", "Iker Solana", "Seated", "Seatless")
    text = HEADER + "".join(f"{name},2000-03-04,2033-06-30,199\n" for name in names)
    foreseen = (await preview(buyer, text)).report.rows
    assert [row.action for row in foreseen] == ["WAIT", "WAIT", "JOIN", "JOIN"]
    assert {change.before for row in foreseen[1:] for change in row.changes} == {None}
    assert counts(await upload(buyer, text)) == {"waiting": 3, "joined": 1}
    held = {name: (p.contract_ends_on, p.height_cm) for name, p in (await squad(buyer)).items()}
    assert held == {"Own": ("2030-06-30", 199), "Seatless": ("2033-06-30", 199)}
    assert (await squad(seller))["Iker Solana"].height_cm is None
    await upload(buyer, text)
    for person in (own, player, seated):
        assert await person.told() == ["CONTRACT_RECORD_REQUESTED"]
        await person.contract_request_confirm(id=(await requests(person))[0])
    assert {each.contract_ends_on for each in (await squad(buyer)).values()} == {"2033-06-30"}


async def test_an_extension_by_upload_closes_the_free_move(market, seller, buyer):
    leaving = await market.record("Leaving", seller, "2027-06-30")
    offer = await bid(buyer, leaving, free())
    await upload(seller, HEADER + "Leaving,,2031-06-30,")
    assert await ending(buyer, offer.deal) == ("CLOSED", "CONTRACT_CHANGED")
    assert (await buyer.told())[-1] == "DEAL_CLOSED"


async def test_a_borrower_leaves_his_record_alone(market, seller, buyer, player):
    await market.window()
    await lend(market, seller, buyer, player)
    assert counts(await upload(buyer, HEADER + "Iker Solana,,2027-06-30,199")) == {"leftAlone": 1}
    assert await requests(player) == []


async def test_a_hidden_person_is_as_one_who_never_existed(seller, buyer, player):
    await seller.visibility_set(data_type="PROFILE", audience="NOBODY")
    hidden, unknown = [await preview(buyer, f"id\n{id}") for id in (player.id, NEVER_EXISTED)]
    assert hidden == unknown and hidden.errors
    assert counts(await preview(buyer, HEADER + "Iker Solana,2000-03-04,,")) == {"added": 1}


async def test_a_seat_neither_writes_nor_probes_what_it_does_not_read(market, seller, player):
    lowered = await market.staff(seller, "NEGOTIATOR", "SPORTING")
    text = "name,salary,height\nIker Solana,EUR 900000,181"
    refused = await preview(lowered, text)
    assert (refused.errors[0].code, refused.report.rows) == ("FORBIDDEN", [])
    without = await upload(lowered, text, columns=[{"column": "salary", "field": "IGNORED"}])
    assert counts(without) == {"updated": 1}
    assert (await squad(seller))["Iker Solana"].yearly_salary == eur("900000.00")
    scout = await market.staff(seller, "SCOUT")
    assert (await preview(scout, TWO)).errors[0].code == "FORBIDDEN"


async def test_a_contract_needs_the_owner_while_approval_is_on(market, seller, player):
    await seller.approval_set(enabled=True)
    negotiator = await market.staff(seller, "NEGOTIATOR")
    answer = await upload(negotiator, "name,salary\nIker Solana,EUR 1000")
    assert "only an owner" in answer.report.bad_rows[0].cause


async def test_a_retry_or_a_race_imports_once(seller):
    first, again = [await upload(seller.under("key"), TWO) for _ in range(2)]
    assert counts(first) == counts(again) == {"added": 2}
    assert "Idempotency-Key" in (await upload(seller.under("key"), TWO + "\n")).errors[0].message
    both = await asyncio.gather(*(upload(seller, "name\nNew Man") for _ in range(2)))
    assert sorted(map(list, map(counts, both))) == [["added"], ["unchanged"]]


async def test_the_command_previews_names_its_options_and_imports(tmp_path, database_url, seller):
    path = tmp_path / "squad.csv"
    path.write_text("Nama,born\nNoé Brandt,01/02/2003\n", encoding="utf-8")

    def run(*options):
        command = ("import", "squad", path, "--club", seller.id, "--column", "Nama=name")
        return mercato(*command, *options, MERCATO_DATABASE_URL=database_url)

    refused = run()
    assert refused.returncode == 1
    assert "Set --date-order to DAY_FIRST or MONTH_FIRST." in refused.stderr
    dry = run("--date-order", "day-first", "--dry-run")
    assert "Line 2, add Noé Brandt: born on 2003-02-01" in dry.stdout
    done = run("--date-order", "day-first")
    assert done.stdout.endswith("Rows: 1 added.\nThe squad is imported.\n")
    assert "Writing: 1 of 1" in done.stderr
