"""Callers choose the statements, so what a session keeps of them is bounded."""

from app.db import plans
from app.db.pool import Pooling, open_pool

KEPT = "SELECT statement FROM pg_prepared_statements WHERE statement LIKE '%' || 'xxx' || '%--'"


async def test_long_statements_are_dropped_sooner_and_the_least_used_first(
    monkeypatch, database_url
):
    monkeypatch.setattr("app.db.pool._PLANS_KEPT", 20)
    room = 20 * plans.CHARACTERS_A_PLAN
    often, *others = [f"SELECT {at}, '{'x' * (room // 4)}' --" for at in range(8)]
    async with open_pool(database_url, Pooling(size=1)) as pool:
        for other in others:
            await pool.fetch(often)
            await pool.fetch(other)
        assert {row[0] for row in await pool.fetch(KEPT)} == {often, *others[-2:]}
        assert await pool.fetch(f"SELECT length('{'x' * room}')") == [(room,)]
