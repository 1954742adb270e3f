"""Editing a person's record."""

import pytest

from tests.support.market import agree, eur, register

FIELDS = "name position marketValue { amount } email phone fitness medicalNote"


async def test_what_is_given_changes_and_null_clears_it(seller, player):
    changes = {
        "name": " Iker  Solana Ruiz",
        "marketValue": None,
        "phone": "+34 600 000 000 ",
        "fitness": "INJURED",
        "medicalNote": "Ankle",
    }
    await seller.professional_update(professional_id=player, changes=changes)
    assert await seller.professional(player, FIELDS) == changes | {
        "name": "Iker Solana Ruiz",
        "phone": "+34 600 000 000",
        "position": "CF",
        "email": "iker@example.test",
    }
    found = await seller.query('{ professionals(text: "ruiz") { nodes { id } } }')
    assert found.professionals.nodes == [{"id": player.id}]


@pytest.mark.parametrize(
    ("field", "value"),
    [("phone", "call me"), ("heightCm", 18), ("position", "XX"), ("name", " "), ("email", "x")],
)
async def test_a_wrong_value_is_named_and_nothing_changes(seller, player, field, value):
    changes = {field: value, "fitness": "INJURED"}
    refusal = await seller.refused.professional_update(professional_id=player, changes=changes)
    assert (refusal.code, refusal.field) == ("INVALID", ["changes", field])
    assert (await seller.professional(player, "fitness")).fitness == "FIT"


async def test_under_contract_he_changes_his_contact_details_only(player):
    await player.professional_update(professional_id=player, changes={"email": "new@example.test"})
    changes = {"marketValue": eur(1)}
    refusal = await player.refused.professional_update(professional_id=player, changes=changes)
    assert refusal.code == "FORBIDDEN"


async def test_an_unattached_person_keeps_his_own_record(market, admin):
    person, edit = await market.person("Noel Varga"), {"changes": {"heightCm": 181}}
    await person.professional_update(professional_id=person, **edit)
    refusal = await admin.refused.professional_update(professional_id=person, **edit)
    assert refusal.code == "FORBIDDEN"


async def test_a_seat_writes_nothing_that_it_may_not_read(market, seller, player):
    junior = await market.staff(seller, "NEGOTIATOR", "SPORTING")
    await junior.professional_update(professional_id=player, changes={"marketValue": eur(1)})
    changes = {"medicalNote": None}
    refusal = await junior.refused.professional_update(professional_id=player, changes=changes)
    assert refusal.code == "FORBIDDEN"


async def test_an_admin_edits_what_no_member_keeps_once_it_is_confirmed(market, admin, sql):
    record, edit = await market.record("Unknown"), {"changes": {"heightCm": 181}}
    await sql.execute("UPDATE professional SET vouched = false")
    refusal = await admin.refused.professional_update(professional_id=record, **edit)
    assert "professionalConfirm" in refusal.message
    await admin.professional_confirm(professional_id=record)
    await admin.professional_update(professional_id=record, **edit)
    assert (await admin.professional(record, "heightCm")).height_cm == 181


async def test_his_club_records_the_pay_in_a_contract_on_file(seller, player):
    pay = "yearlySalary { amount } releaseClause { amount }"
    await seller.contract_pay_set(professional_id=player, release_clause=eur(60))
    assert await player.professional(player, pay) == {
        "yearlySalary": {"amount": "900000.00"},
        "releaseClause": {"amount": "60.00"},
    }
    await seller.contract_pay_set(professional_id=player, yearly_salary=eur(7), release_clause=None)
    assert await player.professional(player, pay) == {
        "yearlySalary": {"amount": "7.00"},
        "releaseClause": None,
    }


async def test_pay_that_was_agreed_here_cannot_be_rewritten(market, seller, buyer, player):
    await market.window()
    await register(buyer, player, await agree(seller, buyer, player))
    refusal = await buyer.refused.contract_pay_set(professional_id=player, release_clause=None)
    assert refusal.code == "INVALID"
