"""Finding people: names, criteria, order and pages. None of it sees what is withheld."""

import random
from datetime import date
from decimal import Decimal

import pytest
from dateutil.relativedelta import relativedelta
from strawberry.utils.str_converters import to_snake_case

from app.domain.criteria import Criterion
from app.domain.money import Money
from app.schema.types.common import MoneyInput
from app.schema.types.listings import CriteriaInput, as_criteria
from app.services.reads import cursors, searching
from tests.support.market import NEVER_EXISTED, TODAY, eur
from tests.support.searching import SEARCH, listed, names, search, walk


async def test_a_name_is_found_however_it_is_typed(market, anonymous):
    people = [
        "Mårten Ødegård",
        "Jean N'Dour-Keïta",
        "Luka De Vries",
        "أحمد مصطفى",
        "حمزة عَلي",
        "Иван Петров",
    ]
    for name in people:
        await market.record(name)
    for typed, at in {
        "odegard": 0,
        "ØDEGÅRD marten": 0,
        "Ma\u030arten": 0,
        "odegaard": 0,
        "odgard": 0,
        "odegrad": 0,
        "ndour": 1,
        "keita jean": 1,
        "devries": 2,
        "  luka   de vri ": 2,
        "احمد مصطفي": 3,
        "علي حمزه": 4,
        "петров": 5,
        "ivan petrov": 5,
    }.items():
        assert await names(anonymous, text=typed) == [people[at]], typed
    for typed in ("odegard luka", "zzzz", "%", "' | 'a':*", "\\"):
        assert await names(anonymous, text=typed) == [], typed
    assert len(await names(anonymous, text=" ")) == len(people)


async def test_whole_words_rank_first_then_people_in_a_squad(market, seller, anonymous):
    await market.record("Silvan Roth", seller)
    await market.record("Rui Silvo", seller)
    await market.record("Ze Silva")
    await market.record("Fernando Silva", seller)
    ranked = ["Fernando Silva", "Ze Silva", "Silvan Roth", "Rui Silvo"]
    assert await walk(anonymous, text="silva") == ranked


async def test_clubs_are_found_by_name_and_listed_in_order(market, seller, buyer):
    query = "query($text: String) { clubs(text: $text) { nodes { name isMember } } }"
    await market.shadow_club("Ávila")
    found = (await seller.query(query)).clubs.nodes
    assert [tuple(club.values()) for club in found] == [
        ("Ávila", False),
        ("Northbridge", True),
        ("Puerto Alto", True),
    ]
    assert [club.name for club in (await seller.query(query, text="alto puerta")).clubs.nodes] == [
        "Puerto Alto"
    ]


async def test_a_club_is_found_with_or_without_a_word_such_as_fc(market, anonymous):
    for name in ("Arsenal Football Club", "FC Arsenal Tula", "Arsenal FC", "FC Porto", "Arsenol"):
        await market.shadow_club(name)

    async def found(text):
        query = "query($text: String) { clubs(text: $text) { totalCount nodes { name } } }"
        page = (await anonymous.query(query, text=text)).clubs
        assert page.total_count == len(page.nodes)
        return [club.name for club in page.nodes]

    arsenals = ["Arsenal FC", "FC Arsenal Tula", "Arsenal Football Club", "Arsenol"]
    assert await found("Arsenal FC") == arsenals
    assert await found("Futebol Clube Porto") == ["FC Porto"]
    assert await found("fc") == ["FC Porto", "Arsenal FC", "FC Arsenal Tula"]
    assert await found("Arsenal United") == []


async def test_a_short_beginning_finds_the_same_names_whether_rare_or_common(
    market, anonymous, monkeypatch
):
    for name in ("Mara", "Marco", "Mario", "Marta", "Omar"):
        await market.record(name)
    as_rare = await walk(anonymous, text="mar")
    monkeypatch.setattr(searching, "_FEW_NAMES", 0)
    monkeypatch.setattr(searching, "_begins_few", searching._begins_few.__wrapped__)
    assert await walk(anonymous, text="mar") == as_rare
    assert (sorted(as_rare[:4]), as_rare[4:]) == (["Mara", "Marco", "Mario", "Marta"], ["Omar"])


