"""Runs moves against each other, and holds each result to one that taking turns gives."""

import asyncio
import os
from collections import Counter
from dataclasses import dataclass
from datetime import UTC, datetime
from random import Random

from tests.races.ledger import Ledger, read_ledger
from tests.support.client import Client

ROUNDS = int(os.environ.get("RACE_ROUNDS", "5"))
# With fewer rounds than this, chance alone could give one side every win.
LONG_RUN = 50
# From well inside one transaction to longer than a whole request, on a slow or a fast machine.
_SPREADS_IN_SECONDS = (0.001, 0.004, 0.016)


def now():
    return datetime.now(UTC)


def move(seat, mutation, **arguments):
    """Played on a server, it returns its refusal's code, or None if it succeeds."""

    async def play(http):
        payload = await Client(http, seat.token).attempt(mutation, **arguments)
        return payload.errors[0].code if payload.errors else None

    return play


@dataclass
class Result:
    refusals: list
    ledger: Ledger


class Track:
    def __init__(self, servers, sql, seed):
        self.servers, self.sql = servers, sql
        self.random = Random(seed)
        self.tally = Counter()

    async def at_once(self, moves, servers=None):
        """Deals the moves out to the servers in turn, and starts each after its own jitter."""

        async def play(move, http, delay):
            await asyncio.sleep(delay)
            return await move(http)

        servers = servers or self.random.sample(self.servers, 2)
        spread = self.random.choice(_SPREADS_IN_SECONDS)
        return await asyncio.gather(
            *(
                play(move, servers[index % 2], self.random.uniform(0, spread))
                for index, move in enumerate(moves)
            )
        )

    async def race(self, line_up):
        """`line_up` gives a new person and two named moves about him.

        Returns, by the name of the move that goes first, the result of playing them in turn.
        Every round in which they are played at once must give exactly one of those two.
        """
        in_turn = dict([await self._take_turns(line_up, first) for first in (0, 1)])
        for number in range(ROUNDS):
            person, moves = await line_up()
            start = now()
            refusals = await self.at_once(moves.values())
            result = Result(refusals, await read_ledger(self.sql, person, start))
            winners = [name for name, expected in in_turn.items() if result == expected]
            assert len(winners) == 1, f"Round {number} matches no one serial order: {result}"
            self.tally.update(winners)
        self.check_both_won()
        return in_turn

    def check_both_won(self):
        assert ROUNDS < LONG_RUN or len(self.tally) == 2, f"It was no race: {self.tally}"

    async def _take_turns(self, line_up, first):
        person, moves = await line_up()
        names, start, refusals = list(moves), now(), [None, None]
        for index, http in zip((first, 1 - first), self.servers, strict=True):
            refusals[index] = await moves[names[index]](http)
        return names[first], Result(refusals, await read_ledger(self.sql, person, start))
