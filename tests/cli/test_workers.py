"""`mercato serve --workers 2`, as an operator's proxy, scraper and supervisor meet it."""

import json
import os
import signal
import socket
from concurrent.futures import ThreadPoolExecutor

import httpx

from tests.cli.commands import MERCATO, eventually, running
from tests.support.metrics import TOKEN, samples

QUERY = {"query": "{ __typename }"}
WAITING = """SELECT count(*) FROM pg_locks
    WHERE NOT granted AND relation = 'registration_window'::regclass"""


async def test_workers_share_their_metrics_and_finish_their_requests(
    admin, database_url, sql, tmp_path
):
    await sql.execute("DELETE FROM outbox")
    settings = {
        "MERCATO_DATABASE_URL": database_url,
        "MERCATO_DATA_DIR": tmp_path,
        "MERCATO_METRICS_TOKEN": TOKEN,
        "MERCATO_TRUSTED_PROXIES": "127.0.0.1, 10.0.0.0/8",
        "MERCATO_LOG_REQUESTS": "on",
        "TMPDIR": tmp_path,
    }
    with (
        running(*MERCATO, "serve", "--port", 0, "--workers", 2, **settings) as server,
        ThreadPoolExecutor() as threads,
    ):
        url = next(line for line in server.stdout if "Serving" in line).split()[1]
        lines = []
        logging = threads.submit(lambda: lines.extend(map(json.loads, server.stderr)))
        # Each request has a new connection, which either worker may take.
        limits = httpx.Limits(max_keepalive_connections=0)
        http = httpx.Client(limits=limits, trust_env=False, timeout=60)

        def scrape():
            secret = {"Authorization": f"Bearer {TOKEN}"}
            return samples(http.get(url.replace("graphql", "metrics"), headers=secret))

        try:
            assert eventually(lambda: scrape()["mercato_workers"] == 2)
            alarms = (
                "errors_total INTERNAL",
                "emails_total failed",
                "job_rounds_total failed mail",
            )
            assert [scrape()[f"mercato_{name}"] for name in alarms] == [0, 0, 0]
            workers = [int(f.stem.split("_")[-1]) for f in tmp_path.glob("*/gauge_livesum_*")]
            for resting in workers:
                os.kill(resting, signal.SIGSTOP)
                try:
                    # The caller's own claim comes first, and each proxy adds whom it saw.
                    chain = {"X-Forwarded-For": "192.0.2.1, 192.0.2.7, 10.1.1.1"}
                    assert http.post(url, json=QUERY, headers=chain).status_code == 200
                finally:
                    os.kill(resting, signal.SIGCONT)
            os.kill(workers[0], signal.SIGKILL)
            assert eventually(
                lambda: scrape() and not any(tmp_path.glob(f"*/*live*_{workers[0]}.db"))
            )
            assert scrape()["mercato_requests_total /graphql 200"] == 2

            async with sql.transaction():
                await sql.execute("LOCK registration_window")
                key = {"Authorization": f"Bearer {admin.token}"}
                slow = threads.submit(http.post, url, json={"query": "{windows{id}}"}, headers=key)
                while not await sql.fetchval(WAITING):
                    assert not slow.done()
                server.terminate()
                assert eventually(lambda: is_refused(httpx.URL(url).port))
            assert slow.result().json() == {"data": {"windows": []}}
            assert server.wait(60) == 0
        finally:
            if server.poll() is None:
                os.killpg(server.pid, signal.SIGKILL)
        logging.result()

    first, second, _ = [line for line in lines if line.get("route") == "/graphql"]
    assert first["address"] == second["address"] == "192.0.2.7"
    assert {first["process"], second["process"]} == set(workers)
    assert {line["level"] for line in lines} == {"info"}
    assert list(tmp_path.glob("*/*.db")) == []


def is_refused(port):
    with socket.socket() as probe:
        return probe.connect_ex(("127.0.0.1", port)) != 0
