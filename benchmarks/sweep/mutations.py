"""Every row of the permission table that someone may call, as each kind of seat that may."""

from collections.abc import Iterator
from copy import copy
from functools import partial
from typing import Any

from benchmarks.answers import expect
from benchmarks.sweep.meter import Meter, Sample
from benchmarks.sweep.undo import undone
from tests.permissions.table import RULES, Rule

# Of each kind, the first that may.
_KINDS = {
    "buyer": ("the acquiring club's owner",),
    "seller": ("the owning club's owner",),
    "player": ("the person", "another person"),
    "agent": ("his agent with powers", "another agent"),
    "admin": ("an admin",),
    "anonymous": ("an anonymous caller",),
}


def cases(rule: Rule) -> Iterator[tuple[str, str]]:
    """Each one's name, and its viewer's."""
    kinds = {kind: [each for each in names if each in rule.may] for kind, names in _KINDS.items()}
    if kinds["buyer"]:
        del kinds["seller"]
    for kind, names in kinds.items():
        if names:
            yield f"{rule.mutation}{rule.case and f': {rule.case.lower()}'} ({kind})", names[0]


async def time_mutations(meter: Meter) -> None:
    for rule in RULES:
        if wanted := [case for case in cases(rule) if meter.wants(case[0])]:
            world, began = copy(meter.world), meter.world.clock.now
            async with undone(world.sql):
                await rule.scene(world)
                for name, viewer in wanted:
                    world.me = world.viewers[viewer]
                    await meter.time(name, partial(_call, meter, world, rule))
            world.clock.now = began


async def _call(meter: Meter, world: Any, rule: Rule) -> Sample:
    payload = await world.me.attempt(rule.mutation, **rule.arguments(world))
    expect("refusals", payload.errors, [])
    # As for any count, the answer is the number counted.
    return meter.answered(payload.get("unreadCount"))
