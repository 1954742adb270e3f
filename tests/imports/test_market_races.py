"""An import beside a running server, and beside another import."""

import asyncio

import pytest

from tests.imports.samples import NORTHBRIDGE, NOWHERE, PUERTO, player

SWAPPED = [player(10, club=NORTHBRIDGE), player(11, club=PUERTO)]


@pytest.fixture
def overlap(sql):
    """Holds the first change just short of its commit, until the second has to wait as well."""

    async def run(*changes):
        tasks = []
        async with sql.transaction(), asyncio.timeout(20):
            await sql.execute("LOCK TABLE audit IN SHARE MODE")
            for change in changes:
                tasks.append(asyncio.create_task(change))
                waiting = "SELECT count(*) FROM pg_locks WHERE NOT granted"
                while await sql.fetchval(waiting) < len(tasks):
                    await asyncio.sleep(0.005)
        return await asyncio.gather(*tasks)

    return run


@pytest.fixture
async def joining(load, market, imported):
    await load(players=[player(10), player(11, club=NORTHBRIDGE)])
    club = await imported("club", PUERTO)
    invited = await market.admin.invite_create(email="o@example.test", role="OWNER", club_id=club)
    return market.anonymous.invite_accept(token=invited.token, password="a long password")


@pytest.fixture
def holdings(sql):
    async def read():
        rows = await sql.fetch(
            """SELECT person.source_id, club.source_id, vouched FROM professional person
            LEFT JOIN tenure ON professional_id = person.id LEFT JOIN club ON club.id = club_id
            ORDER BY 1"""
        )
        return list(map(tuple, rows))

    return read


async def test_a_club_that_joins_first_keeps_the_squad_that_it_had(
    load, joining, overlap, holdings
):
    await overlap(joining, load(players=SWAPPED))
    assert await holdings() == [(10, PUERTO, True), (11, None, False)]


async def test_a_club_that_joins_second_vouches_for_the_squad_that_the_import_left(
    load, joining, overlap, holdings
):
    await overlap(load(players=SWAPPED), joining)
    assert await holdings() == [(10, NORTHBRIDGE, False), (11, PUERTO, True)]


async def test_a_command_that_vouches_for_a_person_first_wins(
    load, admin, imported, overlap, holdings
):
    await load(players=[player(club=NOWHERE)])
    confirming = admin.professional_confirm(professional_id=await imported("professional", 10))
    _, plan = await overlap(confirming, load())
    assert plan.players.kept == 1
    assert await holdings() == [(10, None, True)]


async def test_of_two_imports_at_once_the_second_finds_nothing_to_do(load, overlap, holdings):
    plans = await overlap(load(), load())
    assert [plan.changes_anything for plan in plans] == [True, False]
    assert await holdings() == [(10, PUERTO, False)]


async def test_a_club_that_joins_waits_for_files_that_take_its_player_and_do_not_name_it(
    load, joining, overlap, holdings
):
    leaving = load(clubs=[], players=[player(10, club=NORTHBRIDGE)], transfers=[])
    await overlap(leaving, joining)
    assert await holdings() == [(10, NORTHBRIDGE, False), (11, NORTHBRIDGE, False)]
