"""The MERCATO_* environment variables."""

import os
import re
from difflib import get_close_matches
from email.utils import parseaddr
from ipaddress import ip_network
from pathlib import Path
from typing import Annotated, Any
from urllib.parse import parse_qs, urlsplit

from platformdirs import user_data_path
from pydantic import Field, ValidationError, field_validator
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from app.db.embedded import Source
from app.db.pool import DEFAULT_POOLING, Pooling
from app.domain.addresses import Ranges
from app.domain.rates import DEFAULT_LIMITS, RateLimits, parse_limits
from app.errors import OperatorError

PREFIX = "MERCATO_"
DATABASE_SCHEME = re.compile(r"^(postgres|postgresql|postgresql\+asyncpg)://")
_PUBLIC_URL = re.compile(r"https?://[\w.:\[\]-]+(/[\w.~%/-]*)?", re.ASCII)


def default_data_dir() -> Path:
    return Path("/var/lib/mercato") if os.geteuid() == 0 else user_data_path("mercato")


class Settings(BaseSettings):
    """Each description completes the sentence "... must be", which reports a wrong value."""

    model_config = SettingsConfigDict(
        env_prefix=PREFIX, env_ignore_empty=True, frozen=True, hide_input_in_errors=True
    )

    database_url: str | None = Field(
        default=None,
        repr=False,
        description="like postgresql://user:password@host:5432/name, "
        "with special characters percent-encoded",
    )
    pgbouncer: bool = Field(default=False, description="on or off")
    direct_database_url: str | None = Field(
        default=None, repr=False, description="like MERCATO_DATABASE_URL, but not through PgBouncer"
    )
    pool_size: int = Field(
        default=DEFAULT_POOLING.size, ge=4, le=1000, description="a whole number from 4 to 1000"
    )
    data_dir: Path = Field(default_factory=default_data_dir, description="the path of a folder")
    postgres_source: Source = Field(default="auto", description="auto, system or conda")
    host: str = Field(default="127.0.0.1", min_length=1, description="an address or a host name")
    port: int = Field(default=8000, ge=0, le=65535, description="a whole number from 0 to 65535")
    workers: int = Field(default=1, ge=1, description="a whole number, 1 or more")
    public_url: str | None = Field(
        default=None,
        description="where users reach this server, like https://market.example.com, in ASCII",
    )
    smtp_url: str | None = Field(
        default=None,
        repr=False,
        description="like smtp://user:password@host:587 or smtps://host, "
        "with special characters percent-encoded",
    )
    mail_from: str = Field(
        default="Mercato <mercato@localhost>",
        description="an email address, alone or as Name <address>",
    )
    rate_limits: Annotated[RateLimits | None, NoDecode] = Field(
        default=DEFAULT_LIMITS,
        description="on, off, or a list like anonymous=100/minute,approach=20/day that names "
        "credential, anonymous, sign_in, account or approach",
    )
    cors_origins: Annotated[tuple[str, ...], NoDecode] = Field(
        default=(), description="origins with commas between, like https://app.example.com"
    )
    webhook_ranges: Annotated[Ranges, NoDecode] = Field(
        default=(), description="address ranges with commas between, like 10.20.0.0/16,::1"
    )
    trusted_proxies: Annotated[tuple[str, ...], NoDecode] = Field(
        default=(),
        description="the addresses or ranges of your own proxies with commas between, "
        "like 127.0.0.1,10.0.0.0/24",
    )
    log_requests: bool = Field(default=False, description="on or off")
    metrics_token: str | None = Field(
        default=None,
        repr=False,
        pattern=r"^[A-Za-z0-9_.~+/=-]{16,}$",
        description="16 or more letters and digits, as `openssl rand -hex 24` makes",
    )

    @property
    def pooling(self) -> Pooling:
        return Pooling(self.pool_size, self.pgbouncer, self.direct_database_url)

    @property
    def maildir(self) -> Path:
        return self.data_dir / "mail"

    @field_validator("database_url", "direct_database_url")
    @classmethod
    def _as_asyncpg_takes_it(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        parse_qs(parts.query, strict_parsing=True)
        ports = [urlsplit(f"//{host}").port for host in parts.netloc.rpartition("@")[2].split(",")]
        # An unencoded /, # or @ in a password would move part of it to where messages show it.
        is_garbled = "@" in parts.path or parts.fragment or parts.netloc.count("@") > 1
        if not DATABASE_SCHEME.match(url) or 0 in ports or is_garbled:
            raise ValueError
        return DATABASE_SCHEME.sub("postgresql://", url)

    @field_validator("data_dir")
    @classmethod
    def _as_a_folder(cls, path: Path) -> Path:
        folder = Path(os.path.expanduser(path)).absolute()  # noqa: PTH111 (keeps an unknown ~name)
        if os.path.isfile(folder):  # noqa: PTH113 (does not raise for a closed parent)
            raise ValueError
        return folder

    @field_validator("public_url")
    @classmethod
    def _as_links_begin(cls, url: str | None) -> str | None:
        if url is None:
            return None
        if not _PUBLIC_URL.fullmatch(url) or not urlsplit(url).hostname or urlsplit(url).port == 0:
            raise ValueError
        return url.rstrip("/")

    @field_validator("smtp_url")
    @classmethod
    def _names_a_mail_server(cls, url: str | None) -> str | None:
        if url is None:
            return None
        parts = urlsplit(url)
        leftovers = parts.path.strip("/") or parts.query or parts.fragment
        if parts.scheme not in ("smtp", "smtps") or not parts.hostname:
            raise ValueError
        if parts.port == 0 or leftovers:
            raise ValueError
        return url

    @field_validator("rate_limits", mode="before")
    @classmethod
    def _as_limits(cls, given: object) -> object:
        return parse_limits(given) if isinstance(given, str) else given

    @field_validator("cors_origins", mode="before")
    @classmethod
    def _as_browsers_send_them(cls, given: object) -> object:
        if not isinstance(given, str):
            return given
        # Most commands never need Strawberry, which is slow to import.
        from strawberry.http.websocket_origin import normalize_allowed_origins

        return sorted(normalize_allowed_origins(given.replace(",", " ").split()))

    @field_validator("webhook_ranges", mode="before")
    @classmethod
    def _as_ranges(cls, given: object) -> object:
        if not isinstance(given, str):
            return given
        return tuple(map(ip_network, given.replace(",", " ").split()))

    @field_validator("trusted_proxies", mode="before")
    @classmethod
    def _leaves_callers_untrusted(cls, given: object) -> object:
        if not isinstance(given, str):
            return given
        ranges = [ip_network(each) for each in given.replace(",", " ").split()]
        # If every address were a proxy's, a caller could claim any address that he liked.
        if any(each.prefixlen == 0 for each in ranges):
            raise ValueError
        return tuple(map(str, ranges))

    @field_validator("mail_from")
    @classmethod
    def _holds_an_address(cls, sender: str) -> str:
        if not sender.isprintable() or not re.fullmatch(r"[^@\s]+@[^@\s]+", parseaddr(sender)[1]):
            raise ValueError
        return sender


def load_settings(**options: Any) -> Settings:
    """Read the environment. Command-line `options` that are not None take precedence."""
    _refuse_unknown_names()
    given = {name: value for name, value in options.items() if value is not None}
    try:
        return Settings(**given)
    except ValidationError as error:
        field = str(error.errors()[0]["loc"][0])
        name = f"--{field.replace('_', '-')}" if field in given else PREFIX + field.upper()
        # The value is never shown: it may hold a password.
        raise OperatorError(f"{name} must be {Settings.model_fields[field].description}.") from None


def _refuse_unknown_names() -> None:
    known = [field.upper() for field in Settings.model_fields]
    for name in sorted(os.environ):
        field = name.upper().removeprefix(PREFIX)
        if name.upper().startswith(PREFIX) and field not in known:
            guesses = get_close_matches(field, known, n=1)
            hint = f"; did you mean {PREFIX}{guesses[0]}?" if guesses else "."
            raise OperatorError(f"{name} is not a setting of Mercato{hint}")
