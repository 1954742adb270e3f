"""A real PgBouncer in transaction mode, in front of the embedded database."""

import os
import shutil
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from urllib.parse import parse_qs, urlsplit

from app.db.embedded.unprivileged import identity, reachable
from app.errors import OperatorError

PGBOUNCER = shutil.which("pgbouncer", path=f"{os.environ['PATH']}:/usr/sbin")


def can_keep_statements() -> bool:
    """Whether it has `max_prepared_statements`."""
    printed = subprocess.check_output([PGBOUNCER, "--version"], text=True) if PGBOUNCER else "- 0"
    return tuple(map(int, printed.split()[1].split("."))) >= (1, 21)


@contextmanager
def pgbouncer(url: str, *, keeps_statements: bool = True, **options: object) -> Iterator[str]:
    """Yields the URL of the same database by way of PgBouncer. One before 1.21 keeps none."""
    if PGBOUNCER is None:
        raise OperatorError("PgBouncer is not installed.")
    parts = urlsplit(url)
    with (
        tempfile.TemporaryDirectory(dir="/tmp") as name,
        reachable(Path(parse_qs(parts.query)["host"][0])) as (host, descriptor),
    ):
        folder = Path(name)
        if user := identity().get("user"):
            os.chown(folder, user, user)
        options = {
            "unix_socket_dir": folder,
            "auth_type": "any",
            "pool_mode": "transaction",
            "default_pool_size": 3,
            # Successive transactions of one client get different sessions.
            "server_round_robin": 1,
            "server_login_retry": 1,
        } | options
        if can_keep_statements():
            options["max_prepared_statements"] = 1000 if keeps_statements else 0
        lines = [f"{option} = {value}" for option, value in options.items()]
        config = folder / "pgbouncer.ini"
        config.write_text(
            "\n".join(["[databases]", f"* = host={host} user=mercato", "[pgbouncer]", *lines])
        )
        command = [PGBOUNCER, "--quiet", str(config)]
        with subprocess.Popen(command, pass_fds=[descriptor], cwd="/", **identity()) as process:
            try:
                with socket.socket(socket.AF_UNIX) as probe:
                    while probe.connect_ex(f"{folder}/.s.PGSQL.6432"):
                        assert process.poll() is None, "PgBouncer did not start"
                        time.sleep(0.01)
                yield f"postgresql://mercato@{parts.path}?host={folder}&port=6432"
            finally:
                process.kill()
