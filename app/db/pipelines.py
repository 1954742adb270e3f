"""Short reads of one shape that are asked for at the same moment share a round trip.

Each is still run on its own, with its own arguments and after it was asked for. Its last argument
comes back as the last column of each of its rows, which says whose they are.
"""

import asyncio
from itertools import groupby
from operator import itemgetter
from typing import Any

import asyncpg

from app.db.pool import Overdue, Pool

# Longer ones would leave the server and the database waiting for each other by turns.
MOST_IN_A_PIPELINE = 4
# A shared trip that takes longer is given up, so that one slow read does not hold the others.
PATIENCE_SECONDS: float = 1
_MAY_BE_ONES_OWN = (asyncpg.PostgresError, ValueError, Overdue)

# Its arguments, and its records to come. None tells it to go alone.
_Read = tuple[list[Any], "asyncio.Future[list[Any] | None]"]


class Pipelines:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        self._open: dict[str, list[_Read]] = {}
        self._sending: set[asyncio.Task[None]] = set()

    async def fetch(self, sql: str, *arguments: Any) -> Any:
        records = await self._join(sql, arguments) if self._pool.in_use else None
        return await self._pool.fetch(sql, *arguments) if records is None else records

    def _join(self, sql: str, arguments: tuple[Any, ...]) -> "asyncio.Future[list[Any] | None]":
        loop, reads = asyncio.get_running_loop(), self._open.get(sql)
        if reads is None:
            reads = self._open[sql] = []
            self._sending.add(task := loop.create_task(self._send(sql, reads)))
            task.add_done_callback(self._sending.remove)
        answer = loop.create_future()
        reads.append(([*arguments[:-1], len(reads)], answer))
        if len(reads) == MOST_IN_A_PIPELINE:
            del self._open[sql]
        return answer

    async def _send(self, sql: str, reads: list[_Read]) -> None:
        if self._open.get(sql) is reads:
            del self._open[sql]
        answers: list[Any] = [None] * len(reads)
        try:
            patience = PATIENCE_SECONDS if len(reads) > 1 else None
            records = await self._pool.fetch_many(sql, [given for given, _ in reads], patience)
            found = {at: list(rows) for at, rows in groupby(records, itemgetter(-1))}
            answers = [found.get(at, []) for at in range(len(reads))]
        except Exception as error:
            # One read's fault must not fail the others, so each finds out for itself.
            if len(reads) == 1 or not isinstance(error, _MAY_BE_ONES_OWN):
                answers = [error] * len(reads)
        finally:
            for (_, answer), result in zip(reads, answers, strict=True):
                if not answer.cancelled():
                    give = (
                        answer.set_exception if isinstance(result, Exception) else answer.set_result
                    )
                    give(result)
