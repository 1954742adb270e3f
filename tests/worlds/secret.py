"""A secret is something withheld from someone, in a usual and a varied version."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial


@dataclass(frozen=True)
class Secret:
    name: str
    # Takes the cast and `varied`, which also picks one of a pair of values.
    happen: Callable
    known_to: frozenset[str]
    # Who is entitled to see the difference, and under which root field.
    witness: str
    root: str


SECRETS: dict[str, Secret] = {}


def secret(known_to, witness, root, name=None, **given):
    def declare(happen):
        key = name or happen.__name__
        SECRETS[key] = Secret(key, partial(happen, **given), frozenset(known_to), witness, root)
        return happen

    return declare


def only_when_varied(happen):
    async def maybe(cast, varied, **given):
        if varied:
            await happen(cast, **given)

    maybe.__name__ = happen.__name__
    return maybe
