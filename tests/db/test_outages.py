"""A database that hangs or drops its connections costs a clear error, and is then used again."""

import asyncio
import os
import signal
from contextlib import contextmanager

import pytest
from sqlalchemy import func, select

from app.db import connections, pool
from app.db.database import open_database
from app.db.pool import Pooling
from app.db.statements import Statement, only
from app.errors import DatabaseUnavailable

BACKEND = Statement(select(func.pg_backend_pid()), only)
WAYS = {
    "read": lambda db: db.fetch(BACKEND, {}),
    "replanned": lambda db: db.fetch(Statement(select(1), only, replanned=True), {}),
    "change": lambda db: db.transact(lambda tx: tx.fetch(BACKEND, {})),
    "ping": lambda db: db.ping(),
}


@pytest.fixture
async def db(database_url):
    async with open_database(database_url, Pooling(size=1)) as db:
        yield db


@contextmanager
def hung(backend):
    """The connection stays open and silent, as when its machine is gone."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(connections, "SILENCE_SECONDS", 0.05 - connections.STATEMENT_SECONDS)
        os.kill(backend, signal.SIGSTOP)
        try:
            yield patch
        finally:
            os.kill(backend, signal.SIGCONT)


@pytest.mark.parametrize("way", WAYS)
async def test_a_silent_connection_is_given_up(db, way):
    [backend] = await db.fetch(BACKEND, {})
    with hung(backend), pytest.raises(DatabaseUnavailable, match="cannot be reached"):
        await WAYS[way](db)
    assert await db.fetch(BACKEND, {}) != [backend]


@pytest.mark.parametrize("way", WAYS)
async def test_a_dropped_connection_costs_one_error_at_most(db, sql, way):
    [backend] = await db.fetch(BACKEND, {})
    os.kill(backend, signal.SIGTERM)
    [outcome] = await asyncio.gather(WAYS[way](db), return_exceptions=True)
    assert isinstance(outcome, DatabaseUnavailable | list | None)
    assert await db.fetch(BACKEND, {}) != [backend]


async def test_a_change_cut_short_says_that_it_may_have_been_made(db):
    async def work(tx):
        with hung(await tx.first(BACKEND, {})):
            await tx.fetch(BACKEND, {})

    with pytest.raises(DatabaseUnavailable, match="check whether it was made"):
        await db.transact(work)


async def test_a_caller_that_gives_up_on_a_silent_connection_frees_its_place(db):
    [backend] = await db.fetch(BACKEND, {})
    with hung(backend), pytest.raises(TimeoutError):
        await asyncio.wait_for(WAYS["read"](db), 0.01)
    assert await db.fetch(BACKEND, {}) != [backend]


async def test_nobody_queues_for_ever(db, monkeypatch):
    async def work(tx):
        monkeypatch.setattr(pool, "QUEUE_SECONDS", 0.01)
        with pytest.raises(DatabaseUnavailable):
            await db.ping()

    await db.transact(work)


async def test_a_longer_allowance_ends_with_its_transaction(db):
    await db.transact(lambda tx: tx.allow(seconds=None))
    [backend] = await db.fetch(BACKEND, {})
    with hung(backend), pytest.raises(DatabaseUnavailable):
        await db.ping()


async def test_a_connection_left_in_a_transaction_is_cleaned_before_its_next_use(db):
    async with db._pool.acquire() as connection:
        await connection.execute("BEGIN; SET LOCAL work_mem = '77MB'")
    assert await db._pool.fetch("SELECT 1 WHERE current_setting('work_mem') = '77MB'") == []


async def test_a_connection_at_hand_goes_back_to_the_pool_that_renews_it(db, monkeypatch):
    monkeypatch.setattr(pool, "_AT_HAND_SECONDS", 0)
    first = await db.fetch(BACKEND, {})
    await db._pool._tidying
    await db._pool._pool.expire_connections()
    assert await db.fetch(BACKEND, {}) != first
