"""A temporary folder for a process that may run for months."""

import fcntl
import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory


@contextmanager
def lasting_temporary_folder(prefix: str, within: str | None = None) -> Iterator[Path]:
    """systemd's cleaner of old temporary files passes over a locked folder."""
    with TemporaryDirectory(prefix=prefix, dir=within) as folder:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            fcntl.flock(descriptor, fcntl.LOCK_SH)
            yield Path(folder)
        finally:
            os.close(descriptor)
