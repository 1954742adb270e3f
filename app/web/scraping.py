"""`/metrics`, for whoever has the operator's token."""

import asyncio
import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from prometheus_client import CONTENT_TYPE_PLAIN_0_0_4, CollectorRegistry, generate_latest
from prometheus_client.core import GaugeMetricFamily
from prometheus_client.multiprocess import MultiProcessCollector, mark_process_dead
from prometheus_client.registry import Collector
from starlette.requests import Request
from starlette.responses import PlainTextResponse, Response

from app import metrics
from app.db.database import StatementTimedOut
from app.errors import DatabaseUnavailable
from app.jobs.lags import queue_lags
from app.services.platform import Platform
from app.services.sessions import BadCredential
from app.temporary import lasting_temporary_folder
from app.web.headers import bearer_token

_SHARED_FOLDER = "PROMETHEUS_MULTIPROC_DIR"
_SAMPLE_SECONDS = 1
_DATABASE_SECONDS = 3


class Scraping:
    def __init__(self, token: str) -> None:
        self._token = token.encode()
        self._reading: asyncio.Task[dict[str, float] | None] | None = None

    async def respond(self, request: Request) -> Response:
        if not self._is_allowed(request):
            hint = "Send MERCATO_METRICS_TOKEN as Authorization: Bearer.\n"
            return PlainTextResponse(hint, 401, {"WWW-Authenticate": "Bearer"})
        platform: Platform = request.app.state.platform
        _sample(platform)
        text = generate_latest(_of_all_workers()) + generate_latest(await self._of_queues(platform))
        return Response(text, 200, {"Cache-Control": "no-store"}, CONTENT_TYPE_PLAIN_0_0_4)

    def _is_allowed(self, request: Request) -> bool:
        try:
            given = bearer_token(request.headers.get("authorization")) or ""
        except BadCredential:
            return False
        return secrets.compare_digest(given.encode(), self._token)

    async def _of_queues(self, platform: Platform) -> CollectorRegistry:
        # The metrics matter most when the database hangs, so a scrape does not wait it out.
        if self._reading is None or self._reading.done():
            self._reading = asyncio.create_task(_lags_if_up(platform))
        done, _ = await asyncio.wait([self._reading], timeout=_DATABASE_SECONDS)
        registry = CollectorRegistry()
        registry.register(_Queues(done.pop().result() if done else None))
        return registry


class _Queues(Collector):
    """Read for one scrape. They are the database's figures, the same from every worker."""

    def __init__(self, lags: dict[str, float] | None) -> None:
        self._lags = lags

    def collect(self) -> Iterator[GaugeMetricFamily]:
        is_up = self._lags is not None
        yield GaugeMetricFamily("mercato_database_up", "Whether the database answered.", is_up)
        family = GaugeMetricFamily(
            "mercato_queue_lag_seconds", "How long the oldest item has been due.", labels=["queue"]
        )
        for queue, seconds in (self._lags or {}).items():
            family.add_metric([queue], seconds)
        yield family


@contextmanager
def metrics_shared_by_workers() -> Iterator[None]:
    """For the workers that start within it, each of which reads the variable as it imports."""
    with lasting_temporary_folder("mercato-metrics-") as folder:
        os.environ[_SHARED_FOLDER] = str(folder)
        try:
            yield
        finally:
            del os.environ[_SHARED_FOLDER]


async def sample_forever(platform: Platform) -> None:
    """One worker answers a scrape, so the others keep their gauges fresh."""
    while True:
        _sample(platform)
        await asyncio.sleep(_SAMPLE_SECONDS)


def _sample(platform: Platform) -> None:
    size, in_use, waiting = platform.db.connections
    metrics.workers.set(1)
    metrics.subscribers.set(platform.hub.subscribers)
    metrics.pool_size.set(size)
    metrics.pool_in_use.set(in_use)
    metrics.pool_waiting.set(waiting)


async def _lags_if_up(platform: Platform) -> dict[str, float] | None:
    with suppress(DatabaseUnavailable, StatementTimedOut):
        return await queue_lags(platform)
    return None


def _of_all_workers() -> CollectorRegistry:
    if _SHARED_FOLDER not in os.environ:
        return metrics.registry
    # A worker that was killed could not withdraw its gauges. Its counts stay in the totals.
    for file in Path(os.environ[_SHARED_FOLDER]).glob("gauge_live*.db"):
        process = int(file.stem.rpartition("_")[2])
        try:
            os.kill(process, 0)
        except OSError:
            with suppress(FileNotFoundError):
                mark_process_dead(process)  # type: ignore[no-untyped-call]
    registry = CollectorRegistry()
    MultiProcessCollector(registry)  # type: ignore[no-untyped-call]
    return registry
