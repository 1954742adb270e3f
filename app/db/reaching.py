"""A single connection whose failures are put into words."""

import os
import socket
from urllib.parse import urlsplit

import asyncpg

from app.errors import DatabaseUnavailable, OperatorError

CONNECT_SECONDS = 10


async def connect(url: str) -> "asyncpg.Connection[asyncpg.Record]":
    host = urlsplit(url).netloc.rpartition("@")[2]
    server = f"PostgreSQL at {host}" if host else "PostgreSQL"
    try:
        return await asyncpg.connect(url, timeout=CONNECT_SECONDS, statement_cache_size=0)
    except asyncpg.ClientConfigurationError as error:
        raise OperatorError(f"MERCATO_DATABASE_URL cannot be used: {error}.") from error
    except (
        asyncpg.InvalidAuthorizationSpecificationError,
        asyncpg.InvalidCatalogNameError,
    ) as error:
        raise OperatorError(
            f"{server} refused the connection ({error.args[0]}); check MERCATO_DATABASE_URL."
        ) from error
    except (OSError, asyncpg.PostgresError, asyncpg.InterfaceError) as error:
        raise DatabaseUnavailable(
            f"Cannot reach {server} ({_reason(error)}); "
            "check MERCATO_DATABASE_URL and that the database is running."
        ) from error


def _reason(error: Exception) -> str:
    match error:
        case TimeoutError():
            return f"no answer in {CONNECT_SECONDS} seconds"
        case socket.gaierror():
            return "unknown host"
        case ConnectionError(errno=int(code)):
            return os.strerror(code)
        case _:
            return str(error).partition("\n")[0]
