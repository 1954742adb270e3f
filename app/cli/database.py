"""The database that a command works on."""

from collections.abc import Iterator
from contextlib import AbstractContextManager, contextmanager, nullcontext

from app.db.embedded import embedded_database
from app.db.migrate import migrate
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
        migrate(url)
        yield url
