"""A statement that runs too long ends in a clear error, and changes nothing."""

import pytest

from app.db import connections, tables
from app.services.platform import open_platform
from app.web.app import build_app
from tests.support.client import Client
from tests.support.serving import client_of


async def test_a_statement_may_run_for_ten_seconds(platform):
    timeout = await platform.db.transact(
        lambda tx: tx.connection.fetchval("SHOW statement_timeout")
    )
    assert timeout == "10s"


@pytest.mark.parametrize(
    "operation",
    [
        "{ windows { id } }",
        """mutation { windowCreate(country: "IT", season: "2026/27", timeZone: "Europe/Rome",
          opensAt: "2027-01-02T00:00:00Z", closesAt: "2027-02-02T00:00:00Z") { window { id } } }""",
    ],
    ids=["query", "mutation"],
)
async def test_a_slow_statement_is_explained(
    admin, database_url, clock, sql, monkeypatch, operation
):
    monkeypatch.setitem(connections.SESSION_SETTINGS, "statement_timeout", "500ms")
    async with (
        open_platform(database_url, clock) as impatient,
        client_of(build_app(impatient)) as http,
    ):
        client = Client(http, admin.token)
        async with sql.transaction():
            await sql.execute(f"LOCK TABLE {tables.window.name}")
            (error,) = (await client.post(operation)).errors
        assert error.extensions == {"code": "LIMIT_EXCEEDED"}
        assert "more than 10 s" in error.message
        assert (await client.query("{ windows { id } }")).windows == []
