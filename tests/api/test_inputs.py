"""Bad input gets a refusal that names the field."""

import pytest
from graphql import print_ast, value_to_literal

from tests.support.client import SERVED
from tests.support.market import fee


@pytest.mark.parametrize("text", ["a\0b", "\ud800", "x" * 10_001])
async def test_text_that_cannot_be_stored_is_refused_wherever_it_is(buyer, player, text):
    terms = fee(1, {"addOn": {"amount": "1", "trigger": text}})
    refusal = await buyer.refused.deal_open(professional_id=player, terms=terms)
    assert (refusal.code, refusal.field) == ("INVALID", ["terms", "lines", "1", "addOn", "trigger"])
    assert (await buyer.refused.offer_accept(offer_id=text)).field == ["offerId"]
    assert (await buyer.refused.sign_in(email="a@b.c", password=text)).field == ["password"]


@pytest.mark.parametrize(
    ("lines", "field"),
    [
        ([{"fixedFee": {"amount": "1"}}] * 101, ["terms", "lines"]),
        (
            [{"instalments": {"payments": [{"amount": "1"}] * 121}}],
            ["terms", "lines", "0", "instalments", "payments"],
        ),
    ],
    ids=["lines", "payments"],
)
async def test_an_offer_that_is_too_long_is_refused_however_it_is_sent(buyer, player, lines, field):
    terms = fee() | {"lines": lines}
    document = """mutation ($id: ID!%s) {
      dealOpen(professionalId: $id, terms: %s) { errors { code field } }
    }"""
    ways = [
        (", $terms: TermsInput!", "$terms"),
        (", $lines: [LineInput!]!", '{ dealType: PERMANENT, currency: "EUR", lines: $lines }'),
        ("", literal(terms, SERVED.type_map["TermsInput"])),
    ]
    for way in ways:
        answer = await buyer.query(document % way, id=player, terms=terms, lines=lines)
        assert answer.deal_open.errors == [{"code": "INVALID", "field": field}]
    assert await buyer.inbox() == []


def literal(value, kind):
    return print_ast(value_to_literal(value, kind))


async def test_a_refused_variable_spares_the_fields_that_do_not_use_it(admin):
    answer = await admin.query(
        """mutation ($bad: String!, $good: String!) {
          bad: agentCreate(name: $bad) { errors { field } agent { name } }
          good: agentCreate(name: $good) { errors { field } agent { name } }
        }""",
        bad="\0",
        good="Ada",
    )
    assert answer.bad == {"errors": [{"field": ["name"]}], "agent": None}
    assert answer.good == {"errors": [], "agent": {"name": "Ada"}}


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
