"""Builds the sweep's market in a data directory, or finds it there, and serves it."""

import asyncio
import pickle
from collections.abc import AsyncIterator
from contextlib import AsyncExitStack, asynccontextmanager
from itertools import count
from pathlib import Path
from typing import Any

import asyncpg
import httpx

from app.db.embedded import embedded_database
from app.db.migrate import migrate
from app.errors import OperatorError
from app.services.platform import open_platform
from benchmarks.processes import HOST
from benchmarks.speed.market import check_usable, ensure_market
from benchmarks.sweep.filling import fill
from benchmarks.sweep.server import SharedClock, serving
from benchmarks.sweep.stories import with_new_person
from benchmarks.sweep.undo import noting_changes, recover
from tests.permissions import scenes
from tests.permissions.world import build
from tests.support.client import Client
from tests.support.market import START

_WORLD = "world.pickle"
_PATIENCE_SECONDS = 600


class Http(httpx.AsyncClient):
    last: httpx.Response

    async def send(self, request: httpx.Request, **options: Any) -> httpx.Response:
        self.last = await super().send(request, **options)
        return self.last


@asynccontextmanager
async def open_world(data_dir: Path, clubs: int) -> AsyncIterator[Any]:
    """The permission tests' world, within the market. All that is done to it is taken back."""
    check_usable(data_dir, clubs)
    with embedded_database(data_dir) as url:
        await _prepare(url)
        await asyncio.to_thread(migrate, url)
        keys = await ensure_market(url, data_dir, clubs, now=START)
    async with AsyncExitStack() as stack:
        url, clock = stack.enter_context(embedded_database(data_dir)), SharedClock()
        server = stack.enter_context(serving(url, data_dir, clock))
        sql = await asyncpg.connect(url, server_settings={"pg_stat_statements.track": "none"})
        stack.push_async_callback(sql.close)
        http = Http(
            base_url=f"http://{HOST}:{server.port}", timeout=_PATIENCE_SECONDS, trust_env=False
        )
        await stack.enter_async_context(http)
        platform = await stack.enter_async_context(open_platform(url, clock))
        live = {"http": http, "sql": sql, "clock": clock}
        if not (data_dir / _WORLD).exists():
            print(f"Filling the market in {data_dir}", flush=True)
            _save(await _new_world(http, platform, sql, clubs), data_dir / _WORLD, live)
        world = _load(data_dir / _WORLD, live)
        id, key = min(keys.items())
        world.usual_club = Client(http, key, str(id))
        world.market.platform, world.server, world.data_dir = platform, server, data_dir
        # By itself, VACUUM passes over a few dead rows in a large table, and so at one size only.
        await sql.execute("VACUUM (INDEX_CLEANUP ON)")
        async with noting_changes(sql):
            yield world


async def _prepare(url: str) -> None:
    sql = await asyncpg.connect(url)
    try:
        await recover(sql)
        # It counts from the next start of PostgreSQL.
        await sql.execute("ALTER SYSTEM SET shared_preload_libraries = pg_stat_statements")
        await sql.execute("CREATE EXTENSION IF NOT EXISTS pg_stat_statements")
    finally:
        await sql.close()


async def _new_world(http: Http, platform: Any, sql: Any, clubs: int) -> Any:
    if await sql.fetchval("SELECT EXISTS (TABLE agent)"):
        raise OperatorError("An earlier run stopped while it filled this market. Delete it.")
    if await sql.fetchval("SELECT max(created_at) FROM professional") > platform.clock():
        raise OperatorError("This market was not built by the sweep. Name an empty folder.")
    await sql.execute("SET work_mem = '256MB'; SET jit = off")
    world = await build(http, platform, sql)
    await fill(world, clubs)
    transfer = await with_new_person(world)
    await scenes.bonus_claimed(transfer)
    world.signed_player = transfer.player
    return world


def _save(world: Any, path: Path, live: dict[str, Any]) -> None:
    names = {id(each): name for name, each in live.items()}

    class Saver(pickle.Pickler):
        def persistent_id(self, thing: Any) -> str | None:
            return names.get(id(thing))

    world.market._addresses, world.saved_at = None, world.clock.now
    path.touch(mode=0o600)
    with path.open("wb") as file:
        Saver(file).dump(world)


def _load(path: Path, live: dict[str, Any]) -> Any:
    class Loader(pickle.Unpickler):
        def persistent_load(self, name: str) -> Any:
            return live[name]

    with path.open("rb") as file:
        world = Loader(file).load()
    world.market._addresses = (f"later{number}@example.test" for number in count())
    world.clock.now = world.saved_at
    return world
