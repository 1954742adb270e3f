"""Emptying Mercato's tables and filling them from a backup, with no more than an owner's rights."""

from collections.abc import AsyncIterator, Collection
from contextlib import asynccontextmanager
from typing import Any

from app.db.backups.archive import Archive
from app.db.backups.catalog import OWN, quoted
from app.errors import OperatorError
from app.progress import Progress

# For each foreign key and plain index: a statement that drops it, and one that makes it again.
_KEYS_AND_INDEXES = f"""{OWN}
    SELECT format('ALTER TABLE %I DROP CONSTRAINT %I', relname, conname),
        format('ALTER TABLE %I ADD CONSTRAINT %I %s', relname, conname, pg_get_constraintdef(c.oid))
    FROM own JOIN pg_constraint c ON conrelid = own.oid WHERE contype = 'f' AND relname = ANY($1)
    UNION ALL
    SELECT format('DROP INDEX %s', indexrelid::regclass), pg_get_indexdef(indexrelid)
    FROM own JOIN pg_index ON indrelid = own.oid
    WHERE relname = ANY($1)
        AND NOT EXISTS (SELECT FROM pg_constraint WHERE conindid = indexrelid)"""
# Likewise for each trigger that is on.
_TRIGGERS = f"""{OWN}
    SELECT format('ALTER TABLE %I DISABLE TRIGGER %I', relname, tgname),
        format('ALTER TABLE %I ENABLE %s TRIGGER %I', relname, mode, tgname)
    FROM own JOIN pg_trigger ON tgrelid = own.oid
    JOIN (VALUES ('O', ''), ('A', 'ALWAYS'), ('R', 'REPLICA')) modes (code, mode)
        ON code = tgenabled::text
    WHERE NOT tgisinternal AND relname = ANY($1)"""
_SEQUENCES_OF_TABLES = f"""{OWN}
    SELECT counter.relname FROM own counter
    JOIN pg_depend ON objid = counter.oid JOIN own ON own.oid = refobjid
    WHERE counter.relkind = 'S' AND own.relname = ANY($1)"""
_FUNCTIONS_OF_TABLES = f"""{OWN}, parts AS (
        SELECT classid, objid FROM own JOIN pg_depend ON refobjid = own.oid WHERE relname = ANY($1)
    )
    SELECT DISTINCT refobjid::regprocedure::text
    FROM parts JOIN pg_depend used USING (classid, objid)
    WHERE refclassid = 'pg_proc'::regclass
        AND NOT EXISTS (SELECT FROM pg_depend WHERE objid = used.refobjid AND deptype = 'e')"""


async def drop_tables(connection: Any, tables: Collection[str]) -> None:
    """With their triggers' functions. If another program's view needs one of them, this fails."""
    functions = await connection.fetch(_FUNCTIONS_OF_TABLES, list(tables))
    await connection.execute(f"DROP TABLE {', '.join(map(quoted, tables))}")
    for (function,) in functions:
        await connection.execute(f"DROP FUNCTION {function}")


async def empty_tables(connection: Any, tables: Collection[str]) -> None:
    async with _without_triggers(connection, tables):
        await connection.execute(f"TRUNCATE {', '.join(map(quoted, tables))} RESTART IDENTITY")


async def load_tables(
    connection: Any, archive: Archive, tables: dict[str, list[str]], progress: Progress
) -> None:
    copies = archive.manifest.tables
    for name, columns in tables.items():
        if name not in copies or set(copies[name].columns) != set(columns):
            raise _mismatch(name)
    # Rows then load in any order, and each key and index is made in one pass.
    rebuilt = await connection.fetch(_KEYS_AND_INDEXES, list(tables))
    await connection.execute(";".join(drop for drop, _ in rebuilt))
    async with _without_triggers(connection, tables):
        for done, name in enumerate(tables):
            progress("Loading tables", done, len(tables))
            with archive.table(name) as source:
                # Frozen rows need no vacuum before an index alone can answer for them.
                status = await connection.copy_to_table(
                    name, columns=copies[name].columns, source=source, freeze=True
                )
            if status != f"COPY {copies[name].rows}":
                raise _mismatch(name)
    for done, (_, make) in enumerate(rebuilt):
        progress("Building indexes", done, len(rebuilt))
        await connection.execute(make)
    for (name,) in await connection.fetch(_SEQUENCES_OF_TABLES, list(tables)):
        # Unlike setval, this is undone by a rollback.
        following = archive.manifest.sequences.get(name, 0) + 1
        await connection.execute(f"ALTER SEQUENCE {quoted(name)} RESTART {following}")


@asynccontextmanager
async def _without_triggers(connection: Any, tables: Collection[str]) -> AsyncIterator[None]:
    switches = await connection.fetch(_TRIGGERS, list(tables))
    await connection.execute(";".join(off for off, _ in switches))
    yield
    await connection.execute(";".join(on for _, on in switches))


def _mismatch(table: str) -> OperatorError:
    return OperatorError(
        f"The backup's table {table} is not as its revision has it; nothing was changed."
    )
