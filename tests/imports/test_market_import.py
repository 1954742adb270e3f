"""What an import writes, and what it leaves alone."""

from datetime import date

import asyncpg
import pytest

from app.imports.market.plan import Unconfirmed
from tests.imports.samples import NORTHBRIDGE, NOWHERE, PUERTO, club, player, transfer
from tests.support.market import bid, eur

PLACE = "standing club { name } contractEndsOn"
UNCONFIRMED = {"standing": "UNCONFIRMED", "club": None, "contractEndsOn": None}


def at(name, ends_on="2030-06-30"):
    return {"standing": "UNDER_CONTRACT", "club": {"name": name}, "contractEndsOn": ends_on}


@pytest.fixture
def read(admin, imported):
    async def read(selection=PLACE, id=10):
        return await admin.professional(await imported("professional", id), selection)

    return read


async def test_an_imported_player_is_found_at_a_club_that_is_not_a_member(load, admin):
    await load()
    found = await admin.query(
        """{ professionals(text: "solanna iker") { nodes { name bornOn position nationalities foot
            heightCm marketValue { amount currency } club { name country isMember } } } }"""
    )
    assert found.professionals.nodes == [
        {
            "name": "Iker Solana",
            "bornOn": "2000-03-24",
            "position": "CF",
            "nationalities": ["ES"],
            "foot": "LEFT",
            "heightCm": 184,
            "marketValue": eur("20000000.00"),
            "club": {"name": "Puerto Alto", "country": "ES", "isMember": False},
        }
    ]


@pytest.mark.parametrize(
    ("row", "reason"),
    [
        (player(ends="2026-06-30"), Unconfirmed.RUN_OUT),
        (player(club=NOWHERE), Unconfirmed.UNKNOWN_CLUB),
        (player(club=""), Unconfirmed.UNKNOWN_CLUB),
        (player(ends="", last_season=2025), Unconfirmed.NOT_IN_NEWEST_SEASON),
    ],
)
async def test_no_free_agent_is_invented(load, read, row, reason):
    plan = await load(players=[row, player(11)])
    assert plan.unconfirmed == {reason: 1}
    assert await read(f"{PLACE} dealTypes") == UNCONFIRMED | {"dealTypes": []}


async def test_an_unknown_contract_end_in_the_newest_season_opens_no_free_window(load, read):
    await load(players=[player(ends="")])
    assert await read() == at("Puerto Alto", None)
    assert "FREE" not in (await read("dealTypes")).deal_types


async def test_a_contract_runs_out_at_its_own_clubs_midnight(load, read, clock):
    clock.set("2027-01-10T23:30Z")
    await load(players=[player(ends="2027-01-10"), player(11, club=NORTHBRIDGE, ends="2027-01-10")])
    assert (await read(), await read(id=11)) == (UNCONFIRMED, at("Northbridge", "2027-01-10"))


async def test_a_second_run_changes_no_row_even_after_a_contract_has_run_out(
    load, read, clock, row_versions
):
    await load()
    before = await row_versions()
    assert not (await load()).changes_anything
    clock.set("2031-01-01T00:00Z")
    assert not (await load()).changes_anything
    assert await row_versions() == before
    assert await read() == UNCONFIRMED


async def test_a_dry_run_counts_and_writes_nothing(load, row_versions):
    await load()
    before = await row_versions()
    plan = await load(players=[player(foot="right"), player(11)], dry_run=True)
    assert (plan.players.updated, plan.players.added) == ([10], [11])
    assert await row_versions() == before


async def test_later_files_rename_move_extend_and_release_without_duplicating(
    load, read, admin, sql, clock
):
    await load()
    renamed = [club(PUERTO, "Puerto Bajo", "ES1")]
    await load(players=[player(name="Iker Montaña", ends="2027-06-30")], clubs=renamed)
    assert await read() == at("Puerto Bajo", "2027-06-30")
    found = await admin.query('{ professionals(text: "montana") { totalCount } }')
    assert found.professionals.total_count == 1
    assert await sql.fetchval("SELECT person_sort_name FROM tenure") == "iker montana"

    clock.set("2027-08-01T00:00Z")
    await load(players=[player(club=NORTHBRIDGE)])
    assert await read() == at("Northbridge")
    counts = "SELECT (SELECT count(*) FROM professional), (SELECT count(*) FROM tenure)"
    assert tuple(await sql.fetchrow(counts)) == (1, 1)

    await load(players=[player(club=NOWHERE)])
    assert await read() == UNCONFIRMED
    assert await sql.fetchval("SELECT count(*) FROM audit WHERE action = 'importMarket'") == 4


