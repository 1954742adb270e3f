"""The file: a zip of `mercato.json` and each table in COPY's text format. It holds no SQL."""

import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import IO
from zipfile import ZIP_DEFLATED, BadZipFile, ZipFile

from pydantic import AwareDatetime, BaseModel, ValidationError

from app.errors import OperatorError

FORMAT = 1
# What COPY's text depends on, and the limits that a role may have and a long copy would pass.
COPYING_SETTINGS = """
    SET LOCAL DateStyle = ISO; SET LOCAL IntervalStyle = postgres; SET LOCAL timezone = UTC;
    SET LOCAL extra_float_digits = 3; SET LOCAL row_security = off;
    SET LOCAL statement_timeout = 0; SET LOCAL idle_in_transaction_session_timeout = 0"""
_MANIFEST = "mercato.json"
_MAX_MANIFEST_BYTES = 1 << 20
_ZIP_MARK = b"PK\x03\x04"
_DAMAGE = (BadZipFile, zlib.error, EOFError, NotImplementedError, RuntimeError, ValueError, OSError)


class TableCopy(BaseModel):
    columns: list[str]
    rows: int


class _Header(BaseModel):
    format: int


class Manifest(_Header):
    revision: str
    taken_at: AwareDatetime
    # The number and instant of the newest audit row.
    last_change: tuple[int, AwareDatetime] | None
    tables: dict[str, TableCopy]
    sequences: dict[str, int]

    @property
    def rows(self) -> int:
        return sum(table.rows for table in self.tables.values())


class ArchiveWriter:
    def __init__(self, archive: ZipFile) -> None:
        self._archive = archive

    def table(self, name: str) -> IO[bytes]:
        return self._archive.open(_member(name), "w", force_zip64=True)

    def finish(self, manifest: Manifest) -> None:
        self._archive.writestr(_MANIFEST, manifest.model_dump_json(indent=1))


@contextmanager
def writing_archive(file: IO[bytes]) -> Iterator[ArchiveWriter]:
    with ZipFile(file, "w", ZIP_DEFLATED, compresslevel=1) as archive:
        yield ArchiveWriter(archive)


class Archive:
    def __init__(self, archive: ZipFile, manifest: Manifest) -> None:
        self._archive, self.manifest = archive, manifest

    def table(self, name: str) -> IO[bytes]:
        return self._archive.open(_member(name))


@contextmanager
def open_archive(path: Path) -> Iterator[Archive]:
    """Every checksum is verified first, so a bad file never reaches the database."""
    foreign = OperatorError(f"{path} is not a backup made by `mercato backup`.")
    try:
        if path.exists() and not path.is_file():
            raise foreign
        file = path.open("rb")
    except OSError as error:
        raise OperatorError(f"{path} cannot be read: {error.strerror}.") from error
    with file:
        if file.read(len(_ZIP_MARK)) != _ZIP_MARK:
            raise foreign
        try:
            archive = ZipFile(file)
            if _MANIFEST not in archive.namelist():
                raise foreign
            manifest = _read_manifest(archive, path)
            if set(map(_member, manifest.tables)) - set(archive.namelist()) or archive.testzip():
                raise BadZipFile
        except ValidationError as error:
            raise foreign from error
        except _DAMAGE as error:
            raise OperatorError(f"{path} is cut short or damaged; nothing was changed.") from error
        yield Archive(archive, manifest)


def _read_manifest(archive: ZipFile, path: Path) -> Manifest:
    with archive.open(_MANIFEST) as member:
        text = member.read(_MAX_MANIFEST_BYTES)
    if _Header.model_validate_json(text).format > FORMAT:
        raise OperatorError(f"{path} was made by a newer Mercato; upgrade to restore it.")
    return Manifest.model_validate_json(text)


def _member(table: str) -> str:
    return f"tables/{table}.tsv"
