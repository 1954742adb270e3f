"""What lets a front end draw its forms and buttons without knowing a rule."""

import json

import pytest

from tests.api.accounts.steps import claim, listed
from tests.support.client import Client
from tests.support.market import agree, bid, eur, fee, free, loan, wages

PERSON = """query ($id: ID!) {
  professional(id: $id) { actions listingTypes openings { dealType side leg } }
}"""


async def about(person, client):
    return (await client.query(PERSON, id=person.id)).professional


async def openings(person, client):
    return {
        (each.deal_type, each.side, each.leg) for each in (await about(person, client)).openings
    }


async def read_only(market, client):
    return Client(market.http, (await client.api_key_create(name="r", read_only=True)).token)


async def test_an_offers_json_makes_a_counter_that_changes_nothing(seller, buyer, player):
    payments = [{"amount": "5.50", "dueOn": "2028-01-01"}, {"amount": "7"}]
    terms = fee(3, {"instalments": {"payments": payments}}, conditions=["A medical"])
    offer = await bid(buyer, player, terms)
    query = "query ($id: ID!) { offer(id: $id) { terms { json } changes { field } } }"
    same = json.loads((await seller.query(query, id=offer.id)).offer.terms.json)
    counter = (await seller.offer_counter(offer_id=offer, terms=same)).offer
    assert (await buyer.query(query, id=counter.id)).offer.changes == []
    assert same["lines"][1]["instalments"]["payments"][0] == payments[0]


async def test_unsent_terms_read_as_they_will_once_sent(buyer, player):
    terms, shown = fee(3, conditions=["A medical"]), "terms { conditions lines { summary } }"
    query = f"""query ($id: ID!, $terms: TermsInput!) {{
      offer(id: $id) {{ {shown} }} valuation(terms: $terms) {{ {shown} }}
    }}"""
    found = await buyer.query(query, id=(await bid(buyer, player, terms)).id, terms=terms)
    assert found.valuation.terms == found.offer.terms


async def test_line_kinds_say_where_each_belongs(anonymous):
    query = "{ lineKinds { key name legs dealTypes onlyOnce } }"
    kinds = {kind.key: kind for kind in (await anonymous.query(query)).line_kinds}
    inputs = await anonymous.query('{ input: __type(name: "LineInput") { inputFields { name } } }')
    assert set(kinds) == {field.name for field in inputs.input.input_fields}
    share = kinds["wageShare"]
    assert (share.legs, share.deal_types, share.only_once) == (["CLUB"], ["LOAN"], True)
    assert (kinds["addOn"].name, kinds["addOn"].legs) == ("Add-on", ["CLUB", "PERSONAL"])


async def test_countries_are_footballs(anonymous):
    countries = (await anonymous.query("{ countries { code timeZone } }")).countries
    zones = {country.code: country.time_zone for country in countries}
    assert (zones["GB-SCT"], zones["SA"]) == ("Europe/London", "Asia/Riyadh")


async def test_each_seat_lists_what_it_can_do(market, admin, seller, player, agent):
    club = "DEALS OWN_NEEDS APPLICATIONS EXPORTS"
    his_side = "DEALS MANDATES APPLICATIONS"
    expected = {
        seller: (
            "MANAGE_ACCOUNT CREATE_NEED IMPORT_SQUAD SET_VISIBILITY SET_APPROVAL INVITE",
            club,
            "OWNER NEGOTIATOR SCOUT",
        ),
        await read_only(market, seller): ("", club, ""),
        await market.staff(seller, "NEGOTIATOR"): (
            "MANAGE_ACCOUNT CREATE_NEED IMPORT_SQUAD",
            club,
            "",
        ),
        await market.staff(seller, "SCOUT"): (
            "MANAGE_ACCOUNT CREATE_NEED",
            "OWN_NEEDS EXPORTS",
            "",
        ),
        await market.staff(seller, "SCOUT", "BASIC"): ("MANAGE_ACCOUNT", "EXPORTS", ""),
        player: ("MANAGE_ACCOUNT PROPOSE_MANDATE SET_VISIBILITY", his_side, ""),
        agent: ("MANAGE_ACCOUNT PROPOSE_MANDATE", his_side, ""),
        admin: (
            "MANAGE_ACCOUNT INVITE ADMINISTER",
            "DEALS CLAIMS AUDIT_TRAIL",
            "OWNER PROFESSIONAL AGENT",
        ),
    }
    for client, lists in expected.items():
        me = (await client.query("{ viewer { actions sections invitableRoles } }")).viewer
        assert tuple(map(" ".join, me.values())) == lists


async def test_only_a_member_has_a_password(admin, seller):
    for client, has_one in ((seller, True), (admin, False)):
        assert (await client.query("{ viewer { hasPassword } }")).viewer.has_password is has_one


