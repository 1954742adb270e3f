"""PostgreSQL refuses to run as root, so root runs it under another user id."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TypedDict

from app.errors import OperatorError

# Debian and systemd both leave this id unallocated. Under a shared account such as `nobody`,
# any other process of that account could read the files or connect.
SERVER_ID = 65529


class Identity(TypedDict, total=False):
    """Keyword arguments for `subprocess`."""

    user: int
    group: int
    extra_groups: list[int]


def identity(user: int = SERVER_ID, group: int = SERVER_ID) -> Identity:
    """Who root runs a program as. Anyone else runs it as themselves."""
    return Identity(user=user, group=group, extra_groups=[]) if os.geteuid() == 0 else Identity()


def owner_of(folder: Path) -> Identity:
    status = folder.stat()
    return identity(status.st_uid, status.st_gid)


def give_to_server(folder: Path) -> None:
    # The folder comes last, so that an interrupted run is repeated.
    for path in [*folder.rglob("*"), folder]:
        os.chown(path, SERVER_ID, SERVER_ID, follow_symlinks=False)
    folder.chmod(0o700)


@contextmanager
def reachable(folder: Path) -> Iterator[tuple[str, int]]:
    """A name for the folder that a child can use, and a descriptor that it must inherit.

    Root's child names the folder by that descriptor, so it never has to pass through parents
    that are closed to it, such as root's home.
    """
    descriptor = os.open(folder, os.O_RDONLY | os.O_DIRECTORY)
    try:
        name = f"/proc/self/fd/{descriptor}" if os.geteuid() == 0 else str(folder)
        if not Path(name).is_dir():
            raise OperatorError(
                "On a system without /proc, run Mercato as an ordinary user "
                "or set MERCATO_DATABASE_URL."
            )
        yield name, descriptor
    finally:
        os.close(descriptor)
