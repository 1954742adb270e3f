"""Before each of the floor's rounds, Mercato runs its counter-offers and rolls them back.

The floor gets the statements and their arguments as they were sent, so the two cannot drift.
"""

import pickle
import sys
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from contextvars import ContextVar
from math import ceil
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any
from unittest.mock import patch

import asyncpg
import httpx
import orjson

from app.schema.root import schema
from app.services.platform import Platform, open_platform
from app.services.sessions import Caller, open_session
from benchmarks.answers import expect
from benchmarks.processes import HOST, serving
from benchmarks.speed.floor.server import Step
from benchmarks.speed.load import CONNECTIONS, Call
from benchmarks.speed.report import FLOOR
from benchmarks.speed.rounds import Entrant
from benchmarks.speed.workloads import COUNTER_OFFER, Workloads

# A round of the floor is a number of calls, and not a time.
_CALLS_A_SECOND = 600
_script: ContextVar[list[Step] | None] = ContextVar("script", default=None)


@contextmanager
def floor_entrant(
    url: str, data_dir: Path, environment: dict[str, str], workloads: Workloads
) -> Iterator[Entrant]:
    async def prepare(seconds: float) -> Iterator[Call]:
        count = min(CONNECTIONS + ceil(seconds * _CALLS_A_SECOND), len(workloads.open_offers))
        calls = [workloads.counter_offer() for _ in range(count)]
        scripts_file.write_bytes(pickle.dumps(await _rehearse(url, calls)))
        async with httpx.AsyncClient(trust_env=False, verify=False, timeout=None) as client:
            (await client.post(f"http://{HOST}:{server.port}/load")).raise_for_status()
        return iter(calls)

    with TemporaryDirectory() as folder:
        scripts_file = Path(folder, "scripts")
        command = [sys.executable, "-m", "benchmarks.speed.floor.server", str(scripts_file)]
        with serving(command, data_dir, environment) as server:
            yield Entrant(COUNTER_OFFER, FLOOR, server, prepare)


async def _rehearse(url: str, calls: list[Call]) -> dict[str, list[Step]]:
    with ExitStack() as patches:
        for method in ("execute", "executemany", "fetch", "fetchmany"):
            patches.enter_context(patch.object(asyncpg.Connection, method, _recording(method)))
        async with open_platform(url) as platform:
            await _script_of(platform, calls[0])  # This one also connects.
            return {call.variables["offerId"]: await _script_of(platform, call) for call in calls}


async def _script_of(platform: Platform, call: Call) -> list[Step]:
    script: list[Step] = []
    token = _script.set(script)
    session = await open_session(platform, Caller(call.key))
    result = await schema.execute(call.query, orjson.loads(orjson.dumps(call.variables)), session)
    _script.reset(token)
    expect("the rehearsal", result.data, {"offerCounter": {"errors": [], "offer": None}})
    return script


def _recording(method: str) -> Any:
    send = getattr(asyncpg.Connection, method)

    async def record(connection: Any, sql: str, *arguments: Any, **options: Any) -> Any:
        if method == "executemany":
            arguments = (list(arguments[0]),)
        if (script := _script.get()) is not None:
            script.append((method, sql, arguments))
        rehearsed = "ROLLBACK" if sql.startswith("COMMIT") else sql
        return await send(connection, rehearsed, *arguments, **options)

    return record
