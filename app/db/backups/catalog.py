"""What the database says of its own tables, at whichever revision it is."""

from typing import Any

from app.db.tables import metadata

VERSIONS = "alembic_version"
_KNOWN = ", ".join(f"'{name}'" for name in metadata.tables)
# Mercato's tables are in the schema that its migrations ran in. Older revisions may have had other
# names, so they are found by their owners, of which there are two if another role ran an upgrade.
OWN = f"""
    WITH own AS (
        SELECT c.oid, c.relname, c.relkind FROM pg_class c
        JOIN pg_class versions USING (relnamespace)
        WHERE versions.oid = to_regclass('{VERSIONS}') AND c.oid <> versions.oid AND c.relowner IN (
            SELECT relowner FROM pg_class
            WHERE relnamespace = versions.relnamespace AND relname IN ({_KNOWN})
        )
    )"""
_COLUMNS = f"""{OWN}
    SELECT relname, array_agg(attname::text ORDER BY attnum)
    FROM own JOIN pg_attribute ON attrelid = own.oid
    WHERE relkind = 'r' AND attnum > 0 AND NOT attisdropped AND attgenerated = ''
    GROUP BY relname ORDER BY relname"""
_SEQUENCES = f"""{OWN}
    SELECT relname, coalesce(pg_sequence_last_value(oid), 0) FROM own WHERE relkind = 'S'"""


async def columns_by_table(connection: Any) -> dict[str, list[str]]:
    return dict(await connection.fetch(_COLUMNS))


async def sequence_values(connection: Any) -> dict[str, int]:
    """0 for one that is unused."""
    return dict(await connection.fetch(_SEQUENCES))


def quoted(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'
