"""Keeps Alembic and what it imports, 16 MB, out of a process that goes on to serve."""

import asyncio
import subprocess
import sys
from contextlib import suppress

import asyncpg

from app.collector import collect_seldom
from app.db.embedded.processes import python_module
from app.db.reaching import connect
from app.db.revisions import newest_revision
from app.errors import OperatorError


def bring_up_to_date(url: str) -> None:
    if asyncio.run(_revision(url)) == newest_revision():
        return
    command, environment = python_module("app.db.schema_version")
    # The URL may hold a password, so it stays off the command line.
    child = subprocess.run(command, env=environment, input=url, stdout=subprocess.PIPE, text=True)
    if child.returncode:
        raise OperatorError(child.stdout.strip() or "Cannot migrate the database.")


async def _revision(url: str) -> str | None:
    connection = await connect(url)
    try:
        # Whatever is wrong, migrating will find it again and say so.
        with suppress(asyncpg.PostgresError, OSError):
            versions = "SELECT string_agg(version_num, ' ') FROM alembic_version"
            return str(await connection.fetchval(versions))
        return None
    finally:
        await connection.close()


if __name__ == "__main__":
    collect_seldom()
    from app.db.migrate import migrate

    try:
        migrate(sys.stdin.read())
    except KeyboardInterrupt:
        sys.exit(130)
    except OperatorError as error:
        print(error)
        sys.exit(1)
