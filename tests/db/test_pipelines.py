"""Reads that share a round trip each get their own rows, and their own faults."""

import asyncio

import asyncpg
import pytest
from sqlalchemy import Integer, bindparam, func, select

from app.db import pipelines
from app.db.connections import Connection
from app.db.database import open_database
from app.db.pipelines import MOST_IN_A_PIPELINE, ROWS_IN_A_SHARE
from app.db.statements import Statement, as_tuple
from app.errors import DatabaseUnavailable

_COUNT = bindparam("count", type_=Integer)
_step = func.generate_series(1, _COUNT).column_valued()
COUNTDOWN = Statement(select(_COUNT, 60 // (_COUNT - 13), _step).order_by(_step.desc()), as_tuple)
LOCKING = Statement(select(_COUNT, func.pg_advisory_xact_lock_shared(_COUNT)), as_tuple).piped


@pytest.fixture
async def busy(database_url):
    async with open_database(database_url) as db, db.snapshot():
        yield db


@pytest.fixture
def trips(monkeypatch):
    sizes, send = [], Connection.fetchmany

    def counted(connection, sql, arguments, **options):
        sizes.append(len(arguments))
        return send(connection, sql, arguments, **options)

    monkeypatch.setattr(Connection, "fetchmany", counted)
    return sizes


def ask(db, *counts):
    return [asyncio.create_task(db.fetch(COUNTDOWN.piped, {"count": n})) for n in counts]


async def alone(db, *counts):
    return [await db.fetch(COUNTDOWN, {"count": count}) for count in counts]


async def test_each_read_gets_its_own_rows_in_order(busy, trips):
    counts = [3, 0, 3, 1, 0, 0, 5, 2, 4] * MOST_IN_A_PIPELINE
    assert await asyncio.gather(*ask(busy, *counts)) == await alone(busy, *counts)
    assert trips == [MOST_IN_A_PIPELINE] * 9


@pytest.mark.parametrize(
    ("count", "fault"), [(13, asyncpg.DivisionByZeroError), (2**40, asyncpg.DataError)]
)
async def test_one_reads_fault_is_its_own(busy, count, fault):
    first, failed, last = await asyncio.gather(*ask(busy, 2, count, 3), return_exceptions=True)
    assert isinstance(failed, fault)
    assert [first, last] == await alone(busy, 2, 3)


async def test_a_read_that_is_held_up_holds_up_no_other(busy, sql, monkeypatch):
    monkeypatch.setattr(pipelines, "PATIENCE_SECONDS", 0.05)
    async with sql.transaction():
        await sql.execute("SELECT pg_advisory_xact_lock(2)")
        first, held, last = (
            asyncio.create_task(busy.fetch(LOCKING, {"count": n})) for n in (1, 2, 3)
        )
        assert await asyncio.wait_for(asyncio.gather(first, last), 5) == [[(1, None)], [(3, None)]]
        assert not held.done()
    assert await held == [(2, None)]


async def sent(db, trips, count):
    task, before = asyncio.create_task(db.fetch(LOCKING, {"count": count})), len(trips)
    async with asyncio.timeout(5):
        while len(trips) == before:
            await asyncio.sleep(0.001)
    return task


async def test_reads_gather_while_one_of_their_shape_is_away(busy, sql, trips, monkeypatch):
    monkeypatch.setattr(pipelines, "QUEUEING_SECONDS", 60)
    async with sql.transaction():
        await sql.execute("SELECT pg_advisory_xact_lock(1)")
        reads = [await sent(busy, trips, 1)]
        for count in (2, 3, 4):
            reads.append(asyncio.create_task(busy.fetch(LOCKING, {"count": count})))
            assert await asyncio.gather(*ask(busy, 1)) == await alone(busy, 1)
    answers = await asyncio.wait_for(asyncio.gather(*reads), 5)
    assert answers == [[(count, None)] for count in (1, 2, 3, 4)]
    assert trips == [1, 1, 1, 1, 3]


async def test_a_read_passes_a_trip_that_is_held_up(busy, sql, trips):
    async with sql.transaction():
        await sql.execute("SELECT pg_advisory_xact_lock(1)")
        held = await sent(busy, trips, 1)
        assert await asyncio.wait_for(busy.fetch(LOCKING, {"count": 2}), 5) == [(2, None)]
        assert not held.done()
    assert await held == [(1, None)]


async def test_other_work_gets_a_turn_between_long_answers(busy):
    first, second = ask(busy, ROWS_IN_A_SHARE, ROWS_IN_A_SHARE)
    await first
    assert not second.done()
    assert [await second] == await alone(busy, ROWS_IN_A_SHARE)


async def test_a_connection_keeps_few_plans_however_many_shapes_callers_ask_for(database_url):
    async with open_database(database_url) as db, db.snapshot() as tx:
        for shape in range(400):
            await tx.connection.fetch(f"SELECT {shape}")
        assert len(await tx.connection.fetch("SELECT FROM pg_prepared_statements")) < 300


async def test_a_caller_that_gives_up_leaves_the_others_their_answers(busy):
    leaving, *staying = ask(busy, 1, 2, 3)
    await asyncio.sleep(0)
    leaving.cancel()
    assert await asyncio.gather(*staying) == await alone(busy, 2, 3)


async def test_an_outage_reaches_every_caller(busy, monkeypatch):
    def lost(*_, **__):
        raise ConnectionResetError

    monkeypatch.setattr(Connection, "fetchmany", lost)
    outcomes = await asyncio.gather(*ask(busy, 1, 2), return_exceptions=True)
    assert [type(each) for each in outcomes] == [DatabaseUnavailable] * 2


async def test_a_read_on_an_idle_server_goes_at_once(database_url, trips):
    async with open_database(database_url) as db:
        assert await asyncio.gather(*ask(db, 2)) == await alone(db, 2)
    assert trips == []
