"""conda-forge's PostgreSQL, kept in a cache folder."""

import os
import shutil
import subprocess
import sys
from pathlib import Path

from app.db.embedded.locks import locked
from app.db.embedded.processes import python_module
from app.errors import OperatorError


def conda_binaries(major: int) -> Path:
    cache = _cache_folder()
    prefix = cache / f"postgresql-{major}"
    complete = prefix / ".complete"
    try:
        cache.mkdir(parents=True, exist_ok=True)
        with locked(cache / "install.lock") as lock:
            if not complete.exists():
                cache.chmod(0o755)  # whatever root's umask, the server's user must get in
                _install(major, prefix, lock)
                complete.touch()
    except OSError as error:
        raise OperatorError(f"Cannot use the cache folder {cache}: {error.strerror}.") from error
    return prefix / "bin"


def _cache_folder() -> Path:
    from platformdirs import user_cache_path

    return Path("/var/cache/mercato") if os.geteuid() == 0 else user_cache_path("mercato")


def _install(major: int, prefix: Path, lock: int) -> None:
    print(f"Fetching PostgreSQL {major} from conda-forge into {prefix} (once).", file=sys.stderr)
    shutil.rmtree(prefix, ignore_errors=True)
    # In its own process, so that the solver's memory and threads do not stay in the server.
    command, environment = python_module(
        "app.db.embedded.download", f"postgresql {major}.*", prefix
    )
    result = subprocess.run(
        command, env=environment, umask=0o022, pass_fds=[lock], stdout=subprocess.PIPE, text=True
    )
    if result.returncode != 0:
        raise OperatorError(
            f"Cannot fetch PostgreSQL {major} from conda-forge ({result.stdout.strip()}); "
            "install it yourself or set MERCATO_DATABASE_URL."
        )
