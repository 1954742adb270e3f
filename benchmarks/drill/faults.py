"""What the drill does to its own servers and its own PostgreSQL."""

import asyncio
import os
import signal
from collections.abc import Awaitable, Callable
from contextlib import suppress

import asyncpg

from app.db.embedded import server as postgres
from app.db.embedded.binaries import find_binaries
from app.db.embedded.cluster import Cluster
from app.db.embedded.locks import locked
from app.db.hints import LISTENER_NAME
from benchmarks.drill.servers import Fleet
from benchmarks.processes import PROC, postgres_pid

_LISTENERS = f"FROM pg_stat_activity WHERE application_name = '{LISTENER_NAME}'"


class Faults:
    def __init__(self, fleet: Fleet, cluster: Cluster, url: str) -> None:
        self._fleet, self._cluster, self._url = fleet, cluster, url
        self._binaries = find_binaries("auto", cluster.major_version())

    def by_name(self) -> dict[str, Callable[[], Awaitable[None]]]:
        return {
            "listening connections dropped": self.drop_listeners,
            "PostgreSQL restarted": lambda: asyncio.to_thread(self._restart, postgres.stop),
            "PostgreSQL killed": lambda: asyncio.to_thread(self._restart, _kill),
            "server killed": self.kill_server,
        }

    async def kill_server(self) -> None:
        self._fleet.up[0].kill()

    async def drop_listeners(self) -> None:
        """Waits until every server listens, so one that never came back would fail the drill."""
        sql = await asyncpg.connect(self._url)
        try:
            while await sql.fetchval(f"SELECT count(*) {_LISTENERS}") < len(self._fleet.up):
                await asyncio.sleep(0.05)
            await sql.execute(f"SELECT pg_terminate_backend(pid) {_LISTENERS}")
        finally:
            await sql.close()

    def _restart(self, end: Callable[[Cluster], None]) -> None:
        with locked(self._cluster.door_lock):
            end(self._cluster)
            postgres.ensure_running(self._cluster, self._binaries)


def _kill(cluster: Cluster) -> None:
    """Every process at once, so that the next start must replay the write-ahead log."""
    parent = postgres_pid(cluster)
    os.kill(parent, signal.SIGSTOP)
    children = (PROC / f"{parent}/task/{parent}/children").read_text().split()
    for pid in (*map(int, children), parent):
        with suppress(ProcessLookupError):
            os.kill(pid, signal.SIGKILL)
    with locked(cluster.server_lock):
        pass
