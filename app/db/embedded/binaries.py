"""Chooses the PostgreSQL programs to run."""

import shutil
import subprocess
from collections.abc import Iterator
from pathlib import Path
from typing import Literal

from app.db.embedded.conda import conda_binaries
from app.db.embedded.unprivileged import identity
from app.errors import OperatorError

Source = Literal["auto", "system", "conda"]

OLDEST_MAJOR = 15
CONDA_MAJOR = 18
# Packagers keep the server's programs off the PATH.
USUAL_PLACES = [
    "usr/lib/postgresql/*/bin/postgres",
    "usr/pgsql-*/bin/postgres",
    "opt/homebrew/opt/postgresql*/bin/postgres",
    "usr/local/opt/postgresql*/bin/postgres",
]


def find_binaries(source: Source, major: int | None) -> Path:
    """The folder of programs. An existing cluster names its `major`: no other can open it."""
    if source != "conda":
        installed = dict(_system_installations())
        chosen = major or max(installed, default=OLDEST_MAJOR)
        if chosen in installed:
            return installed[chosen]
    if source == "system":
        wanted = f"{major}, which made this database," if major else f"{OLDEST_MAJOR} or later"
        raise OperatorError(
            f"MERCATO_POSTGRES_SOURCE is system, but PostgreSQL {wanted} "
            "is not installed with its btree_gist extension."
        )
    return conda_binaries(major or CONDA_MAJOR)


def _system_installations() -> Iterator[tuple[int, Path]]:
    programs = [program for place in USUAL_PLACES for program in Path("/").glob(place)]
    if on_path := shutil.which("postgres"):
        programs.append(Path(on_path))
    for folder in dict.fromkeys(program.resolve().parent for program in programs):
        if major := _major_if_usable(folder):
            yield major, folder


def _major_if_usable(folder: Path) -> int | None:
    try:
        # Asked as the server's user, who cannot run a copy in root's home.
        answer = subprocess.check_output(
            [folder / "pg_config", "--version", "--sharedir"],
            cwd="/",
            stderr=subprocess.DEVNULL,
            text=True,
            **identity(),
        )
    except (OSError, subprocess.CalledProcessError):
        return None
    version, share = answer.splitlines()
    major = int(version.removeprefix("PostgreSQL ")[:2].rstrip("."))
    has_extension = Path(share, "extension", "btree_gist.control").exists()
    return major if major >= OLDEST_MAJOR and has_extension else None
