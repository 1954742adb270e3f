"""Strawberry's GraphiQL page, opening on Mercato's examples."""

import json
from importlib.resources import files

from starlette.responses import HTMLResponse
from strawberry.http.ides import get_graphql_ide_html

from app.web.loopback import names_this_machine

EXAMPLES = files(__package__).joinpath("examples.graphql").read_text(encoding="utf-8")


class GraphiQL:
    def __init__(self, token: str | None = None) -> None:
        self._anonymous = _render(None)
        self.preset(token)

    def preset(self, token: str | None) -> None:
        """Whoever opens the page on this machine from now on is handed this credential."""
        self._signed_in = _render(token)

    def page(self, host: str) -> HTMLResponse:
        html = self._signed_in if names_this_machine(host) else self._anonymous
        return HTMLResponse(html, headers={"Cache-Control": "no-store"})


def _render(token: str | None) -> str:
    html = get_graphql_ide_html("graphiql")
    html = html.replace("<title>Strawberry GraphiQL", "<title>Mercato")
    html = html.replace("parameters.q || EXAMPLE_QUERY", f"parameters.q || {_in_script(EXAMPLES)}")
    if token is None:
        return html
    # GraphiQL also sends the headers editor's contents as a subscription's `connection_init`.
    headers = json.dumps({"Authorization": f"Bearer {token}"}, indent=2)
    return html.replace("(parameters.headers)", f"(parameters.headers || {_in_script(headers)})")


def _in_script(text: str) -> str:
    return json.dumps(text).replace("<", "\\u003c")
