import pytest

from app.imports.market.writing import import_market
from tests.imports.samples import market_files
from tests.support.client import Answer


@pytest.fixture
def load(platform, tmp_path):
    """Imports the usual sample, with the given files' rows in place of its own."""

    async def run(*, dry_run=False, **rows):
        files = market_files(tmp_path, **rows)
        return await import_market(platform.db, files, platform.clock, dry_run=dry_run)

    return run


@pytest.fixture
def imported(sql):
    async def find(table, source_id):
        query = f"SELECT id::text FROM {table} WHERE source_id = $1"
        return Answer(id=await sql.fetchval(query, source_id))

    return find


@pytest.fixture
def row_versions(sql):
    """Differs after any write, even of the same values."""

    async def read():
        tables = ("competition", "club", "professional", "tenure", "past_transfer", "deal", "audit")
        versions = "md5(string_agg(xmin::text || ctid::text, ' ' ORDER BY ctid))"
        return {table: await sql.fetchval(f"SELECT {versions} FROM {table}") for table in tables}

    return read
