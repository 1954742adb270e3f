"""The rows of a workbook's sheets."""

import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager
from io import BytesIO
from pathlib import Path
from tempfile import TemporaryFile
from zipfile import BadZipFile, ZipFile

import orjson

from app.domain.limits import MAX_UNPACKED_BYTES
from app.domain.refusals import invalid
from app.imports.sheets import Record

_ZIP, _OLD_EXCEL = b"PK\x03\x04", b"\xd0\xcf\x11\xe0"
_SCRIPT = Path(__file__).with_name("workbook_reader.py")
_UNREADABLE = (
    "The workbook cannot be read: it is damaged, has a password, or has cells far outside its "
    "table. Save the table as a new xlsx or CSV file."
)


def is_workbook(content: bytes) -> bool:
    return content.startswith((_ZIP, _OLD_EXCEL))


def check_unpacked_size(content: bytes) -> None:
    try:
        parts = ZipFile(BytesIO(content)).infolist() if content.startswith(_ZIP) else []
    except (BadZipFile, NotImplementedError, ValueError):
        raise invalid(_UNREADABLE, "file") from None
    if sum(part.file_size for part in parts) > MAX_UNPACKED_BYTES:
        raise invalid(f"The workbook unpacks to more than {MAX_UNPACKED_BYTES >> 20} MB.", "file")


@contextmanager
def sheet_at(content: bytes, place: int) -> Iterator[tuple[list[str], Iterator[Record]]]:
    """The names of the visible sheets, and the rows of the one at that place among them."""
    with TemporaryFile() as given, TemporaryFile() as lines:
        given.write(content)
        given.seek(0)
        command = [sys.executable, "-P", str(_SCRIPT), str(place), str(MAX_UNPACKED_BYTES)]
        done = subprocess.run(command, stdin=given, stdout=lines, stderr=subprocess.DEVNULL)
        if done.returncode:
            raise invalid(_UNREADABLE, "file")
        lines.seek(0)
        yield orjson.loads(next(lines)), (tuple(orjson.loads(line)) for line in lines)
