"""Takes committed changes back, so that each timing of a mutation starts from the same market."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from pathlib import Path
from typing import Any

_SET_UP = Path(__file__).with_suffix(".sql").read_text()
_TEAR_DOWN = "SELECT sweep.undo(0); DROP FUNCTION sweep.note CASCADE; TRUNCATE sweep.change"


async def recover(sql: Any) -> None:
    """Takes back whatever is noted, as after a run that was killed, and notes no more."""
    if await sql.fetchval("SELECT to_regproc('sweep.note')"):
        await sql.execute(_TEAR_DOWN)


@asynccontextmanager
async def noting_changes(sql: Any) -> AsyncIterator[None]:
    await sql.execute(_SET_UP)
    try:
        yield
    finally:
        await recover(sql)


@asynccontextmanager
async def undone(sql: Any) -> AsyncIterator[int]:
    """Yields the number of the last change that stays."""
    mark = await sql.fetchval(
        "SELECT last_value - (NOT is_called)::int FROM sweep.change_number_seq"
    )
    try:
        yield mark
    finally:
        await sql.execute("SELECT sweep.undo($1)", mark)
