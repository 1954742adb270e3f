"""Writing a file that only its owner can read, and that has its name only once it is whole."""

import os
import tempfile
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO

from app.errors import OperatorError


@contextmanager
def private_file(path: Path, *, replace: bool) -> Iterator[IO[bytes]]:
    try:
        if os.path.lexists(path):
            if path.is_symlink() or not path.is_file():
                raise OperatorError(f"{path} is not an ordinary file; name a new one.")
            if not replace:
                raise FileExistsError
        descriptor, draft = tempfile.mkstemp(".partial", ".mercato-", path.parent)
        try:
            with os.fdopen(descriptor, "wb") as file:
                yield file
                file.flush()
                os.fsync(descriptor)
            # A link, unlike a rename, fails if the name has been taken meanwhile.
            (os.replace if replace else os.link)(draft, path)
        finally:
            Path(draft).unlink(missing_ok=True)
        _sync_folder(path.parent)
    except FileExistsError as error:
        raise OperatorError(f"{path} exists; choose another name, or add --replace.") from error
    except OSError as error:
        raise OperatorError(f"{path} cannot be written: {error.strerror}.") from error


def _sync_folder(folder: Path) -> None:
    descriptor = os.open(folder, os.O_RDONLY)
    try:
        os.fsync(descriptor)
    finally:
        os.close(descriptor)
