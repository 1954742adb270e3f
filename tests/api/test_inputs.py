"""Bad input gets a refusal that names the field."""

import pytest

from tests.support.market import fee


@pytest.mark.parametrize("text", ["a\0b", "\ud800", "x" * 10_001])
async def test_text_that_cannot_be_stored_is_refused_wherever_it_is(buyer, player, text):
    terms = fee(1, {"addOn": {"amount": "1", "trigger": text}})
    refusal = await buyer.refused.deal_open(professional_id=player, terms=terms)
    assert (refusal.code, refusal.field) == ("INVALID", ["terms", "lines", "1", "addOn", "trigger"])
    assert (await buyer.refused.offer_accept(offer_id=text)).field == ["offerId"]
    assert (await buyer.refused.sign_in(email="a@b.c", password=text)).field == ["password"]


@pytest.mark.parametrize(
    ("profile", "field"),
    [
        ({"name": " "}, ["name"]),
        ({"position": "Striker"}, ["position"]),
        ({"heightCm": 18}, ["heightCm"]),
        ({"bornOn": "2030-01-01"}, ["bornOn"]),
        ({"bornOn": "0001-01-01"}, ["bornOn"]),
        ({"nationalities": ["Spain"]}, ["nationalities"]),
        ({"email": "a@b.c\nBcc: x@y.z"}, ["email"]),
        ({"marketValue": {"amount": "1", "currency": "EURO"}}, ["marketValue", "currency"]),
    ],
)
async def test_a_bad_profile_names_its_field(admin, profile, field):
    refusal = await admin.refused.professional_create(profile={"name": "X", **profile})
    assert (refusal.code, refusal.field) == ("INVALID", ["profile", *field])


async def test_a_refused_contract_leaves_no_person_behind(admin, seller):
    contract = {"clubId": seller.id, "startsOn": "2026-07-01", "endsOn": "2026-06-30"}
    refusal = await admin.refused.professional_create(profile={"name": "X"}, contract=contract)
    assert refusal.field == ["contract", "endsOn"]
    assert (await admin.query("{ professionals { totalCount } }")).professionals.total_count == 0


async def test_codes_are_read_in_any_case_and_names_stay_text(admin):
    name = "<b>O'Neil</b> {x} %s \\"
    profile = {"name": f"  {name}\n", "position": "cf", "nationalities": ["gb-sct ", "GB-SCT"]}
    person = (await admin.professional_create(profile=profile)).professional
    found = await admin.professional(person, "name position nationalities")
    assert found == {"name": name, "position": "CF", "nationalities": ["GB-SCT"]}


async def test_updating_a_listing_keeps_what_is_left_out_and_clears_what_is_null(seller, listing):
    noted = (await seller.listing_update(id=listing, note="Quick.")).listing
    assert (noted.note, noted.asking) == ("Quick.", listing.asking)
    cleared = (await seller.listing_update(id=listing, asking=None)).listing
    assert (cleared.note, cleared.asking) == ("Quick.", None)
