"""The ASGI application."""

import asyncio
import logging
from collections.abc import AsyncIterator, Awaitable, Sequence
from contextlib import asynccontextmanager

from starlette.applications import Starlette
from starlette.middleware import Middleware
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import Route, WebSocketRoute
from starlette.types import ASGIApp, Lifespan, Receive, Scope, Send

from app.db.pool import DEFAULT_POOLING, Pooling
from app.domain.addresses import Ranges
from app.domain.rates import DEFAULT_LIMITS, RateLimits
from app.errors import DatabaseUnavailable
from app.jobs.mail import Mailer
from app.jobs.runner import run_jobs
from app.schema.root import schema
from app.services.platform import Clock, Platform, open_platform, system_clock
from app.services.sessions import Caller, Session, open_session
from app.web.console.routes import console_routes
from app.web.downloads import DocumentDownload, ExportDownload, TermSheetDownload
from app.web.graphiql import GraphiQL
from app.web.http import GraphQLOverHttp
from app.web.observing import Observing
from app.web.scraping import Scraping, sample_forever
from app.web.sockets import GraphQLOverWebSocket
from app.web.uploads import PREFLIGHT_HEADERS

logger = logging.getLogger(__name__)

_NO_STORE = {"Cache-Control": "no-store"}


def create_app(
    database_url: str,
    *,
    mailer: Mailer,
    clock: Clock = system_clock,
    graphiql: GraphiQL | None = None,
    rate_limits: RateLimits | None = DEFAULT_LIMITS,
    cors_origins: Sequence[str] = (),
    pooling: Pooling = DEFAULT_POOLING,
    webhook_ranges: Ranges = (),
    metrics_token: str | None = None,
) -> Starlette:
    """The whole server: it opens the database and runs the background jobs while it lives."""

    @asynccontextmanager
    async def lifespan(app: Starlette) -> AsyncIterator[None]:
        async with open_platform(database_url, clock, rate_limits, pooling) as platform:
            app.state.platform, platform.webhook_ranges = platform, webhook_ranges
            async with asyncio.TaskGroup() as background:
                jobs = background.create_task(_run_jobs_loudly(platform, mailer))
                sampling = background.create_task(sample_forever(platform))
                yield
                jobs.cancel()
                sampling.cancel()

    return _assemble(graphiql or GraphiQL(), cors_origins, metrics_token, lifespan)


def build_app(
    platform: Platform, cors_origins: Sequence[str] = (), metrics_token: str | None = None
) -> Starlette:
    """The same routes round a platform that is already open, with no background jobs."""
    app = _assemble(GraphiQL(), cors_origins, metrics_token)
    app.state.platform = platform
    return app


async def _run_jobs_loudly(platform: Platform, mailer: Mailer) -> None:
    # Nothing awaits the task until shutdown, so a crash would otherwise go unseen.
    try:
        await run_jobs(platform, mailer)
    except Exception:
        logger.exception("The background jobs have stopped. Restart the server.")


def _assemble(
    graphiql: GraphiQL,
    origins: Sequence[str],
    metrics_token: str | None,
    lifespan: Lifespan[Starlette] | None = None,
) -> Starlette:
    async def authenticate(caller: Caller) -> Session:
        return await open_session(app.state.platform, caller)

    cors = Middleware(
        CORSMiddleware,
        allow_origins=origins,
        allow_methods=["GET", "POST"],
        allow_headers=["Authorization", "Idempotency-Key", "Last-Event-ID", *PREFLIGHT_HEADERS[1:]],
        expose_headers=["Retry-After", "Content-Disposition", "X-Request-Id"],
    )

    api = Route("/graphql", GraphQLOverHttp(schema, authenticate, graphiql))
    app = Starlette(
        routes=[
            api,
            WebSocketRoute("/graphql", GraphQLOverWebSocket(schema, authenticate, origins)),
            Route("/deals/{id}/term-sheet.pdf", TermSheetDownload(authenticate).respond),
            Route("/documents/{id}", DocumentDownload(authenticate).respond),
            Route("/exports/{name}", ExportDownload(authenticate).respond),
            Route("/health/live", _live),
            Route("/health/ready", _ready),
            *([Route("/metrics", Scraping(metrics_token).respond)] if metrics_token else []),
            *console_routes(),
        ],
        middleware=[
            Middleware(Observing),
            *([cors] if origins else []),
            Middleware(_ahead_of_the_router, api),
        ],
        lifespan=lifespan,
    )
    return app


def _ahead_of_the_router(router: ASGIApp, route: Route) -> ASGIApp:
    """A request resumes each layer above it whenever the database answers."""

    def choose(scope: Scope, receive: Receive, send: Send) -> Awaitable[None]:
        if scope["type"] != "http" or scope["path"] != route.path:
            return router(scope, receive, send)
        scope["route"] = route
        return route.app(scope, receive, send)

    return choose


async def _live(request: Request) -> Response:
    return JSONResponse({"status": "live"}, headers=_NO_STORE)


async def _ready(request: Request) -> Response:
    platform: Platform = request.app.state.platform
    try:
        await platform.db.ping()
    except DatabaseUnavailable:
        return JSONResponse({"status": "database unavailable"}, 503, _NO_STORE)
    return JSONResponse({"status": "ready"}, headers=_NO_STORE)
