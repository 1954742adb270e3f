"""Runs each job on its own, so that one that is slow or failing holds no other up."""

import asyncio
import logging
from collections.abc import Awaitable, Callable
from typing import NamedTuple

from app import metrics
from app.errors import DatabaseUnavailable
from app.jobs.alerts import send_alerts, tell_of_free_windows
from app.jobs.deals import settle_due_deals
from app.jobs.mail import Mailer, deliver_mail
from app.jobs.tidying import tidy
from app.jobs.webhooks.courier import Courier
from app.services.platform import Platform

_log = logging.getLogger(__name__)


class Job(NamedTuple):
    name: str
    one_round: Callable[[], Awaitable[None]]
    pause_seconds: int


def jobs(platform: Platform, mailer: Mailer) -> list[Job]:
    return [
        Job("settling", lambda: settle_due_deals(platform), pause_seconds=1),
        Job("mail", lambda: deliver_mail(platform, mailer), pause_seconds=1),
        Job("alerts", lambda: send_alerts(platform), pause_seconds=1),
        Job("free windows", lambda: tell_of_free_windows(platform), pause_seconds=300),
        Job("tidying", lambda: tidy(platform), pause_seconds=60),
    ]


async def run_jobs(platform: Platform, mailer: Mailer) -> None:
    """Cancelled, it returns only when every job has finished with the database."""
    async with asyncio.TaskGroup() as running:
        for job in jobs(platform, mailer):
            running.create_task(_repeat(job))
            metrics.job_rounds.labels(job.name, "failed")
        metrics.job_rounds.labels("webhooks", "failed")
        # It works in no rounds: a commit wakes it, and its requests overlap.
        running.create_task(Courier(platform).run())


async def _repeat(job: Job) -> None:
    while True:
        await run_round(job)
        await asyncio.sleep(job.pause_seconds)


async def run_round(job: Job) -> None:
    outcome = "failed"
    try:
        await job.one_round()
        outcome = "done"
        metrics.job_success.labels(job.name).set_to_current_time()
    except DatabaseUnavailable as outage:
        _log.warning("%s", outage)
    except Exception:
        _log.exception("A round of the job %s failed.", job.name)
    metrics.job_rounds.labels(job.name, outcome).inc()
