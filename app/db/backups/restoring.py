"""Restoring a backup, in one transaction that running servers wait for."""

import asyncio
from dataclasses import dataclass
from datetime import datetime
from time import monotonic
from typing import Any

import asyncpg
from sqlalchemy.exc import DBAPIError
from sqlalchemy.ext.asyncio import AsyncConnection

from app.db import tables
from app.db.backups import access
from app.db.backups.archive import COPYING_SETTINGS, Archive
from app.db.backups.catalog import VERSIONS, columns_by_table, quoted
from app.db.backups.loading import drop_tables, empty_tables, load_tables
from app.db.database import Transaction
from app.db.lost_events import keeping_heads, skip_lost_numbers
from app.db.migrate import known_revisions, migration_transaction, upgrade
from app.errors import OperatorError
from app.progress import Progress

LOCK_SECONDS: float = 30
# Every other record descends from one of these. A database that was only migrated has none.
_FIRST_RECORDS = (tables.user, tables.claim, tables.competition, tables.club, tables.professional)


@dataclass(frozen=True)
class Choices:
    replace: bool = False
    revoke_credentials: bool = False
    rehearsal: bool = False


@dataclass(frozen=True)
class Restored:
    was_migrated: bool
    kept_access_withdrawn: bool
    left_out: list[str]


def check_revision(archive: Archive) -> None:
    if archive.manifest.revision not in known_revisions():
        raise OperatorError("The backup was made by a newer Mercato; upgrade to restore it.")


async def restore_backup(
    url: str, archive: Archive, choices: Choices, now: datetime, progress: Progress
) -> Restored:
    is_committing = False
    try:
        async with migration_transaction(url) as migrator:
            connection = (await migrator.get_raw_connection()).driver_connection
            assert connection is not None
            await connection.execute(f"{COPYING_SETTINGS}; SET CONSTRAINTS ALL IMMEDIATE")
            await migrator.run_sync(upgrade)
            # Checked before the locks too, so that a refusal holds no server up.
            await _check_may_overwrite(connection, choices)
            await _lock_out_servers(connection)
            await _check_may_overwrite(connection, choices)
            knows_later = await access.remember_access(connection, archive.manifest)
            async with keeping_heads(connection):
                left_out = await _replace_rows(migrator, connection, archive, progress)
            await access.end_password_resets(connection)
            if knows_later:
                await access.keep_access_withdrawn(connection)
            if choices.revoke_credentials:
                await access.revoke_credentials(connection, now)
            if choices.rehearsal:
                await access.silence(connection)
            await skip_lost_numbers(Transaction(connection), now)
            # Its transaction numbers are another history's. This also renews servers' indexes.
            await connection.execute("TRUNCATE search_change")
            progress("Gathering statistics", 0, None)
            await connection.execute(f"ANALYZE {', '.join(map(quoted, tables.metadata.tables))}")
            is_committing = True
    except (DBAPIError, asyncpg.PostgresError, asyncpg.InterfaceError, OSError) as error:
        if is_committing:
            raise OperatorError(
                "The database was lost as the restore ended; check whether it was made."
            ) from error
        reason = str(error.orig if isinstance(error, DBAPIError) else error).partition("\n")[0]
        raise OperatorError(f"The restore failed, and nothing was changed: {reason}.") from error
    return Restored(_is_older(archive), knows_later, left_out)


async def _replace_rows(
    migrator: AsyncConnection, connection: Any, archive: Archive, progress: Progress
) -> list[str]:
    """Returns the backup's tables that are another program's, and so are left out."""
    others = (await columns_by_table(connection)).keys() - tables.metadata.tables.keys()
    if _is_older(archive):
        await drop_tables(connection, [VERSIONS, *tables.metadata.tables])
        await migrator.run_sync(upgrade, archive.manifest.revision)
    found = await columns_by_table(connection)
    own = {name: columns for name, columns in found.items() if name not in others}
    await empty_tables(connection, own)
    await load_tables(connection, archive, own, progress)
    await migrator.run_sync(upgrade)
    return sorted(archive.manifest.tables.keys() - own.keys())


def _is_older(archive: Archive) -> bool:
    return archive.manifest.revision != known_revisions()[0]


async def _check_may_overwrite(connection: Any, choices: Choices) -> None:
    if choices.replace:
        return
    any_record = " OR ".join(f"EXISTS (SELECT FROM {table.name})" for table in _FIRST_RECORDS)
    if await connection.fetchval(f"SELECT {any_record}"):
        raise OperatorError(
            "The database already holds data. Restore into a new one, "
            "or add --replace to discard what it holds."
        )


async def _lock_out_servers(connection: Any) -> None:
    """Gives way before PostgreSQL would call it a deadlock and fail somebody's request."""
    deadline = monotonic() + LOCK_SECONDS
    while True:
        try:
            await connection.execute("SAVEPOINT locking; SET LOCAL lock_timeout = '300ms'")
            # Requests begin by reading a credential: new ones queue, and those under way finish.
            await connection.execute(f"LOCK {VERSIONS}, credential")
            await asyncio.sleep(0.1)
            await connection.execute(f"LOCK {', '.join(map(quoted, tables.metadata.tables))}")
            await connection.execute("RELEASE locking; SET LOCAL lock_timeout = 0")
            return
        except (asyncpg.LockNotAvailableError, asyncpg.DeadlockDetectedError):
            await connection.execute("ROLLBACK TO locking")
            if monotonic() > deadline:
                raise OperatorError(
                    "The database is too busy to restore into; nothing was changed. "
                    "Let any backup or import finish, or stop the servers."
                ) from None
            await asyncio.sleep(0.1)
