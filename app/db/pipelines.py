"""Short reads of one shape share round trips, in turns that keep the server and database both busy.

Each is still run on its own, with its own arguments and after it was asked for. Its last argument
comes back as the last column of each of its rows, which says whose they are.
"""

import asyncio
from dataclasses import dataclass, field
from itertools import groupby
from operator import itemgetter
from typing import Any

import asyncpg

from app.db.pool import Overdue, Pool

MOST_IN_A_PIPELINE = 8
# A trip waits so long at most for the one ahead. Side by side they would return at the same moment,
# and the server and the database would then idle by turns.
QUEUEING_SECONDS: float = 0.015
# A shared trip that takes longer is given up, so that one slow read does not hold the others.
PATIENCE_SECONDS: float = 1
# While no trip follows, answers go out in shares, and new requests reach the database between them.
ROWS_IN_A_SHARE, _TURNS_BETWEEN_SHARES = 50, 4
_MAY_BE_ONES_OWN = (asyncpg.PostgresError, ValueError, Overdue)

# A read's records, or its failure. None tells it to go alone.
_Outcome = list[Any] | Exception | None


@dataclass(slots=True)
class _Trip:
    sql: str
    # Done once the trip behind may leave.
    cleared: asyncio.Future[None]
    arguments: list[list[Any]] = field(default_factory=list)
    answers: list[asyncio.Future[_Outcome]] = field(default_factory=list)
    has_left: bool = False

    def clear(self) -> None:
        if not self.cleared.done():
            self.cleared.set_result(None)


class Pipelines:
    def __init__(self, pool: Pool) -> None:
        self._pool = pool
        # By shape, until it has returned.
        self._latest: dict[str, _Trip] = {}
        self._sending: set[asyncio.Task[None]] = set()

    async def fetch(self, sql: str, *arguments: Any) -> Any:
        outcome = await self._join(sql, arguments) if self._pool.in_use else None
        if isinstance(outcome, Exception):
            raise outcome
        return await self._pool.fetch(sql, *arguments) if outcome is None else outcome

    def _join(self, sql: str, arguments: tuple[Any, ...]) -> asyncio.Future[_Outcome]:
        loop, trip = asyncio.get_running_loop(), self._latest.get(sql)
        if trip is None or trip.has_left or len(trip.answers) == MOST_IN_A_PIPELINE:
            ahead, trip = trip, _Trip(sql, loop.create_future())
            self._latest[sql] = trip
            self._sending.add(task := loop.create_task(self._send(trip, ahead)))
            task.add_done_callback(self._sending.remove)
        trip.arguments.append([*arguments[:-1], len(trip.answers)])
        trip.answers.append(answer := loop.create_future())
        return answer

    async def _send(self, trip: _Trip, ahead: _Trip | None) -> None:
        try:
            await self._hand_out(trip, await self._make(trip, ahead))
        finally:
            # Only if this task is cancelled are any left.
            for answer in trip.answers:
                _give(answer, None)

    async def _make(self, trip: _Trip, ahead: _Trip | None) -> list[_Outcome]:
        try:
            if ahead:
                timer = asyncio.get_running_loop().call_later(QUEUEING_SECONDS, ahead.clear)
                await ahead.cleared
                timer.cancel()
            trip.has_left, size = True, len(trip.answers)
            patience = PATIENCE_SECONDS if size > 1 else None
            records = await self._pool.fetch_many(trip.sql, trip.arguments, patience)
        except Exception as error:
            # One read's fault must not fail the others, so each finds out for itself.
            return [None if size > 1 and isinstance(error, _MAY_BE_ONES_OWN) else error] * size
        finally:
            trip.clear()
            if self._latest.get(trip.sql) is trip:
                del self._latest[trip.sql]
        found = {at: list(rows) for at, rows in groupby(records, itemgetter(-1))}
        return [found.get(at, []) for at in range(size)]

    async def _hand_out(self, trip: _Trip, outcomes: list[_Outcome]) -> None:
        rows = 0
        for answer, outcome in zip(trip.answers, outcomes, strict=True):
            _give(answer, outcome)
            rows += len(outcome) if isinstance(outcome, list) else 0
            if rows >= ROWS_IN_A_SHARE and trip.sql not in self._latest:
                rows = 0
                for _ in range(_TURNS_BETWEEN_SHARES):
                    await asyncio.sleep(0)


def _give(answer: asyncio.Future[_Outcome], outcome: _Outcome) -> None:
    if not answer.done():
        answer.set_result(outcome)