async def test_a_claim_is_to_be_decided_once(market, sql, admin):
    await claim(market, sql, agent={"name": "An Agent", "licenceNumber": "1"})

    async def seen_by(client):
        return (await client.query("{ claims { nodes { id actions } } }")).claims.nodes[0]

    pending = await seen_by(admin)
    assert pending.actions == ["VERIFY", "REJECT"]
    assert (await seen_by(await read_only(market, admin))).actions == []
    await admin.claim_reject(id=pending.id, reason="Unknown.")
    assert (await seen_by(admin)).actions == []


async def test_of_two_claims_to_one_party_only_one_can_be_verified(market, sql, admin):
    club = await market.shadow_club("Valdora")
    for claimed in ({"clubId": club.id}, {"agent": {"name": "An Agent", "licenceNumber": "a1"}}):
        await claim(market, sql, "first@example.test", **claimed)
        await admin.claim_verify(id=await claim(market, sql, "second@example.test", **claimed))
        (left,) = await listed(admin, "claims(state: PENDING)", "id isTaken actions")
        assert (left.is_taken, left.actions) == (True, ["REJECT"])
        await admin.claim_reject(id=left, reason="Taken.")


async def test_a_listing_asks_for_what_its_lister_can_give(seller, buyer, player, leaver):
    found = [(await about(leaver, each)).listing_types for each in (seller, leaver, buyer)]
    assert found == [["PERMANENT", "LOAN", "FREE"], ["FREE"], []]
    assert (await about(player, player)).listing_types == []


async def test_a_deal_has_its_term_sheet_once_it_is_agreed(seller, buyer, player, leaver):
    await agree(seller, buyer, player)
    await bid(buyer, leaver)
    deals = await buyer.query("{ deals { nodes { stage hasTermSheet } } }")
    assert dict(deal.values() for deal in deals.deals.nodes) == {"AGREED": True, "OPEN": False}


async def test_listing_is_offered_to_whoever_can_list(seller, buyer, player, leaver):
    assert [(await about(player, each)).actions for each in (buyer, player)] == [[], []]
    assert (await about(leaver, leaver)).actions == ["LIST"]
    assert (await about(player, seller)).actions == ["LIST"]
    await seller.listing_publish(professional_id=player, asking=eur(1))
    assert (await about(player, seller)).actions == []


async def test_openings_follow_the_seat(market, anonymous, admin, seller, buyer, leaver):
    bids = {(kind, "ACQUIRING_CLUB", "CLUB") for kind in ("PERMANENT", "LOAN")}
    assert await openings(leaver, buyer) == bids | {("FREE", "ACQUIRING_CLUB", "PERSONAL")}
    assert await openings(leaver, await market.staff(buyer, "NEGOTIATOR", "SPORTING")) == bids
    assert await openings(leaver, seller) == {
        ("PERMANENT", "OWNING_CLUB", "CLUB"),
        ("LOAN", "OWNING_CLUB", "CLUB"),
        ("RENEWAL", "ACQUIRING_CLUB", "PERSONAL"),
    }
    scout = await market.staff(buyer, "SCOUT")
    for client in (anonymous, admin, scout, await read_only(market, buyer)):
        assert await openings(leaver, client) == set()


@pytest.mark.parametrize("opener", ["seller", "buyer", "leaver"])
async def test_an_opening_names_the_leg_that_the_first_offer_takes(
    market, seller, buyer, leaver, opener
):
    client = {"seller": seller, "buyer": buyer, "leaver": leaver}[opener]
    terms = {
        ("PERMANENT", "CLUB"): fee(),
        ("LOAN", "CLUB"): loan(),
        ("PERMANENT", "PERSONAL"): wages(),
        ("LOAN", "PERSONAL"): loan(),
        ("FREE", "PERSONAL"): free(),
        ("RENEWAL", "PERSONAL"): wages(dealType="RENEWAL"),
    }
    found = await openings(leaver, client)
    assert len(found) == 3
    for deal_type, side, leg in found:
        named = {} if side == "ACQUIRING_CLUB" else {"acquiring_club_id": buyer.id}
        offer = await bid(client, leaver, terms[deal_type, leg], **named)
        assert offer.leg == leg
        await client.deal_withdraw(deal_id=offer.deal, reason="Next.")


async def test_a_policy_is_told_in_arabic(market):
    query = """{ listingPolicyPreview(policy: {
      dealType: LOAN, restricted: true
      criteria: { minValue: { amount: "5", currency: "EUR" }, preferred: [VALUE] }
    }) { policy { summary } } }"""
    answer = await market.http.post(
        "/graphql", json={"query": query}, headers={"accept-language": "ar"}
    )
    summary = answer.json()["data"]["listingPolicyPreview"]["policy"]["summary"]
    assert summary.replace("\u2068", "").replace("\u2069", "") == (
        "العرض الذي لا يستوفي شرط نوع الصفقة «إعارة» يُحوَّل إلى «خارج النطاق»؛ "
        "العرض الذي لا يستوفي شرط قيمة مضمونة لا تقل عن EUR 5.00 يصل إلى الوارد مع تنبيه."
    )