async def test_each_sort_pages_through_every_row_once_with_empty_values_last(market, seller, buyer):
    await market.record("B", seller, "2029-06-30", bornOn="1990-01-01", marketValue=eur(5))
    await market.record("a", seller, "2031-06-30", bornOn="2005-01-01", marketValue=eur(40))
    await market.record("C", seller, "2030-06-30", bornOn="1999-01-01", marketValue=eur(9))
    empties = ["d", "e", "f"]
    for name in empties:
        await market.record(name, bornOn=None)
    for sort, known in {"AGE": "aCB", "VALUE": "BCa", "CONTRACT_END": "BCa"}.items():
        for descending in (False, True):
            found = await walk(buyer, sort=sort, descending=descending)
            assert found[:3] == list(known[::-1] if descending else known)
            assert sorted(found[3:]) == empties
    assert await walk(buyer, sort="NAME") == list("aBCdef")
    assert await walk(buyer) == await walk(buyer, sort="NEWEST") == list("fedCaB")
    assert await walk(buyer, sort="NEWEST", descending=False) == list("BaCdef")


async def test_a_withheld_value_shows_through_no_filter_order_cursor_or_count(
    market, sql, seller, rival
):
    for kind in ("VALUATION", "CONTRACT", "LISTING"):
        await seller.visibility_set(data_type=kind, audience="NOBODY")
    for number in range(1, 6):
        contract = {"yearlySalary": eur(number)}
        person = await market.record(
            f"P{number}", seller, f"203{number}-06-30", contract, marketValue=eur(number)
        )
        await seller.listing_publish(professional_id=person, asking=eur(number))
    searches = [{"sort": sort} for sort in ("VALUE", "ASKING", "CONTRACT_END")]
    searches += [
        {"criteria": {name: eur(3)}}
        for name in ("minValue", "maxValue", "maxAsking", "maxYearlySalary")
    ]
    searches.append({"criteria": {"contractEndsBy": "2033-06-30"}})
    before = [await search(rival, **each) for each in searches]
    assert [page.total_count for page in before] == [5, 5, 5, 0, 0, 0, 0, 0]
    assert [(await search(seller, **each)).total_count for each in searches] == [
        5,
        5,
        5,
        3,
        3,
        3,
        3,
        3,
    ]
    await sql.execute(
        """UPDATE professional SET value_amount = 6 - value_amount;
        UPDATE listing SET asking_amount = 6 - asking_amount;
        UPDATE tenure SET salary_amount = 6 - salary_amount,
            ends_on = '2040-01-01'::date - 400 * salary_amount::int"""
    )
    assert [await search(rival, **each) for each in searches] == before


async def test_listings_are_searched_by_their_price_and_by_the_move_that_they_offer(
    market, seller, buyer, player, leaver
):
    borrowed = await market.record("On Loan", seller)
    await seller.listing_publish(professional_id=player, asking=eur(30))
    await seller.listing_publish(
        professional_id=borrowed, asking=eur(2), policy={"dealType": "LOAN"}
    )
    await leaver.listing_publish(professional_id=leaver)
    assert await listed(buyer) == ["Teo Marin", "On Loan", "Iker Solana"]
    assert await listed(buyer, sort="ASKING") == ["On Loan", "Iker Solana", "Teo Marin"]
    assert await listed(buyer, criteria={"maxAsking": eur(29)}) == ["On Loan"]
    assert await names(buyer, criteria={"maxAsking": eur(29)}) == ["On Loan"]
    assert await listed(buyer, criteria={"dealTypes": ["PERMANENT"]}) == ["Iker Solana"]
    assert await listed(buyer, criteria={"dealTypes": ["LOAN"]}) == ["On Loan", "Iker Solana"]
    assert await listed(buyer, criteria={"dealTypes": ["FREE"]}) == ["Teo Marin"]


async def test_a_listing_ends_with_the_contract_and_stays_readable_by_its_lister(
    clock, seller, buyer, leaver
):
    listing = (await seller.listing_publish(professional_id=leaver)).listing
    clock.set("2027-07-01T00:00+02:00")
    assert (await listed(buyer), await buyer.read("listing", listing)) == ([], None)
    assert (await seller.read("listing", listing)).actions == []


FACTS = """name profileType position bornOn nationalities foot heightCm dealTypes contractEndsOn
    marketValue { amount currency } yearlySalary { amount currency } club { country }"""


def facts_of(row):
    def money(value):
        return value and Money(Decimal(value.amount), value.currency)

    born_on, ends_on = (
        day and date.fromisoformat(day) for day in (row.born_on, row.contract_ends_on)
    )
    return {
        Criterion.PROFILE_TYPE: row.profile_type,
        Criterion.POSITION: row.position,
        Criterion.AGE: born_on and relativedelta(TODAY, born_on).years,
        Criterion.NATIONALITY: tuple(row.nationalities),
        Criterion.FOOT: row.foot,
        Criterion.HEIGHT: row.height_cm,
        Criterion.DEAL_TYPE: tuple(row.deal_types),
        Criterion.VALUE: money(row.market_value),
        Criterion.SALARY: money(row.yearly_salary),
        Criterion.CONTRACT_END: ends_on,
        Criterion.CLUB_COUNTRY: row.club and row.club.country,
    }


