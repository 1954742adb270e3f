"""SIMULATION_STEPS lengthens a run. SIMULATION_SEED is the first episode's, and replays it."""

import os

from tests.simulation.episode import STEPS, simulate
from tests.simulation.in_memory import InMemory
from tests.simulation.invariants import Reached

ENOUGH_TO_REACH_EVERYTHING = 20_000


async def run(world, usual_steps):
    first = int(os.environ.get("SIMULATION_SEED", 0))
    steps = int(os.environ.get("SIMULATION_STEPS", usual_steps))
    reached = Reached()
    await simulate(world, range(first, first + max(1, steps // STEPS)), reached)
    print(f"\n{steps:,} steps from seed {first}\n{reached.report()}")
    if steps >= ENOUGH_TO_REACH_EVERYTHING:
        assert reached.missing() == {}


async def test_random_stories_keep_every_invariant_in_the_domain():
    await run(InMemory(), ENOUGH_TO_REACH_EVERYTHING)


async def test_random_stories_keep_every_invariant_through_the_api(over_http):
    await run(over_http, 2 * STEPS)
