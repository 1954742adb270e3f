"""Finding names, and a whole transfer, on the public files, where they are at hand."""

import os
from itertools import cycle
from pathlib import Path
from random import Random

import pytest

from app.db.database import open_database
from app.imports.market.files import read_market
from app.imports.market.writing import import_market
from tests.imports.typing_names import WAYS
from tests.support.market import START, TODAY, consent_to, eur, fee, personal_offer, register, wages

FOLDER = Path(__file__).parents[3] / "shared/data/market"
ARSENAL, REAL_MADRID, LAZIO = 11, 418, 398

pytestmark = pytest.mark.skipif(not FOLDER.is_dir(), reason=f"{FOLDER} is absent")


@pytest.fixture(scope="module")
async def importer(database_url, sql):
    """Connections of its own, as the command has. Deleting so many rows one by one is slow."""
    async with open_database(database_url) as db:
        yield db
    await sql.execute(
        "SET LOCAL session_replication_role = replica; TRUNCATE competition, professional CASCADE"
    )


@pytest.fixture(scope="module")
async def first_import(importer, empty_database):
    await empty_database()
    files = read_market(FOLDER, TODAY)
    return files, await import_market(importer, files, lambda: START)


@pytest.fixture
def platform(_platform, clock, first_import):
    """These tests share one import, so the database is not emptied between them."""
    return _platform


async def test_98_in_100_names_find_their_player_in_the_first_five(admin, sql):
    """Only the player himself counts: a namesake in his place is a miss."""
    rng, missed = Random(int(os.environ.get("NAMES_SEED", "1"))), []
    players = await sql.fetch("SELECT id::text, name FROM professional ORDER BY source_id")
    query = "query($text: String) { professionals(text: $text, first: 5) { nodes { id name } } }"
    for (id, name), (way, type_it) in zip(rng.sample(players, 1_000), cycle(WAYS.items())):
        typed = type_it(name, rng)
        found = (await admin.query(query, text=typed)).professionals.nodes
        if id not in [node.id for node in found]:
            missed.append((way, name, typed, [node.name for node in found]))
    print(f"{len(missed)} missed", *missed, sep="\n")
    assert len(missed) <= 20


async def test_a_real_player_moves_between_two_real_clubs(
    market, admin, importer, first_import, clock, imported, row_versions
):
    files, plan = first_import
    added = [plan.competitions.added, plan.clubs.added, plan.players.added, plan.transfers.added]
    assert list(map(len, added)) == [67, 796, 47_701, 40_208]
    assert [(found.column, found.cells) for found in files.emptied] == [("height_in_cm", 13)]
    before = await row_versions()
    assert not (await import_market(importer, files, clock)).changes_anything
    assert await row_versions() == before

    people = "query($text: String) { professionals(text: $text) { nodes { id name standing } } }"
    klose = (await admin.query(people, text="miroslav klose")).professionals.nodes[0]
    assert (klose.name, klose.standing) == ("Miroslav Klose", "UNCONFIRMED")
    seller, buyer, rival = [
        await market.join(await imported("club", id)) for id in (ARSENAL, REAL_MADRID, LAZIO)
    ]
    record = (await admin.query(people, text="odegaard martin")).professionals.nodes[0]
    assert record.name == "Martin Ødegaard"
    player = await market.seat(admin, "PROFESSIONAL", record.id, professional_id=record.id)
    agent = await market.agent(player, may_answer=True)
    await market.window(country="ES")
    await seller.listing_publish(professional_id=player, asking=eur(90_000_000))
    (listing,) = (
        await buyer.query('{ listings(text: "odegard") { nodes { id } } }')
    ).listings.nodes

    async with agent.subscribe("type leg offer { leg }") as stream:
        terms = fee(
            50_000_000,
            {"instalments": {"total": "21000000", "count": 3}},
            {"addOn": {"amount": "5000000", "trigger": "League title"}},
            {"sellOn": {"percent": "10", "basis": "PROFIT"}},
        )
        opened = await buyer.deal_open(professional_id=player, listing_id=listing, terms=terms)
        counter = (await seller.offer_counter(offer_id=opened.offer, terms=fee(85_000_000))).offer
        await buyer.offer_accept(offer_id=counter)
        personal = await personal_offer(buyer, opened.deal, wages(15_000_000))
        await player.offer_accept(offer_id=personal)
        assert (await player.consent_give(**consent_to(personal))).deal.stage == "AGREED"
        assert (await register(buyer, player, opened.deal)).stage == "REGISTERED"
        followed = await stream.until("DEAL_REGISTERED")

    assert [(event.type, event.leg, event.offer) for event in followed] == [
        ("DEAL_REACHED_YOU", None, None),
        ("LEG_STATE_CHANGED", "CLUB", None),
        ("LEG_STATE_CHANGED", "CLUB", None),
        ("CONSENT_GIVEN", None, None),
        ("OFFER_SENT", "PERSONAL", {"leg": "PERSONAL"}),
        ("OFFER_ACCEPTED", "PERSONAL", {"leg": "PERSONAL"}),
        ("CONSENT_GIVEN", None, None),
        ("DEAL_AGREED", None, None),
        ("DEAL_SIGNED", None, None),
        ("DEAL_SIGNED", None, None),
        ("DEAL_REGISTERED", None, None),
    ]
    assert (await rival.deal(opened.deal), await rival.offer(counter)) == (None, None)
    assert (await rival.inbox(), await rival.told()) == ([], [])

    assert not (await import_market(importer, files, clock)).changes_anything
    for club, holds_him in ((buyer, True), (seller, False)):
        squad = (await rival.read("club", club, "squad(first: 200) { nodes { id } }")).squad.nodes
        assert ({"id": player.id} in squad) is holds_him
