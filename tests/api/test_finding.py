"""Clubs by criteria, one search for everything, and counts for filter menus."""

from collections import Counter
from random import Random
from uuid import UUID

import pytest

from tests.support.market import eur
from tests.support.searching import names, search, walk

FACETS = """query($text: String, $criteria: CriteriaInput, $upTo: Int) {
  found: ROOT(text: $text, criteria: $criteria, upTo: $upTo) { counted isComplete
    positions { value count } nationalities { value count }
    clubCountries { value count } dealTypes { value count } } }"""


async def facets(viewer, root="professionalFacets", **arguments):
    return (await viewer.query(FACETS.replace("ROOT", root), **arguments)).found


def tally(counts):
    return {each["value"]: each["count"] for each in counts}


async def test_clubs_are_found_by_country_competition_and_membership(
    market, admin, sql, seller, buyer
):
    shadow = await market.shadow_club("Puerto Bajo", "ES")
    league = (await admin.competition_create(name="Liga")).competition
    await sql.execute(
        "UPDATE club SET competition_id = $1 WHERE id = $2", UUID(league.id), UUID(shadow.id)
    )
    for arguments, expected in {
        'countries: ["es"]': ["Puerto Alto", "Puerto Bajo"],
        "isMember: true": ["Northbridge", "Puerto Alto"],
        'text: "puerto", isMember: false': ["Puerto Bajo"],
        f'competitionIds: ["{league.id}"]': ["Puerto Bajo"],
        'text: "puerto", countries: ["IT"]': [],
    }.items():
        query = f"{{ clubs({arguments}) {{ totalCount nodes {{ name }} }} }}"
        found = (await market.anonymous.query(query)).clubs
        assert ([club.name for club in found.nodes], found.total_count) == (expected, len(expected))


async def test_one_call_finds_people_listings_and_clubs(market, seller, buyer):
    listed = await market.record("Rui Puerto", seller, position="GK")
    await market.record("Ana Puerta", buyer)
    await seller.listing_publish(professional_id=listed)
    query = """query($criteria: CriteriaInput) { search(text: "puerto", criteria: $criteria) {
        professionals { nodes { name } } clubs { nodes { name } }
        listings { nodes { professional { name } } } } }"""

    async def found(viewer, **criteria):
        kinds = (await viewer.query(query, criteria=criteria)).search
        return [
            [row.get("professional", row)["name"] for row in kinds[kind]["nodes"]]
            for kind in ("professionals", "listings", "clubs")
        ]

    assert await found(buyer) == [["Rui Puerto", "Ana Puerta"], ["Rui Puerto"], ["Puerto Alto"]]
    assert await found(market.anonymous, positions=["GK"]) == [["Rui Puerto"], [], ["Puerto Alto"]]
    assert await found(buyer, clubCountries=["GB-ENG"]) == [["Ana Puerta"], [], []]


async def test_short_words_come_whole_then_begun_then_slipped(market, anonymous):
    for name in ("Eli Roth", "Alim Roth", "Ali Hassan", "Ali", "Omar Roth"):
        await market.record(name)
    assert await walk(anonymous, text="ali") == ["Ali", "Ali Hassan", "Alim Roth", "Eli Roth"]
    assert await names(anonymous, text="o") == ["Omar Roth"]


async def test_an_agent_pages_by_age_past_every_minor_but_his_client(market, seller):
    client = await market.person("Client", seller, bornOn="2010-05-01")
    agent = await market.agent(client)
    for name, born_on in {
        "Younger": "2011-01-01",
        "Adult tomorrow": "2009-01-11",
        "Adult today": "2009-01-10",
        "Old": "1990-01-01",
        "Older": "1980-01-01",
        "Unknown": None,
    }.items():
        await market.record(name, seller, bornOn=born_on)
    known = ["Client", "Adult today", "Old", "Older"]
    assert await walk(agent, sort="AGE") == [*known, "Unknown"]
    assert await walk(agent, sort="AGE", descending=True) == [*known[::-1], "Unknown"]


