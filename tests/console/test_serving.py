import httpx
import pytest

from app.web.app import build_app
from app.web.console.routes import offer_demo_seats

SEATS = "/console/demo-seats"


@pytest.mark.parametrize("path", ["/", "/console/index.html", "/console/main.js"])
async def test_its_files_come_under_a_strict_policy(market, path):
    response = await market.http.get(path)
    rules = response.headers["content-security-policy"].split("; ")
    assert response.status_code == 200
    assert {"default-src 'none'", "script-src 'self'", "style-src 'self'"} <= set(rules)
    assert {"frame-ancestors 'none'", "require-trusted-types-for 'script'"} <= set(rules)
    again = await market.http.get(path, headers={"if-none-match": response.headers["etag"]})
    assert (again.status_code, again.headers["cache-control"]) == (304, "no-cache")


@pytest.mark.parametrize(
    "path", ["/console/%2e%2e/routes.py", "/console/fonts/latin/%2e%2e/__init__.py", "/console/%00"]
)
async def test_nothing_else_is_served(market, path):
    assert (await market.http.get(path)).status_code == 404


async def test_a_real_market_offers_no_seat(market):
    assert (await market.http.get(SEATS)).json() == []


@pytest.mark.parametrize(
    ("headers", "is_offered"),
    [
        ({"host": "127.0.0.1:8000"}, True),
        ({"host": "localhost"}, True),
        ({"host": "rebound.example"}, False),
        ({"host": "localhost.example"}, False),
        ({"host": "localhost", "origin": "https://other.example"}, False),
    ],
)
async def test_the_demos_seats_go_only_to_its_own_page(platform, headers, is_offered):
    app = build_app(platform, cors_origins=["*"])
    offer_demo_seats(app, {"admin": "a key"})
    async with httpx.AsyncClient(transport=httpx.ASGITransport(app)) as http:
        response = await http.get(f"http://localhost{SEATS}", headers=headers)
    assert response.json() == ([{"role": "admin", "token": "a key"}] if is_offered else [])
    assert response.headers["cache-control"] == "no-store"
