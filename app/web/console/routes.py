"""Serves the console's files under a strict policy, and the demo's seats in the demo."""

from collections.abc import Mapping
from importlib.resources import files
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import JSONResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from app.web.loopback import names_this_machine

STATIC = Path(__file__).with_name("static")

_POLICY = (
    "default-src 'none'",
    *(f"{kind}-src 'self'" for kind in ("script", "style", "img", "font", "connect")),
    "base-uri 'none'",
    "form-action 'none'",
    "frame-ancestors 'none'",
    "require-trusted-types-for 'script'",
    "trusted-types 'none'",
)
_HEADERS = {
    "Content-Security-Policy": "; ".join(_POLICY),
    "Cross-Origin-Opener-Policy": "same-origin",
    "Referrer-Policy": "no-referrer",
    "X-Content-Type-Options": "nosniff",
    # Checked at each load, so that no upgrade leaves a browser with a mix of old and new modules.
    "Cache-Control": "no-cache",
}
_FONTS = {"latin": "fontpkg_ibm_plex_sans", "arabic": "fontpkg_ibm_plex_sans_arabic"}


class _Files(StaticFiles):
    def file_response(self, *arguments: Any, **options: Any) -> Response:
        response = super().file_response(*arguments, **options)
        response.headers.update(_HEADERS)
        return response


def console_routes() -> list[BaseRoute]:
    static = _Files(directory=STATIC)

    async def page(request: Request) -> Response:
        return await static.get_response("index.html", request.scope)

    return [
        Route("/", page),
        Route("/console/demo-seats", _demo_seats),
        *(
            Mount(f"/console/fonts/{script}", _Files(directory=str(files(package) / "files")))
            for script, package in _FONTS.items()
        ),
        Mount("/console", static),
    ]


def offer_demo_seats(app: Starlette, keys: Mapping[str, str]) -> None:
    """Whoever opens the console on this machine from now on can take these seats with a click."""
    app.state.demo_seats = [{"role": role, "token": token} for role, token in keys.items()]


async def _demo_seats(request: Request) -> Response:
    # Only a page of another origin sends Origin with a GET.
    local = names_this_machine(request.headers.get("host", "")) and "origin" not in request.headers
    seats = getattr(request.app.state, "demo_seats", []) if local else []
    return JSONResponse(seats, headers=_HEADERS | {"Cache-Control": "no-store"})
