"""`mercato serve`."""

from contextlib import nullcontext
from functools import partial

from starlette.types import ASGIApp

from app.cli.database import migrated_database
from app.cli.listener import base_url, listen
from app.cli.server import Serving, serve_app, serve_app_in_workers
from app.jobs.mail import Mailer
from app.settings import Settings
from app.web.app import create_app
from app.web.scraping import metrics_shared_by_workers


def serve_api(settings: Settings) -> None:
    # The port comes first: if it is taken, nothing has been created.
    with listen(settings.host, settings.port) as listener, migrated_database(settings) as url:
        if settings.smtp_url is None:
            print(f"No MERCATO_SMTP_URL: email is written to the maildir {settings.maildir}")
        elif settings.public_url is None:
            print(f"No MERCATO_PUBLIC_URL: links in emails lead to {base_url(listener)}")
        mailer = Mailer(
            settings.maildir,
            settings.smtp_url,
            settings.mail_from,
            settings.public_url or base_url(listener),
        )
        print(f"The console is at {base_url(listener)}/")
        print(f"Serving {base_url(listener)}/graphql", flush=True)
        serving = Serving(settings.trusted_proxies, settings.log_requests)
        if settings.workers == 1:
            serve_app(_make_app(settings, url, mailer), listener, serving=serving)
            return
        with metrics_shared_by_workers() if settings.metrics_token else nullcontext():
            make_app = partial(_make_app, settings, url, mailer)
            serve_app_in_workers(make_app, listener, settings.workers, serving)


def _make_app(settings: Settings, url: str, mailer: Mailer) -> ASGIApp:
    return create_app(
        url,
        mailer=mailer,
        rate_limits=settings.rate_limits,
        cors_origins=settings.cors_origins,
        pooling=settings.pooling,
        metrics_token=settings.metrics_token,
        webhook_ranges=settings.webhook_ranges,
    )