@pytest.fixture
async def crowd(market, seller, buyer):
    rng = Random(3)
    for number in range(24):
        club = rng.choice([seller, seller, buyer, None])
        person = await market.record(
            f"{rng.choice(['Rui Silva', 'Rui Silvo', 'Ruiz Roth'])} {number}",
            club,
            rng.choice(["2027-06-30", "2030-06-30"]),
            bornOn=rng.choice([None, "2000-01-01", "2001-01-01"]),
            position=rng.choice([None, "GK", "CF"]),
            nationalities=rng.sample(["ES", "BR", "XK"], rng.randrange(3)),
            marketValue=rng.choice([None, eur(1), eur(2)]),
        )
        if club and number % 3:
            asking = rng.choice([None, eur(1), eur(2)])
            await club.listing_publish(professional_id=person, asking=asking)


@pytest.mark.parametrize("root", ["professionals", "listings"])
async def test_short_pages_of_any_search_add_up_to_one_long_page(crowd, buyer, root):
    sorts = [None, "NEWEST", "AGE", "VALUE", "ASKING", "CONTRACT_END", "NAME"]
    for text, descending in ((None, False), ("silva", True), ("silva", False), ("rui", True)):
        for sort in sorts:
            wanted = {"text": text, "sort": sort, "descending": descending}
            whole, edges = await search(buyer, root, "id", **wanted), []
            while len(edges) < whole.total_count:
                after = edges[-1].cursor if edges else None
                page = await search(buyer, root, "id", first=4, after=after, **wanted)
                assert page.edges, wanted
                edges += page.edges
            assert edges == whole.edges, wanted
            assert len({edge.node.id for edge in edges}) == whole.total_count > 4


@pytest.mark.parametrize("wanted", [{}, {"text": "silva"}, {"criteria": {"positions": ["GK"]}}])
async def test_facets_count_the_rows_that_the_search_finds(crowd, seller, buyer, anonymous, wanted):
    await seller.visibility_set(data_type="PROFILE", audience="CLUBS")
    fields = "position nationalities dealTypes club { country }"
    for viewer, root, counted, node in (
        (anonymous, "professionals", "professionalFacets", fields),
        (buyer, "professionals", "professionalFacets", fields),
        (buyer, "listings", "listingFacets", f"professional {{ {fields} }}"),
    ):
        edges = (await search(viewer, root, node, **wanted)).edges
        people = [edge.node.professional if root == "listings" else edge.node for edge in edges]
        found = await facets(viewer, counted, **wanted)
        assert (found.counted, found.is_complete) == (len(people), True)
        assert tally(found.positions) == Counter(p.position for p in people if p.position) != {}
        assert tally(found.nationalities) == Counter(n for p in people for n in p.nationalities)
        assert tally(found.club_countries) == Counter(p.club.country for p in people if p.club)
        assert tally(found.deal_types) == Counter(t for p in people for t in p.deal_types)


async def test_facets_say_when_they_stopped_and_hidden_rows_use_up_no_bound(
    market, seller, anonymous
):
    await seller.visibility_set(data_type="PROFILE", audience="NOBODY")
    for club in (None, seller, seller, None, seller, None):
        await market.record("Someone", club)
    for up_to, expected in ((2, (2, False)), (3, (3, True)), (4, (3, True))):
        found = await facets(anonymous, upTo=up_to)
        assert (found.counted, found.is_complete) == expected
        assert tally(found.positions) == {"CF": found.counted}
    refused = await anonymous.post(FACETS.replace("ROOT", "listingFacets"), {"upTo": 0})
    assert refused.errors[0].message == "upTo must be from 1 to 1000000, not 0."


async def test_a_club_on_file_is_given_an_arabic_name_and_found_by_it(admin, anonymous, buyer):
    query = '{ clubs(text: "الاهلي") { nodes { name } } }'
    await buyer.club_arabic_name_set(club_id=buyer, arabic_name="الأهلي")
    assert (await anonymous.query(query)).clubs.nodes == [{"name": "Northbridge"}]
    await admin.club_arabic_name_set(club_id=buyer)
    assert (await anonymous.query(query)).clubs.nodes == []
