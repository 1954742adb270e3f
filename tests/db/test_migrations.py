import asyncio

from alembic.autogenerate import compare_metadata
from alembic.runtime.migration import MigrationContext

from app.db.migrate import known_revisions, with_migration_lock
from app.db.schema_version import newest_revision
from app.db.tables import metadata


async def test_the_migrations_make_the_tables_that_the_code_declares(database_url):
    differences = []

    def compare(connection):
        differences.extend(compare_metadata(MigrationContext.configure(connection), metadata))

    await asyncio.to_thread(with_migration_lock, database_url, compare)
    assert differences == []


def test_the_file_names_tell_the_newest_revision():
    assert newest_revision() == known_revisions()[0]