async def test_what_later_files_leave_out_stays(load, read, row_versions):
    await load()
    before = await row_versions()
    await load(competitions=[], clubs=[], players=[], transfers=[])
    assert await row_versions() == before
    await load(competitions=[], clubs=[], players=[player(11)], transfers=[])
    assert await read(id=11) == at("Puerto Alto")


async def test_only_what_the_files_bear_on_is_read(load):
    people = [player(10), player(11, club=NORTHBRIDGE), player(12, club=NORTHBRIDGE)]
    await load(players=people, transfers=[transfer(11), transfer(12)])
    later = transfer(11, on="2020-01-02", to_club_id=NOWHERE)
    plan = await load(competitions=[], clubs=[], players=[player(club=NOWHERE)], transfers=[later])
    assert (plan.players.before.keys(), plan.competitions.before) == ({10, 11}, {})
    assert plan.clubs.before.keys() == {PUERTO}
    assert list(plan.transfers.before) == plan.transfers.removed == ["11:2024-07-15:999:1"]


async def test_a_corrected_transfer_replaces_the_old_one(load, sql, imported):
    await load()
    await load(transfers=[transfer(on="2024-06-30"), transfer(on="2020-01-02", transfer_fee="")])
    await load(transfers=[transfer(on="2024-06-30"), transfer(on="2020-01-02", transfer_fee=0)])
    rows = await sql.fetch(
        """SELECT moved_on, season, fee_amount, from_club_id, from_club_name, to_club_id::text
        FROM past_transfer ORDER BY moved_on"""
    )
    route = (None, "Río Seco", (await imported("club", PUERTO)).id)
    assert list(map(tuple, rows)) == [
        (date(2020, 1, 2), "2019/20", 0, *route),
        (date(2024, 6, 30), "2023/24", 1_500_000, *route),
    ]


async def test_rows_that_cannot_be_placed_are_skipped_and_counted(load, read):
    plan = await load(
        clubs=[club(PUERTO, "Puerto Alto", "XX9")], transfers=[transfer(77), transfer(on="")]
    )
    assert (plan.clubs.skipped, plan.transfers.skipped, plan.transfers.added) == (1, 2, [])
    assert await read() == UNCONFIRMED


async def test_a_move_in_the_files_closes_the_deals_that_it_undoes(load, market, buyer, imported):
    await load()
    offer = await bid(buyer, await imported("professional", 10))
    await load(players=[player(club=NORTHBRIDGE)])
    await market.settle()
    assert await buyer.deal(offer.deal, "stage closeReason") == {
        "stage": "CLOSED",
        "closeReason": "CONTRACT_CHANGED",
    }


async def test_a_member_club_keeps_its_record_and_its_squad(load, read, market, imported):
    await load(players=[player(), player(11, club=NORTHBRIDGE)])
    owner = await market.join(await imported("club", PUERTO))
    plan = await load(
        clubs=[club(PUERTO, "Renamed", "GB1")],
        players=[player(name="Renamed", club=NORTHBRIDGE), player(11), player(12)],
    )
    assert (plan.clubs.kept, plan.players.kept) == (1, 1)
    assert plan.unconfirmed == {Unconfirmed.MEMBER_CLUB: 2}
    assert await owner.read("club", owner, "name country squad { nodes { name } }") == {
        "name": "Puerto Alto",
        "country": "ES",
        "squad": {"nodes": [{"name": "Iker Solana"}]},
    }
    assert [await read(id=11), await read(id=12)] == [UNCONFIRMED] * 2


async def test_a_confirmed_free_agent_is_not_put_back_under_contract(load, read, admin, imported):
    await load(players=[player(club=NOWHERE)])
    await admin.professional_confirm(professional_id=await imported("professional", 10))
    await load()
    assert (await read()).standing == "UNATTACHED"


async def test_nobody_with_a_seat_is_given_a_contract(load, read, market, imported):
    await load(players=[player(club=NOWHERE)])
    person = await imported("professional", 10)
    await market.seat(market.admin, "PROFESSIONAL", person.id, professional_id=person.id)
    assert (await load()).players.kept == 1
    assert await read() == UNCONFIRMED


async def test_a_failure_at_the_last_step_leaves_nothing(load, sql, row_versions):
    before = await row_versions()
    await sql.execute("ALTER TABLE audit ADD CONSTRAINT refused CHECK (action <> 'importMarket')")
    try:
        with pytest.raises(asyncpg.CheckViolationError):
            await load()
    finally:
        await sql.execute("ALTER TABLE audit DROP CONSTRAINT refused")
    assert await row_versions() == before
