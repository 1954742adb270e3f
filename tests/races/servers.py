"""`mercato serve` processes that share a database, and the signs of trouble that they leave."""

import asyncio
import re
import subprocess
import sys
from contextlib import asynccontextmanager, contextmanager

import httpx

from tests.cli.commands import CHECKOUT, MERCATO, environment

_PATIENCE_SECONDS = 120
_CONNECTED = """SELECT EXISTS (SELECT FROM pg_stat_activity
    WHERE datname = current_database() AND application_name = 'mercato')"""
_DEADLOCKS = "SELECT deadlocks FROM pg_stat_database WHERE datname = current_database()"


class Server:
    def __init__(self, process, log):
        self.process, self.log = process, log

    @asynccontextmanager
    async def client(self):
        """Waits until the server answers. What it printed while starting is then skipped."""
        printed = ""
        async with asyncio.timeout(_PATIENCE_SECONDS):
            while not (serving := re.search(r"Serving (\S+)/graphql", printed)):
                assert self.process.poll() is None, printed + self.log.read()
                await asyncio.sleep(0.05)
                printed += self.log.read()
        # An idle connection is dropped here before the server can drop it under a request.
        limits = httpx.Limits(keepalive_expiry=1)
        async with httpx.AsyncClient(
            base_url=serving[1], timeout=_PATIENCE_SECONDS, limits=limits, trust_env=False
        ) as http:
            yield http


@contextmanager
def serve(database_url, folder):
    variables = {
        "MERCATO_DATABASE_URL": database_url,
        "MERCATO_DATA_DIR": folder,
        "MERCATO_PORT": 0,
        "MERCATO_RATE_LIMITS": "off",
    }
    path = folder / "server.log"
    with (
        path.open("w") as output,
        path.open() as log,
        subprocess.Popen(
            [sys.executable, *MERCATO, "serve"],
            cwd=CHECKOUT,
            env=environment(variables),
            stdout=output,
            stderr=output,
        ) as process,
    ):
        try:
            yield Server(process, log)
        finally:
            process.kill()


async def count_deadlocks(sql):
    """PostgreSQL may hold a connection's statistics back until it ends, so this waits for that."""
    async with asyncio.timeout(_PATIENCE_SECONDS):
        while await sql.fetchval(_CONNECTED):
            await asyncio.sleep(0.05)
    return await sql.fetchval(_DEADLOCKS)
