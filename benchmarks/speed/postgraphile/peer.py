"""Starts PostGraphile, puts Mercato's reads to it, and holds the two to the same answers."""

import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from typing import Any

import orjson

from app.domain.parties import Tier
from benchmarks.answers import WrongAnswer, expect
from benchmarks.processes import Server, serving
from benchmarks.speed.load import Call, Workload, judge, send_all
from benchmarks.speed.postgraphile import views
from benchmarks.speed.postgraphile.answers import as_mercato
from benchmarks.speed.postgraphile.install import FOLDER, find_node
from benchmarks.speed.report import POSTGRAPHILE
from benchmarks.speed.rounds import Entrant, timed
from benchmarks.speed.workloads import OPERATIONS, operations_in

_COMPARED_CALLS = 50
_IN_ITS_SCHEMA = {OPERATIONS[name]: text for name, text in operations_in(FOLDER).items()}


@contextmanager
def postgraphile(url: str, data_dir: Path, environment: dict[str, str]) -> Iterator[Server]:
    environment = environment | {
        "NODE_ENV": "production",
        "GRAPHILE_ENV": "production",
        "PEER_SCHEMA": views.SCHEMA,
        "PEER_CREDENTIAL_CHECK": views.credential_check(),
        "PEER_TIERS": json.dumps({tier.value: tier.rank for tier in Tier}),
    }
    command = [str(find_node()), str(FOLDER / "server.mjs")]
    with views.peer_views(url), serving(command, data_dir, environment) as server:
        yield server


def peer_entrant(peer: Server, name: str, workload: Workload) -> Entrant:
    return Entrant(name, POSTGRAPHILE, peer, timed(lambda: _translated(workload())), _judge)


async def check_alike(mercato: Server, peer: Server, workload: Workload) -> None:
    ours: list[Any] = []
    theirs: list[Any] = []
    calls = [workload() for _ in range(_COMPARED_CALLS)]
    await send_all(mercato.port, iter(calls), lambda *each: ours.append(judge(*each)), 1)
    await send_all(
        peer.port, map(_translated, calls), lambda *each: theirs.append(_judge(*each)), 1
    )
    for expected, found in zip(ours, theirs, strict=True):
        expect_same("PostGraphile's data", found, expected)


def expect_same(path: str, found: Any, expected: Any) -> None:
    if isinstance(found, list) and isinstance(expected, list):
        found, expected = dict(enumerate(found)), dict(enumerate(expected))
    if isinstance(found, dict) and isinstance(expected, dict):
        expect(f"the keys of {path}", sorted(found), sorted(expected))
        for key in expected:
            expect_same(f"{path}.{key}", found[key], expected[key])
    else:
        expect(path, found, expected)


def _translated(call: Call) -> Call:
    return replace(call, query=_IN_ITS_SCHEMA[call.query])


def _judge(call: Call, answer: bytes) -> Any:
    try:
        return judge(call, orjson.dumps(as_mercato(orjson.loads(answer))))
    except WrongAnswer as wrong:
        raise WrongAnswer(f"from PostGraphile, {wrong}") from None
