import asyncio

import asyncpg
from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from app.db.migrate import known_revisions, with_migration_lock
from app.db.revisions import newest_revision
from app.db.tables import metadata


async def test_the_migrations_make_the_tables_that_the_code_declares(database_url):
    differences = []

    def compare(connection):
        differences.extend(compare_metadata(MigrationContext.configure(connection), metadata))

    await asyncio.to_thread(with_migration_lock, database_url, compare)
    assert differences == []


def test_the_file_names_tell_the_newest_revision():
    assert newest_revision() == known_revisions()[0]


async def test_the_planner_does_not_take_a_new_markets_tables_for_empty(new_database):
    """It would scan them, and go on scanning as they grew, until they were next analysed."""
    sql = await asyncpg.connect(await new_database())
    counted = "SELECT relname FROM pg_class WHERE reltuples = 0 AND relname = ANY($1)"
    try:
        assert await sql.fetch(counted, list(metadata.tables)) == []
    finally:
        await sql.close()
