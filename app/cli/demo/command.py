"""Starts a server of the demo's own, and performs on it."""

from functools import partial
from pathlib import Path

import httpx
from starlette.applications import Starlette

from app.cli.admin_key import new_admin_key
from app.cli.database import migrated_database
from app.cli.demo.claim import file_claim
from app.cli.demo.client import Seat
from app.cli.demo.folder import demo_folder
from app.cli.demo.league import found_league
from app.cli.demo.live_deals import open_live_deals
from app.cli.demo.printing import say, tolerate_any_encoding
from app.cli.demo.transfer import play_transfer
from app.cli.demo.welcome import hand_over
from app.cli.listener import base_url, listen
from app.cli.server import serve_app
from app.jobs.mail import Mailer
from app.services.platform import system_clock
from app.settings import load_settings
from app.web.app import create_app
from app.web.console.routes import offer_demo_seats
from app.web.graphiql import GraphiQL


def run_demo(port: int | None, data_dir: Path | None) -> None:
    settings = load_settings(host="127.0.0.1", port=port, data_dir=data_dir)
    tolerate_any_encoding()
    with (
        listen(settings.host, settings.port) as listener,
        demo_folder(settings.data_dir if data_dir else None) as folder,
    ):
        own = settings.model_copy(update={"data_dir": folder, "database_url": None})
        with migrated_database(own) as database_url:
            say(f"Email is not sent, but written to the maildir {own.maildir}")
            mailer = Mailer(own.maildir, None, own.mail_from, base_url(listener))
            graphiql = GraphiQL()
            app = create_app(
                database_url,
                mailer=mailer,
                graphiql=graphiql,
                rate_limits=own.rate_limits,
                cors_origins=own.cors_origins,
                webhook_ranges=own.webhook_ranges,
            )
            admin_key = new_admin_key(own, "admin@example.test")
            perform = partial(_perform, base_url(listener), admin_key, own.maildir, app, graphiql)
            serve_app(app, listener, perform)


async def _perform(
    url: str, admin_key: str, maildir: Path, app: Starlette, graphiql: GraphiQL
) -> None:
    today = system_clock().date()
    async with httpx.AsyncClient(base_url=url, trust_env=False, timeout=60) as http:
        league = await found_league(Seat(http, admin_key), today)
        await play_transfer(league, today)
        await open_live_deals(league, today)
        await file_claim(league.admin, maildir)
        graphiql.preset(league.buyer.token)
        offer_demo_seats(app, {role: seat.token for role, seat in league.roles.items()})
        await hand_over(league, url)
