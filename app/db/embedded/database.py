"""Opens the embedded database for as long as a command needs it."""

import os
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from urllib.parse import quote

from app.db.embedded import guardian
from app.db.embedded.binaries import Source, find_binaries
from app.db.embedded.cluster import PORT, ROLE, Cluster
from app.db.embedded.initdb import create_cluster
from app.db.embedded.locks import locked
from app.db.embedded.processes import python_module
from app.db.embedded.server import socket_folder
from app.db.embedded.unprivileged import give_to_server
from app.errors import DatabaseUnavailable, OperatorError


@contextmanager
def embedded_database(data_dir: Path, source: Source = "auto") -> Iterator[str]:
    """Yield the database's URL, creating and starting it if need be. The last user out stops it."""
    cluster = Cluster(data_dir.resolve())
    with ExitStack() as stack:
        try:
            binaries = _prepare(cluster, source)
        except OSError as error:
            raise OperatorError(
                f"Cannot use the data directory {data_dir}: {error.strerror}."
            ) from error
        stack.enter_context(_guarded(cluster, binaries))
        host = stack.enter_context(socket_folder(cluster))
        yield f"postgresql://{ROLE}@/postgres?host={quote(os.fsencode(host))}&port={PORT}"


def _prepare(cluster: Cluster, source: Source) -> Path:
    cluster.data_dir.mkdir(mode=0o700, parents=True, exist_ok=True)
    cluster.home.mkdir(mode=0o700, exist_ok=True)
    with locked(cluster.door_lock):
        major = cluster.major_version()
        binaries = find_binaries(source, major)
        if major is None:
            create_cluster(cluster, binaries)
        elif os.geteuid() == cluster.files.stat().st_uid == 0:
            give_to_server(cluster.files)  # as after `cp -r`
    return binaries


@contextmanager
def _guarded(cluster: Cluster, binaries: Path) -> Iterator[None]:
    command, environment = python_module("app.db.embedded", cluster.data_dir, binaries)
    process = subprocess.Popen(
        command,
        env=environment,
        stdin=subprocess.PIPE,
        stdout=subprocess.PIPE,
        text=True,
        # Out of reach of Ctrl-C, so that requests in flight can finish first.
        start_new_session=True,
    )
    try:
        assert process.stdout is not None
        answer = process.stdout.readline().strip()
        if answer != guardian.READY:
            raise DatabaseUnavailable(answer or f"PostgreSQL did not start; see {cluster.log}.")
        yield
    finally:
        process.communicate("leave\n")
