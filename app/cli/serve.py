"""`mercato serve`."""

from functools import partial

from starlette.types import ASGIApp

from app.cli.database import migrated_database
from app.cli.listener import base_url, listen
from app.cli.server import serve_app, serve_app_in_workers
from app.jobs.mail import Mailer
from app.settings import Settings
from app.web.app import create_app


def serve_api(settings: Settings) -> None:
    # The port comes first: if it is taken, nothing has been created.
    with listen(settings.host, settings.port) as listener, migrated_database(settings) as url:
        if settings.smtp_url is None:
            print(f"No MERCATO_SMTP_URL: email is written to the maildir {settings.maildir}")
        print(f"Serving {base_url(listener)}/graphql", flush=True)
        if settings.workers == 1:
            serve_app(_make_app(settings, url), listener)
        else:
            serve_app_in_workers(partial(_make_app, settings, url), listener, settings.workers)


def _make_app(settings: Settings, url: str) -> ASGIApp:
    return create_app(
        url,
        mailer=Mailer(settings.maildir, settings.smtp_url, settings.mail_from),
        rate_limits=settings.rate_limits,
        cors_origins=settings.cors_origins,
        pooling=settings.pooling,
        webhook_ranges=settings.webhook_ranges,
    )
