"""Alembic runs this, for `mercato` and for its own command line."""

import logging
import sys
from typing import Literal

from alembic import command, context
from sqlalchemy import ARRAY, Connection
from sqlalchemy.dialects.postgresql import JSONB

from app.cli.database import configured_database
from app.db.columns import Converted
from app.db.migrate import with_migration_lock
from app.db.tables import metadata
from app.errors import OperatorError
from app.settings import load_settings


def as_stored_type(kind: str, item: object, _: object) -> str | Literal[False]:
    """A migration names PostgreSQL's types, so that it never depends on today's code."""
    if kind != "type" or not isinstance(item, Converted):
        return False
    stored = item.impl_instance
    if isinstance(stored, ARRAY):
        return f"sa.ARRAY(sa.{stored.item_type!r})"
    return "postgresql.JSONB()" if isinstance(stored, JSONB) else f"sa.{stored!r}"


def run_on(connection: Connection) -> None:
    context.configure(connection=connection, target_metadata=metadata, render_item=as_stored_type)
    context.run_migrations()


def print_sql() -> None:
    context.configure(dialect_name="postgresql", target_metadata=metadata, literal_binds=True)
    with context.begin_transaction():
        context.run_migrations()


def run_on_configured_database() -> None:
    logging.basicConfig(format="%(message)s")
    logging.getLogger("alembic.runtime.migration").setLevel(logging.INFO)
    try:
        with configured_database(load_settings()) as url:
            with_migration_lock(url, run_on)
    except OperatorError as error:
        sys.exit(str(error))


if "connection" in context.config.attributes:
    run_on(context.config.attributes["connection"])
elif context.config.cmd_opts and context.config.cmd_opts.cmd[0] is command.downgrade:
    sys.exit("Migrations only go forward. To go back, restore a backup with the older Mercato.")
elif context.is_offline_mode():
    print_sql()
else:
    run_on_configured_database()
