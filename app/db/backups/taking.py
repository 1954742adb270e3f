"""Taking a backup: one snapshot, which holds no writer up."""

from typing import IO, Any

import asyncpg

from app.db.backups.archive import COPYING_SETTINGS, FORMAT, Manifest, TableCopy, writing_archive
from app.db.backups.catalog import VERSIONS, columns_by_table, quoted, sequence_values
from app.db.pool import transaction
from app.db.reaching import connect
from app.errors import OperatorError
from app.progress import Progress


async def take_backup(url: str, file: IO[bytes], progress: Progress) -> Manifest:
    """It never migrates: the backup before an upgrade must be one that the old version reads."""
    connection = await connect(url)
    try:
        tables = await columns_by_table(connection)
        if not tables:
            raise OperatorError("The database holds no Mercato tables; nothing was backed up.")
        async with transaction(connection):
            await _take_snapshot(connection, tables)
            return await _copy_out(connection, tables, file, progress)
    except (asyncpg.PostgresError, asyncpg.InterfaceError, ConnectionError) as error:
        reason = str(error).partition("\n")[0]
        raise OperatorError(f"The backup failed, and no file was written: {reason}.") from error
    finally:
        connection.terminate()


async def _take_snapshot(connection: Any, tables: dict[str, list[str]]) -> None:
    # The locks come before the snapshot, to which a table that was rewritten since looks empty.
    await connection.execute(
        f"SET TRANSACTION ISOLATION LEVEL REPEATABLE READ, READ ONLY; {COPYING_SETTINGS};"
        f"LOCK {', '.join(map(quoted, [VERSIONS, *tables]))} IN ACCESS SHARE MODE"
    )
    if await columns_by_table(connection) != tables:
        raise OperatorError("The database was migrated as the backup began; run it again.")


async def _copy_out(
    connection: Any, tables: dict[str, list[str]], file: IO[bytes], progress: Progress
) -> Manifest:
    revision, now = await connection.fetchrow(
        f"SELECT version_num, statement_timestamp() FROM {VERSIONS}"
    )
    last = await connection.fetchrow("SELECT number, at FROM audit ORDER BY number DESC LIMIT 1")
    copies: dict[str, TableCopy] = {}
    with writing_archive(file) as archive:
        for name, columns in tables.items():
            progress("Copying tables", len(copies), len(tables))
            with archive.table(name) as output:
                status = await connection.copy_from_table(name, columns=columns, output=output)
            copies[name] = TableCopy(columns=columns, rows=int(status.removeprefix("COPY ")))
        manifest = Manifest(
            format=FORMAT,
            revision=revision,
            taken_at=now,
            last_change=last and tuple(last),
            tables=copies,
            sequences=await sequence_values(connection),
        )
        archive.finish(manifest)
    return manifest
