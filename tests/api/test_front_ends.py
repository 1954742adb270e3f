"""What lets a front end draw its forms and buttons without knowing a rule."""

import json

import pytest

from tests.support.client import Client
from tests.support.market import bid, eur, fee, free, loan, wages

PERSON = "query ($id: ID!) { professional(id: $id) { actions openings { dealType side leg } } }"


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
    expected = {
        seller: ["CREATE_NEED", "IMPORT_SQUAD", "SET_VISIBILITY", "SET_APPROVAL", "INVITE"],
        await market.staff(seller, "NEGOTIATOR"): ["CREATE_NEED", "IMPORT_SQUAD"],
        await market.staff(seller, "SCOUT"): ["CREATE_NEED"],
        await market.staff(seller, "SCOUT", "BASIC"): [],
        await read_only(market, seller): [],
        player: ["SET_VISIBILITY"],
        agent: [],
        admin: ["INVITE", "ADMINISTER"],
    }
    for client, actions in expected.items():
        assert (await client.query("{ viewer { actions } }")).viewer.actions == actions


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
