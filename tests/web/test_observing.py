"""Request ids, metrics and log lines."""

import asyncio
import json
import logging
import smtplib

import asyncpg
import pytest
from starlette.routing import Route

from app.jobs import runner
from app.jobs.mail import Mailer
from app.logs import REQUESTS, JsonLines
from app.services.platform import open_platform
from app.web import scraping
from app.web.app import build_app
from tests.support.metrics import TOKEN, samples
from tests.support.serving import client_of

SECRET = "salary-" + "987654"


async def scrape(http):
    return samples(await http.get("/metrics", headers={"Authorization": f"Bearer {TOKEN}"}))


@pytest.fixture
def app(platform):
    return build_app(platform, metrics_token=TOKEN)


@pytest.fixture
def lines(caplog):
    """What the server would write, which must hold no secret."""
    caplog.handler.setFormatter(JsonLines())

    def written():
        assert SECRET not in caplog.text
        return [json.loads(line) for line in caplog.text.splitlines()]

    return written


async def test_metrics_are_not_public(app, admin):
    assert (await admin.http.get("/metrics")).status_code == 404
    for given in ("", "Bearer wrong", f"Bearer {admin.token}", TOKEN, b"Bearer \xff"):
        answer = await client_of(app).get("/metrics", headers={"Authorization": given})
        assert (answer.status_code, "mercato_" in answer.text) == (401, False)


async def test_requests_are_counted_under_labels_that_no_caller_chooses(app):
    http = client_of(app)
    before = await scrape(http)
    for path in (f"/{SECRET}", "/another", f"/exports/{SECRET}"):
        await http.get(path)
    await http.post("/graphql", json={"query": "{ nothing }"})
    after = await scrape(http)
    assert SECRET not in "".join(after)
    risen = {name: value - before.get(name, 0) for name, value in after.items()}
    assert risen["mercato_requests_total other 404"] == 2
    assert risen["mercato_requests_total /graphql 200"] == 1
    assert risen["mercato_request_seconds_count /exports/{name}"] == 1
    assert risen["mercato_errors_total BAD_REQUEST"] == 1


async def test_gauges_follow_subscribers_the_pool_and_the_queues(
    app, platform, seller, clock, tmp_path, monkeypatch
):
    http = client_of(app)
    clock.advance(seconds=90)
    async with seller.subscribe():
        while not platform.hub.subscribers:
            await asyncio.sleep(0.005)
        found = await platform.db.transact(lambda _: scrape(http))
    assert (found["mercato_subscribers"], found["mercato_database_up"]) == (1, 1)
    assert 1 <= found["mercato_pool_in_use"] < found["mercato_pool_size"]
    assert found["mercato_queue_lag_seconds mail"] == pytest.approx(90, abs=1)
    assert found["mercato_queue_lag_seconds settling"] == 0

    [mail] = [
        job
        for job in runner.jobs(platform, Mailer(tmp_path / "m", None, "a@b"))
        if job.name == "mail"
    ]
    await runner.run_round(mail)
    later = await scrape(http)
    assert later["mercato_queue_lag_seconds mail"] == 0
    assert later["mercato_job_success_timestamp_seconds mail"] > 0


async def test_metrics_answer_while_the_database_is_down_or_stuck(app, sql, tmp_path, monkeypatch):
    async with open_platform(f"postgresql://u@/m?host={tmp_path}") as lost:
        found = await scrape(client_of(build_app(lost, metrics_token=TOKEN)))
    assert (found["mercato_database_up"], found["mercato_workers"]) == (0, 1)
    monkeypatch.setattr(scraping, "_DATABASE_SECONDS", 0.02)
    async with sql.transaction():
        await sql.execute("LOCK outbox")
        assert (await scrape(client_of(app)))["mercato_database_up"] == 0


async def test_a_failed_job_is_counted_and_logged_without_its_values(app, sql, lines):
    async def fail():
        await sql.execute(
            "INSERT INTO app_user SELECT gen_random_uuid(), $1, '' FROM generate_series(1, 2)",
            SECRET,
        )

    await runner.run_round(runner.Job("toy", fail, 1))
    [line] = lines()
    assert line["trace"].endswith("UniqueViolationError (23505, app_user, app_user_unique_email)")
    found = await scrape(client_of(app))
    assert found["mercato_job_rounds_total failed toy"] == 1
    assert "mercato_job_success_timestamp_seconds toy" not in found


async def test_what_no_route_catches_is_masked_and_found_by_its_request_id(app, lines, caplog):
    async def fail(request):
        raise KeyError(SECRET) from asyncpg.DataError(SECRET)

    app.router.routes.append(Route("/fails/{id}", fail))
    with caplog.at_level(logging.INFO, REQUESTS):
        answer = await client_of(app).get(f"/fails/{SECRET}?{SECRET}")
    assert (answer.status_code, SECRET in answer.text) == (500, False)
    failure, request = lines()
    assert answer.json()["errors"][0]["extensions"]["requestId"] == answer.headers["x-request-id"]
    assert failure["request_id"] == request["request_id"] == answer.headers["x-request-id"]
    assert (failure["level"], failure["trace"].splitlines()[-1]) == ("error", "KeyError")
    assert (request["route"], request["status"]) == ("/fails/{id}", 500)


def test_no_line_quotes_an_exception_or_what_a_library_was_given(lines):
    ours, library = logging.getLogger("app.toy"), logging.getLogger("library")
    ours.warning("Mail failed: %s", smtplib.SMTPDataError(550, SECRET))
    ours.warning("Mail failed: %s", ConnectionRefusedError(111, SECRET))
    ours.error("Both failed.", exc_info=ExceptionGroup(SECRET, [ValueError(SECRET)]))
    library.warning("Bad header %r after %d bytes", SECRET, 12)
    library.error(f"Task failed\nfuture: <Task exception=ValueError({SECRET})>")
    library.error(f"Exception in callback send({SECRET})")
    library.error(ValueError(SECRET))
    assert [line["message"] for line in lines()] == [
        "Mail failed: SMTPDataError (550)",
        "Mail failed: ConnectionRefusedError (Connection refused)",
        "Both failed.",
        "Bad header '…' after 12 bytes",
        "Task failed",
        "Exception in callback send",
        "",
    ]
    assert lines()[2]["trace"].startswith("ValueError")


async def test_a_proxy_that_is_not_trusted_is_pointed_out_once(app, lines):
    for _ in range(2):
        await client_of(app).get("/health/live", headers={"X-Forwarded-For": "192.0.2.1"})
    [line] = lines()
    assert "127.0.0.1" in line["message"] and "MERCATO_TRUSTED_PROXIES" in line["message"]
