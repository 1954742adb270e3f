"""Brings a database's schema up to date."""

import asyncio
from collections.abc import AsyncIterator, Callable
from contextlib import asynccontextmanager

from alembic import command
from alembic.config import Config
from alembic.runtime.migration import MigrationContext
from alembic.script import ScriptDirectory
from sqlalchemy import Connection, NullPool, func, select
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection, create_async_engine

from app.db.embedded.binaries import OLDEST_MAJOR
from app.db.reaching import connect
from app.db.revisions import migrations_folder
from app.errors import OperatorError

MIGRATION_LOCK = int.from_bytes(b"mercato")


def migrate(url: str) -> None:
    """Apply every missing migration, or none. Servers that start together take turns."""
    with_migration_lock(url, upgrade)


def with_migration_lock(url: str, work: Callable[[Connection], None]) -> None:
    """Do the work in one transaction, while no other migration runs."""
    try:
        asyncio.run(_in_locked_transaction(url, work))
    except DBAPIError as error:
        reason = str(error.orig).partition("\n")[0]
        raise OperatorError(f"Cannot migrate the database: {reason}.") from error


async def _in_locked_transaction(url: str, work: Callable[[Connection], None]) -> None:
    async with migration_transaction(url) as connection:
        await connection.run_sync(work)


@asynccontextmanager
async def migration_transaction(url: str) -> AsyncIterator[AsyncConnection]:
    engine = create_async_engine(
        "postgresql+asyncpg://",
        # Unnamed statements leave nothing behind in a session that PgBouncer lends to others.
        connect_args={
            "async_creator_fn": lambda: connect(url),
            "prepared_statement_cache_size": 0,
            "prepared_statement_name_func": lambda: "",
        },
        poolclass=NullPool,
        # Whoever waited for the lock must see what its holder committed.
        isolation_level="READ COMMITTED",
    )
    async with engine.begin() as connection:
        if (connection.dialect.server_version_info or ()) < (OLDEST_MAJOR,):
            raise OperatorError(f"Mercato needs PostgreSQL {OLDEST_MAJOR} or later.")
        await connection.execute(select(func.pg_advisory_xact_lock(MIGRATION_LOCK)))
        yield connection


def upgrade(connection: Connection, revision: str = "head") -> None:
    current = MigrationContext.configure(connection).get_current_heads()
    if unknown := set(current) - set(known_revisions()):
        raise OperatorError(
            f"The database is at revision {min(unknown)}, which a newer Mercato or another "
            "program made; upgrade Mercato or choose another database."
        )
    command.upgrade(_config(connection), revision)


def known_revisions() -> list[str]:
    """The newest comes first."""
    return [script.revision for script in ScriptDirectory.from_config(_config()).walk_revisions()]


def _config(connection: Connection | None = None) -> Config:
    config = Config(attributes={"connection": connection})
    config.set_main_option("script_location", str(migrations_folder()).replace("%", "%%"))
    return config
