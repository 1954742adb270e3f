"""Starts, finds and stops the PostgreSQL server. Callers hold the door lock."""

import os
import re
import signal
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from app.db.embedded.cluster import PORT, SOCKET_NAME, Cluster
from app.db.embedded.locks import is_held, locked
from app.db.embedded.unprivileged import owner_of, reachable
from app.errors import DatabaseUnavailable
from app.temporary import lasting_temporary_folder

_MEMORY = os.sysconf("SC_PHYS_PAGES") * os.sysconf("SC_PAGE_SIZE")
SETTINGS = {
    "listen_addresses": "",
    "port": PORT,
    # Relative to the cluster, so that the length of the path does not matter.
    "unix_socket_directories": ".",
    "unix_socket_permissions": "0700",
    "fsync": "on",
    # A quarter of the memory, up to 1 GB, in pages of 8 kB. Only those in use take any.
    "shared_buffers": min(_MEMORY // 4, 2**30) // 8192,
    # Failed statements and their details would put the terms of deals in the log.
    "log_min_error_statement": "panic",
    "log_error_verbosity": "terse",
    "log_checkpoints": "off",
}
POLL_SECONDS = 0.02
PATIENCE_SECONDS = 300
# A socket's path has 103 bytes at most on macOS, and clients split a host at commas.
USABLE_AS_HOST = re.compile(rb"[^,]{1,89}")


def ensure_running(cluster: Cluster, binaries: Path) -> subprocess.Popen[bytes] | None:
    """Wait until the server takes connections. Return its process if this call started it."""
    started = None
    deadline = time.monotonic() + PATIENCE_SECONDS
    while not _is_ready(cluster):
        if started is not None and started.poll() is not None:
            raise DatabaseUnavailable(f"PostgreSQL did not start: {_last_complaint(cluster)}")
        if started is None and not is_held(cluster.server_lock):
            started = _start(cluster, binaries)
        if time.monotonic() > deadline:
            raise DatabaseUnavailable(f"PostgreSQL is still not ready; see {cluster.log}.")
        time.sleep(POLL_SECONDS)
    return started


def stop(cluster: Cluster) -> None:
    """Ask for a fast shutdown, and wait until every process has ended."""
    if not is_held(cluster.server_lock):
        return
    with suppress(FileNotFoundError, ProcessLookupError):
        os.kill(int(cluster.pid_file.read_bytes().splitlines()[0]), signal.SIGINT)
    with locked(cluster.server_lock):
        pass


@contextmanager
def socket_folder(cluster: Cluster) -> Iterator[Path]:
    """A path to the socket's folder that clients can use."""
    if USABLE_AS_HOST.fullmatch(os.fsencode(cluster.files)):
        yield cluster.files
        return
    # Not TMPDIR, which may be just as long.
    with lasting_temporary_folder("mercato-", within="/tmp") as folder:
        shortcut = folder / "cluster"
        shortcut.symlink_to(cluster.files)
        yield shortcut


def _start(cluster: Cluster, binaries: Path) -> subprocess.Popen[bytes]:
    options = [f"--{name}={value}" for name, value in SETTINGS.items()]
    with (
        locked(cluster.server_lock) as lock,
        reachable(cluster.files) as (name, descriptor),
        open(cluster.log, "ab", opener=_without_following_links) as log,
    ):
        # The lock proves these stale. PostgreSQL would refuse if their process id was reused.
        cluster.pid_file.unlink(missing_ok=True)
        (cluster.files / f"{SOCKET_NAME}.lock").unlink(missing_ok=True)
        return subprocess.Popen(
            [binaries / "postgres", "-D", name, *options],
            cwd="/",
            env={"PATH": os.defpath, "LC_ALL": "C"},
            stdin=subprocess.DEVNULL,
            stdout=log,
            stderr=log,
            pass_fds=[lock, descriptor],
            start_new_session=True,
            **owner_of(cluster.files),
        )


def _without_following_links(path: str, flags: int) -> int:
    return os.open(path, flags | os.O_NOFOLLOW, 0o600)


def _is_ready(cluster: Cluster) -> bool:
    try:
        if cluster.pid_file.read_bytes().split()[-1:] != [b"ready"]:
            return False
        # A killed server leaves that word behind.
        with socket_folder(cluster) as folder, socket.socket(socket.AF_UNIX) as probe:
            probe.connect(str(folder / SOCKET_NAME))
    except (FileNotFoundError, ConnectionRefusedError):
        return False
    return True


def _last_complaint(cluster: Cluster) -> str:
    lines = cluster.log.read_text(errors="replace").splitlines()[-10:]
    complaints = [line for line in lines if "FATAL" in line or "PANIC" in line] or lines or [""]
    return f"{complaints[-1].rpartition(':  ')[2]} (see {cluster.log})."
