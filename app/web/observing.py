"""Gives each HTTP request an id, counts and times it, and masks what no route has caught."""

import logging
from functools import cache
from time import perf_counter

from prometheus_client import Counter, Histogram
from starlette.responses import JSONResponse
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from app import metrics
from app.logs import REQUESTS, new_request_id, request_id
from app.schema.execution.errors import ErrorReporter
from app.web.headers import network_address

_log = logging.getLogger(__name__)
_requests_log = logging.getLogger(REQUESTS)


class Observing:
    def __init__(self, app: ASGIApp) -> None:
        self._app, self._has_warned_of_proxy = app, False

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            return await self._app(scope, receive, send)
        id, began, has_begun = new_request_id(), perf_counter(), False

        async def observed(message: Message) -> None:
            nonlocal has_begun
            if message["type"] == "http.response.start":
                has_begun = True
                message["headers"] = [*message.get("headers", ()), (b"x-request-id", id.encode())]
                _record(scope, message["status"], perf_counter() - began)
            await send(message)

        if not self._has_warned_of_proxy:
            self._check_proxy(scope)
        outer = request_id.set(id)
        try:
            await self._app(scope, receive, observed)
        except Exception as error:
            errors = ErrorReporter().report(error, _route(scope))
            if has_begun:  # The server then closes the connection, so that the cut shows.
                raise
            answer = JSONResponse({"errors": [each.formatted for each in errors]}, 500)
            await answer(scope, receive, observed)
        finally:
            request_id.reset(outer)

    def _check_proxy(self, scope: Scope) -> None:
        forwarded = [value for name, value in scope["headers"] if name == b"x-forwarded-for"]
        if (
            forwarded
            and (peer := scope.get("client"))
            and peer[0].encode() not in b"".join(forwarded)
        ):
            self._has_warned_of_proxy = True
            _log.warning(
                "X-Forwarded-For from %s was ignored. If that is your proxy, name it in "
                "MERCATO_TRUSTED_PROXIES, or all its callers share one address's rate limits.",
                peer[0],
            )


def _route(scope: Scope) -> str:
    """The route's pattern, since a path holds whatever a caller put in it."""
    return getattr(scope.get("route"), "path", "other")


@cache
def _series(route: str, status: int) -> tuple[Counter, Histogram]:
    return metrics.requests.labels(route, status), metrics.request_seconds.labels(route)


def _record(scope: Scope, status: int, seconds: float) -> None:
    route = _route(scope)
    count, times = _series(route, status)
    count.inc()
    times.observe(seconds)
    if _requests_log.isEnabledFor(logging.INFO):
        fields = {
            "route": route,
            "status": status,
            "ms": round(seconds * 1000, 1),
            "address": network_address(scope),
        }
        _requests_log.info("Answered.", extra={"fields": fields})