def as_sent(name, value):
    if isinstance(value, dict):
        return MoneyInput(amount=Decimal(value["amount"]), currency=value["currency"])
    return date.fromisoformat(value) if name == "contractEndsBy" else value


async def test_sql_and_python_give_the_same_verdict_for_any_criteria(market, seller, buyer):
    rng = random.Random(7)
    moneys = [{"amount": amount, "currency": c} for amount in ("5", "6") for c in ("EUR", "GBP")]
    days = ["2027-06-30", "2027-07-09", "2027-07-10", "2030-06-30"]
    await seller.visibility_set(data_type="CONTRACT", audience="NOBODY")
    for number in range(30):
        await market.record(
            f"P{number}",
            rng.choice([seller, seller, buyer, None]),
            rng.choice(days),
            {"yearlySalary": rng.choice([None, *moneys])},
            profileType=rng.choice(["PLAYER", "COACH"]),
            bornOn=rng.choice([None, "2002-01-10", "2002-01-11", "2001-01-10"]),
            position=rng.choice([None, "GK", "CF"]),
            nationalities=rng.sample(["ES", "BR", "XK"], rng.randrange(3)),
            foot=rng.choice([None, "LEFT", "BOTH"]),
            heightCm=rng.choice([None, 179, 180]),
            marketValue=rng.choice([None, *moneys]),
        )
    options = {
        "profileType": ["PLAYER", "COACH"],
        "positions": [["GK"], ["gk", "CF"]],
        "minAge": [25, 26],
        "maxAge": [24, 25],
        "nationalities": [["ES"], ["BR", "XK"]],
        "foot": ["LEFT"],
        "minHeightCm": [180],
        "dealTypes": [["FREE"], ["LOAN"], ["RENEWAL"], ["PERMANENT"]],
        "minValue": moneys,
        "maxValue": moneys,
        "maxYearlySalary": moneys,
        "contractEndsBy": days,
        "clubCountries": [["ES"], ["GB-ENG", "IT"]],
        "preferred": [["AGE", "VALUE", "FOOT"]],
    }
    singles = [{name: value} for name, values in options.items() for value in values]
    pairs = [
        {name: rng.choice(options[name]) for name in rng.sample(list(options), 3)}
        for _ in range(12)
    ]
    matched = 0
    for viewer in (seller, buyer):
        rows = [edge.node for edge in (await search(viewer, node=FACTS)).edges]
        for criteria in singles + pairs:
            given = CriteriaInput(**{to_snake_case(k): as_sent(k, v) for k, v in criteria.items()})
            tests = [test for test in as_criteria(given).checked().tests() if test.required]
            meet = [r.name for r in rows if all(t.verdict(facts_of(r)) == "MET" for t in tests)]
            assert await names(viewer, criteria=criteria) == meet, criteria
            matched += 0 < len(meet) < len(rows)
    assert matched > 60


@pytest.mark.parametrize(
    "arguments",
    [
        {"first": 201},
        {"first": -1},
        {"after": "nonsense"},
        {
            "after": cursors.encode("NAME+", ["\0", NEVER_EXISTED]),
            "sort": "NAME",
        },
        {"after": "\ud800"},
        {"text": "a\0b"},
        {"text": "a b c d e f g h i"},
        {"criteria": {"nationalities": ["Spain"]}},
        {"criteria": {"minHeightCm": 2_000_000}},
    ],
)
async def test_a_bad_search_is_refused_with_its_cause(anonymous, arguments):
    answer = await anonymous.post(
        SEARCH.replace("ROOT", "professionals").replace("NODE", "id"), arguments
    )
    assert [error.extensions.code for error in answer.errors] == ["INVALID"]


async def test_a_cursor_serves_only_the_order_that_made_it(anonymous, player):
    after = (await search(anonymous, sort="NAME")).page_info.end_cursor
    query = SEARCH.replace("ROOT", "professionals").replace("NODE", "id")
    answer = await anonymous.post(query, {"after": after, "sort": "NAME", "descending": True})
    assert answer.errors[0].message == "That is not a cursor of this list in this order."
