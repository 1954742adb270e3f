"""An export by its file's name."""

import asyncio
from contextlib import ExitStack
from tempfile import SpooledTemporaryFile
from typing import IO

from app.domain.refusals import ErrorCode, Refusal
from app.exports.holdings import as_json
from app.exports.tables import TABLES
from app.exports.writers import CsvWriter, XlsxWriter
from app.policies.authority import check_exports, signed_in
from app.services.sessions import Session

MEDIA_TYPES = {
    "csv": "text/csv; charset=utf-8",
    "xlsx": "application/vnd.openxmlformats-officedocument.spreadsheetml.sheet",
    "json": "application/json",
}
_WRITERS: dict[str, type[CsvWriter | XlsxWriter]] = {"csv": CsvWriter, "xlsx": XlsxWriter}
_EVERYTHING = "club.json"
NAMES = (*(f"{table}.{suffix}" for table in TABLES for suffix in _WRITERS), _EVERYTHING)
_BYTES_IN_MEMORY = 2**20


async def export(session: Session, name: str) -> IO[bytes]:
    """The whole file, to be closed by the caller. A failure is thus never half a download."""
    actor = signed_in(session.actor)
    check_exports(actor)
    if name not in NAMES:
        raise Refusal(ErrorCode.NOT_FOUND, f"The exports are {', '.join(NAMES)}.")
    async with session.platform.long_work.turn_of(actor.party_id):
        await session.refresh()
        with ExitStack() as on_failure:
            file = on_failure.enter_context(SpooledTemporaryFile(_BYTES_IN_MEMORY))
            await _write(session, name, file)
            on_failure.pop_all()
    return file


async def _write(session: Session, name: str, file: IO[bytes]) -> None:
    if name == _EVERYTHING:
        async for part in as_json(session):
            file.write(part)
        return
    table, _, suffix = name.partition(".")
    writer = _WRITERS[suffix](file, table)
    try:
        async for rows in TABLES[table](session):
            await asyncio.to_thread(writer.write, rows)
    finally:
        await asyncio.to_thread(writer.close)
