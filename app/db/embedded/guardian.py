"""Stands for one user of the database, in a process that outlives even a `kill -9` of that user.

It reports on standard output, and leaves when its standard input speaks or closes.
"""

import fcntl
import select
import sys
from contextlib import ExitStack, suppress
from pathlib import Path

from app.db.embedded import server
from app.db.embedded.cluster import Cluster
from app.db.embedded.locks import is_held, locked
from app.errors import OperatorError

READY = "ready"
CHECK_SECONDS = 1


def guard(cluster: Cluster, binaries: Path) -> None:
    with ExitStack() as membership:
        try:
            with locked(cluster.door_lock):
                membership.enter_context(locked(cluster.users_lock, fcntl.LOCK_SH))
                process = server.ensure_running(cluster, binaries)
            print(READY, flush=True)
            while not select.select([sys.stdin], [], [], CHECK_SECONDS)[0]:
                if process is not None:
                    process.poll()  # reaps it if it has died
                # The server's log says why a restart failed, and the next round tries again.
                with suppress(OperatorError, OSError), locked(cluster.door_lock):
                    if not is_held(cluster.server_lock):
                        process = server.ensure_running(cluster, binaries)
        finally:
            with locked(cluster.door_lock):
                membership.close()
                if not is_held(cluster.users_lock):
                    server.stop(cluster)
