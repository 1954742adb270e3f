"""The database that a command works on."""

import asyncio
from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from app.db.embedded import embedded_database
from app.db.pool import settings_reach_the_database
from app.db.schema_version import bring_up_to_date
from app.errors import OperatorError
from app.settings import Settings


def configured_database(settings: Settings) -> AbstractContextManager[str]:
    """Gives the URL of the operator's database, or else of the embedded one."""
    if settings.database_url:
        return nullcontext(settings.database_url)
    return embedded_database(settings.data_dir, settings.postgres_source)


@contextmanager
def migrated_database(settings: Settings) -> Iterator[str]:
    """Yield the URL of an up-to-date database. Enter it outside any event loop."""
    with configured_database(settings) as url:
        bring_up_to_date(url)
        is_said_to_be_direct = settings.database_url and not settings.pgbouncer
        if is_said_to_be_direct and not asyncio.run(settings_reach_the_database(url)):
            raise OperatorError(
                "MERCATO_DATABASE_URL leads to a pooler that does not pass session settings on; "
                "set MERCATO_PGBOUNCER=on."
            )
        yield url
